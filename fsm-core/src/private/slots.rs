use core::fmt;
use core::time::Duration;

use super::Clock;
use super::timer::Timer;

/// Clocks and timers. The macro gives each a slot, which siblings share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TimeSlots<const CLOCKS: usize, const TIMERS: usize> {
    pub(crate) clocks: [Clock; CLOCKS],
    pub(crate) timers: [Timer; TIMERS],
}

impl<const CLOCKS: usize, const TIMERS: usize> TimeSlots<CLOCKS, TIMERS> {
    pub const STOPPED: Self = Self { clocks: [Clock::UNUSED; CLOCKS], timers: [Timer::Off; TIMERS] };

    /// A timer that `dt` passes stays due.
    #[inline]
    pub(super) const fn advance(&mut self, dt: Duration) {
        // `new` can be `const`, which rules out iterators.
        let (mut clock, mut timer) = (0, 0);
        while clock < CLOCKS {
            self.clocks[clock].advance(dt);
            clock += 1;
        }
        while timer < TIMERS {
            self.timers[timer].advance(dt);
            timer += 1;
        }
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
    pub(super) fn soonest(&self) -> Option<Duration> {
        self.timers.iter().filter_map(Timer::time_left).map(|(left, _)| left).min()
    }

    #[inline]
    pub(super) fn has_turn(&self) -> bool {
        self.timers.iter().any(Timer::has_turn)
    }

    #[inline]
    pub(super) fn settle(&mut self) {
        self.timers.iter_mut().for_each(Timer::settle);
    }

    pub(super) fn debug_fields(&self, fields: &mut fmt::DebugStruct<'_, '_>) {
        let clocks = self.clocks.iter().filter(|clock| clock.is_used());
        fields.field("clocks", &super::list(clocks));
        if TIMERS > 0 {
            let timers = self.timers.iter().filter(|timer| **timer != Timer::Off);
            fields.field("timers", &super::list(timers));
        }
    }
}
