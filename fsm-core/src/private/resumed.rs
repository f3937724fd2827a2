//! Clocks and timers that `from_status` starts partway.

use core::time::Duration;

use super::timer::{Timer, Turn};
use super::{Clock, Time};
use crate::newer_std::duration_from_nanos;

/// What becomes of a timer whose time has passed already.
#[derive(Clone, Copy)]
pub enum Overdue {
    Repeats,
    IsSpent,
    Waits,
}

impl<const CLOCKS: usize, const TIMERS: usize> Time<CLOCKS, TIMERS> {
    #[inline]
    pub const fn resume_clock(&mut self, slot: usize, elapsed: Duration) {
        self.slots_mut().clocks[slot] = Clock::new(elapsed, 0);
    }

    /// Leaves a timer with an expression for the next tick to start. One in time has `passed` by then.
    #[inline]
    pub const fn start_later(&mut self, slot: usize, id: u16, passed: Option<Duration>) {
        self.slots_mut().timers[slot] = match passed {
            Some(passed) => Timer::Passed { id, secs: passed.as_secs(), nanos: passed.subsec_nanos() },
            None => Timer::Unstarted { id },
        };
    }

    /// What `start_later` was given.
    #[inline]
    pub const fn passed(&self, slot: usize) -> Option<Duration> {
        if let Timer::Passed { secs, nanos, .. } = self.slots().timers[slot] {
            Some(Duration::new(secs, nanos))
        } else {
            None
        }
    }

    /// Moves a timer in time that has just been started on by `passed`.
    pub fn skip(&mut self, slot: usize, passed: Duration, overdue: Overdue) {
        let Some((whole, id)) = self.slots_mut().timers[slot].time_left() else { return };
        self.slots_mut().timers[slot] = match overdue {
            _ if passed < whole => Timer::timing(id, whole - passed),
            Overdue::Repeats => {
                let into_period = passed.as_nanos().checked_rem(whole.as_nanos()).unwrap_or(0);
                Timer::timing(id, whole - duration_from_nanos(into_period))
            }
            Overdue::IsSpent => Timer::Off,
            Overdue::Waits => Timer::Waiting { id, turn: Turn::Overdue },
        };
    }

    /// Whether an `after` was due before `from_status`, and no tick has tried it yet.
    pub fn has_overdue(&self) -> bool {
        self.slots().timers.iter().any(|timer| matches!(timer, Timer::Waiting { turn: Turn::Overdue, .. }))
    }
}
