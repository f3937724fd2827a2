use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Range;
use core::time::Duration;

use super::clock::{NANOS_PER_SEC, nanos_or_more};
use super::timer::Timer;
use super::{Clock, TimeSlots};

/// Its nanoseconds fit in a `u32`.
const LONGEST_LULL_SECS: u32 = 4;

/// The clocks and timers of the active states.
///
/// Most ticks fire nothing. Those only use up a *lull*, which is time in which no timer is due, and the slots lag
/// behind until something changes them.
#[derive(Clone, Copy)]
pub struct Time<const CLOCKS: usize, const TIMERS: usize> {
    lagging: TimeSlots<CLOCKS, TIMERS>,
    /// In nanoseconds. Both are zero if there is no lull.
    lull: u32,
    lull_left: u32,
}

impl<const CLOCKS: usize, const TIMERS: usize> Time<CLOCKS, TIMERS> {
    pub const STOPPED: Self = Self { lagging: TimeSlots::STOPPED, lull: 0, lull_left: 0 };

    #[inline]
    const fn lag(&self) -> Duration {
        Duration::new(0, self.lull - self.lull_left)
    }

    /// The slots as they are now.
    #[inline]
    pub const fn slots(&self) -> TimeSlots<CLOCKS, TIMERS> {
        let mut slots = self.lagging;
        slots.advance(self.lag());
        slots
    }

    /// The same, to change them in any way. That ends the lull.
    #[inline]
    pub(crate) const fn slots_mut(&mut self) -> &mut TimeSlots<CLOCKS, TIMERS> {
        self.caught_up();
        (self.lull, self.lull_left) = (0, 0);
        &mut self.lagging
    }

    /// For a change that brings no timer's turn into the lull.
    #[inline]
    const fn caught_up(&mut self) -> &mut TimeSlots<CLOCKS, TIMERS> {
        if self.lull != self.lull_left {
            self.catch_up();
        }
        self.lull = self.lull_left;
        &mut self.lagging
    }

    /// Every move has a call of this.
    #[inline(never)]
    const fn catch_up(&mut self) {
        self.lagging.advance(self.lag());
    }

    /// Has the lull end in `time` at the latest. The slots must have caught up.
    #[inline]
    const fn shorten_lull(&mut self, time: Duration) {
        if time.as_secs() < LONGEST_LULL_SECS as u64 {
            let nanos = time.as_secs() as u32 * NANOS_PER_SEC + time.subsec_nanos();
            self.lull = if nanos < self.lull { nanos } else { self.lull };
            self.lull_left = self.lull;
        }
    }

    #[inline]
    pub const fn clock(&self, slot: usize) -> Clock {
        let mut clock = self.lagging.clocks[slot];
        clock.advance(self.lag());
        clock
    }

    #[inline]
    pub const fn start_clock(&mut self, slot: usize) {
        self.caught_up().clocks[slot] = Clock::ZERO;
    }

    #[inline]
    pub const fn start_timer(&mut self, slot: usize, id: u16, time: Duration) {
        self.caught_up().timers[slot] = Timer::timing(id, time);
        self.shorten_lull(time);
    }

    /// Starts an `every(expression)`, which keeps its period in the next slot.
    #[inline]
    pub const fn start_period(&mut self, slot: usize, id: u16, period: Duration) {
        self.start_timer(slot, id, period);
        self.lagging.timers[slot + 1] = Timer::Period { secs: period.as_secs(), nanos: period.subsec_nanos() };
    }

    #[inline]
    pub const fn start_after_ticks(&mut self, slot: usize, id: u16, ticks: u32) {
        self.slots_mut().timers[slot] = Timer::counting(id, ticks, None);
    }

    #[inline]
    pub const fn start_every_ticks(&mut self, slot: usize, id: u16, ticks: u32) {
        self.slots_mut().timers[slot] = Timer::counting(id, ticks, Some(ticks));
    }

    #[inline]
    pub fn stop(&mut self, clocks: Range<usize>, timers: Range<usize>) {
        let slots = self.caught_up();
        slots.clocks[clocks].fill(Clock::UNUSED);
        slots.timers[timers].fill(Timer::Off);
    }

    #[inline]
    pub fn time_to_next_timer(&self) -> Option<Duration> {
        // Only a tick can start a timer whose time is an expression.
        self.next_unstarted().map(|_| Duration::ZERO).or(self.slots().soonest())
    }

    #[inline]
    pub fn next_unstarted(&self) -> Option<u16> {
        self.lagging.timers.iter().find_map(|timer| match *timer {
            Timer::Unstarted { id } | Timer::Passed { id, .. } => Some(id),
            _ => None,
        })
    }

    #[inline]
    pub fn count_tick(&mut self) {
        // The first leaf always has the first clock.
        let used = self.lagging.clocks.iter_mut().enumerate().filter(|(slot, clock)| *slot == 0 || clock.is_used());
        used.for_each(|(_, clock)| clock.count_tick());
    }

    #[inline]
    pub fn count_down(&mut self) {
        self.lagging.timers.iter_mut().for_each(Timer::count_tick);
        if self.lagging.has_turn() {
            self.slots_mut();
        }
    }

    /// Moves on by `dt` if that is sure to give no timer its turn, and says whether it has.
    #[inline]
    pub const fn pass_quietly(&mut self, dt: Duration) -> bool {
        let is_quiet = nanos_or_more(dt) < self.lull_left;
        if is_quiet {
            self.lull_left -= dt.subsec_nanos();
        }
        is_quiet
    }

    /// For a table without timers.
    #[inline]
    pub const fn advance(&mut self, dt: Duration) {
        self.lagging.advance(dt);
    }

    /// Ends the work of a tick that was not quiet.
    #[inline]
    pub fn begin_lull(&mut self) {
        if !self.slots_mut().has_turn() {
            (self.lull, self.lull_left) = (LONGEST_LULL_SECS * NANOS_PER_SEC, LONGEST_LULL_SECS * NANOS_PER_SEC);
            let running = self.lagging.timers.into_iter().filter_map(|timer| timer.time_left());
            running.for_each(|(left, _)| self.shorten_lull(left));
        }
    }

    #[inline]
    pub fn swap<const C: usize, const T: usize>(&mut self, clock: usize, timer: usize, saved: &mut TimeSlots<C, T>) {
        let slots = self.slots_mut();
        slots.clocks[clock..clock + C].swap_with_slice(&mut saved.clocks);
        slots.timers[timer..timer + T].swap_with_slice(&mut saved.timers);
        saved.settle();
    }

    pub fn debug_fields(&self, fields: &mut fmt::DebugStruct<'_, '_>) {
        self.slots().debug_fields(fields);
    }
}

impl<const CLOCKS: usize, const TIMERS: usize> PartialEq for Time<CLOCKS, TIMERS> {
    fn eq(&self, other: &Self) -> bool {
        self.slots() == other.slots()
    }
}

impl<const CLOCKS: usize, const TIMERS: usize> Eq for Time<CLOCKS, TIMERS> {}

impl<const CLOCKS: usize, const TIMERS: usize> Hash for Time<CLOCKS, TIMERS> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.slots().hash(state);
    }
}
