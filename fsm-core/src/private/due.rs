//! A timer whose rows are being tried.
//!
//! Its slot goes on saying "due" until a row is committed to, or none has matched. So a call that is cut short in a
//! guard or a scrutinee leaves the timer for the next tick.

use core::time::Duration;

use super::Time;
use super::timer::{Timer, Turn};

/// What a timer's slot will hold once it has had its turn.
pub struct DueTimer {
    slot: usize,
    /// `None` once it is spent, since the slot may be another state's by then.
    next: Option<Timer>,
}

impl DueTimer {
    #[inline]
    pub const fn after(slot: usize) -> Self {
        Self { slot, next: Some(Timer::Off) }
    }

    #[inline]
    pub const fn every(slot: usize, id: u16, period: Duration) -> Self {
        Self { slot, next: Some(Timer::timing(id, period)) }
    }

    /// For an `every` whose period is in its slots: one with an expression, or in ticks.
    #[inline]
    pub const fn every_stored<const C: usize, const T: usize>(slot: usize, id: u16, time: &mut Time<C, T>) -> Self {
        let time = time.slots_mut();
        let next = match (time.timers[slot], time.period_after(slot)) {
            (Timer::Counting { left, period, .. }, _) => Timer::Counting { id, left, period, turn: Turn::NotDue },
            (_, Some(period)) => Timer::timing(id, period),
            (_, None) => super::impossible(),
        };
        Self { slot, next: Some(next) }
    }

    #[inline]
    pub(super) const fn take(&mut self) -> Option<Timer> {
        self.next.take()
    }
}

impl<const CLOCKS: usize, const TIMERS: usize> Time<CLOCKS, TIMERS> {
    /// Ends an `after`, or moves an `every` on to its next beat. A second call does nothing.
    #[inline]
    pub const fn spend(&mut self, due: &mut DueTimer) {
        if let Some(next) = due.take() {
            self.slots_mut().timers[due.slot] = next;
        }
    }

    /// For an `after` for which no row has matched.
    #[inline]
    pub const fn wait(&mut self, slot: usize, id: u16) {
        let timer = &mut self.slots_mut().timers[slot];
        let turn = if matches!(timer, Timer::Timing { .. }) { Turn::AfterNext } else { Turn::Next };
        *timer = Timer::Waiting { id, turn };
    }
}
