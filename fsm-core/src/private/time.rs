use core::fmt;
use core::ops::Range;
use core::time::Duration;

use super::timer::Timer;

const NANOS_PER_SEC: u32 = 1_000_000_000;

/// The time and the ticks since a state was entered. Both saturate.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Clock {
    secs: u64,
    nanos: u32,
    ticks: u32,
}

impl Clock {
    pub const ZERO: Self = Self { secs: 0, nanos: 0, ticks: 0 };

    /// An unused slot stands still, so that machines in the same states compare equal.
    const UNUSED: Self = Self { nanos: u32::MAX, ..Self::ZERO };

    pub const fn new(elapsed: Duration, ticks: u32) -> Self {
        Self { secs: elapsed.as_secs(), nanos: elapsed.subsec_nanos(), ticks }
    }

    #[inline]
    pub const fn elapsed(self) -> Duration {
        Duration::new(self.secs, self.nanos)
    }

    #[inline]
    pub const fn ticks(self) -> u32 {
        self.ticks
    }

    #[inline]
    #[must_use]
    pub const fn plus(self, dt: Duration) -> Self {
        let nanos = self.nanos + dt.subsec_nanos();
        let carry = nanos >= NANOS_PER_SEC;
        let nanos = if carry { nanos - NANOS_PER_SEC } else { nanos };
        let (secs, first_overflow) = self.secs.overflowing_add(dt.as_secs());
        let (secs, second_overflow) = secs.overflowing_add(carry as u64);
        if first_overflow || second_overflow {
            Self { secs: u64::MAX, nanos: NANOS_PER_SEC - 1, ..self }
        } else {
            Self { secs, nanos, ..self }
        }
    }

    #[inline]
    const fn advance(&mut self, dt: Duration) {
        // Most frames end within the same second.
        if dt.as_secs() == 0 && self.nanos < NANOS_PER_SEC - dt.subsec_nanos() {
            self.nanos += dt.subsec_nanos();
        } else if self.is_used() {
            *self = self.plus(dt);
        }
    }

    #[inline]
    const fn is_used(&self) -> bool {
        self.nanos != Self::UNUSED.nanos
    }
}

/// The clocks and timers of the active states. The macro gives each a slot, which siblings share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Time<const CLOCKS: usize, const TIMERS: usize> {
    pub clocks: [Clock; CLOCKS],
    pub(crate) timers: [Timer; TIMERS],
}

impl<const CLOCKS: usize, const TIMERS: usize> Time<CLOCKS, TIMERS> {
    pub const STOPPED: Self = Self { clocks: [Clock::UNUSED; CLOCKS], timers: [Timer::Off; TIMERS] };

    #[inline]
    pub const fn start_clock(&mut self, slot: usize) {
        self.clocks[slot] = Clock::ZERO;
    }

    #[inline]
    pub const fn start_timer(&mut self, slot: usize, id: u16, time: Duration) {
        self.timers[slot] = Timer::timing(id, time);
    }

    /// Starts an `every(expression)`, which keeps its period in the next slot.
    #[inline]
    pub const fn start_period(&mut self, slot: usize, id: u16, period: Duration) {
        self.start_timer(slot, id, period);
        self.timers[slot + 1] = Timer::Period { secs: period.as_secs(), nanos: period.subsec_nanos() };
    }

    /// The period of the timer in `slot`, if that is an `every(expression)`.
    #[inline]
    pub(super) const fn period_after(&self, slot: usize) -> Option<Duration> {
        match self.timers.split_at(slot + 1).1 {
            [Timer::Period { secs, nanos }, ..] => Some(Duration::new(*secs, *nanos)),
            _ => None,
        }
    }

    #[inline]
    pub const fn start_after_ticks(&mut self, slot: usize, id: u16, ticks: u32) {
        self.timers[slot] = Timer::counting(id, ticks, None);
    }

    #[inline]
    pub const fn start_every_ticks(&mut self, slot: usize, id: u16, ticks: u32) {
        self.timers[slot] = Timer::counting(id, ticks, Some(ticks));
    }

    #[inline]
    pub fn stop(&mut self, clocks: Range<usize>, timers: Range<usize>) {
        self.clocks[clocks].fill(Clock::UNUSED);
        self.timers[timers].fill(Timer::Off);
    }

    #[inline]
    pub fn time_to_next_timer(&self) -> Option<Duration> {
        let running = self.timers.iter().filter_map(Timer::time_left).map(|(left, _)| left);
        // Only a tick can start a timer whose time is an expression.
        self.next_unstarted().map(|_| Duration::ZERO).or(running.min())
    }

    #[inline]
    pub fn next_unstarted(&self) -> Option<u16> {
        self.timers.iter().find_map(|timer| match *timer {
            Timer::Unstarted { id } | Timer::Passed { id, .. } => Some(id),
            _ => None,
        })
    }

    #[inline]
    pub fn count_tick(&mut self) {
        for clock in self.clocks.iter_mut().filter(|clock| clock.is_used()) {
            clock.ticks = clock.ticks.saturating_add(1);
        }
    }

    #[inline]
    pub fn count_down(&mut self) {
        self.timers.iter_mut().for_each(Timer::count_tick);
    }

    #[inline]
    pub fn has_timer_within(&self, dt: Duration) -> bool {
        self.timers.iter().any(|timer| timer.is_due_within(dt))
    }

    #[inline]
    pub fn has_counted_or_waiting(&self) -> bool {
        self.timers.iter().any(Timer::has_turn)
    }

    /// `dt` must not pass any timer.
    #[inline]
    pub fn advance(&mut self, dt: Duration) {
        self.clocks.iter_mut().for_each(|clock| clock.advance(dt));
        self.timers.iter_mut().for_each(|timer| timer.advance(dt));
    }

    /// A timer that `dt` passes stays due.
    #[inline]
    pub(super) fn advance_saturating(&mut self, dt: Duration) {
        self.clocks.iter_mut().for_each(|clock| clock.advance(dt));
        for timer in &mut self.timers {
            timer.advance(timer.time_left().map_or(dt, |(left, _)| left.min(dt)));
        }
    }

    #[inline]
    pub fn swap<const C: usize, const T: usize>(&mut self, clock: usize, timer: usize, saved: &mut Time<C, T>) {
        self.clocks[clock..clock + C].swap_with_slice(&mut saved.clocks);
        self.timers[timer..timer + T].swap_with_slice(&mut saved.timers);
        saved.settle();
    }

    pub fn debug_fields(&self, fields: &mut fmt::DebugStruct<'_, '_>) {
        let clocks = self.clocks.iter().filter(|clock| clock.is_used());
        fields.field("clocks", &super::list(clocks));
        if TIMERS > 0 {
            let timers = self.timers.iter().filter(|timer| **timer != Timer::Off);
            fields.field("timers", &super::list(timers));
        }
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} in {} ticks", self.elapsed(), self.ticks)
    }
}
