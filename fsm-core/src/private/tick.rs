use core::time::Duration;

use super::timer::{Timer, Turn};
use super::{LeafTime, Time, TimeSlots};
use crate::Ticked;
use crate::ticked::TIMERS_PER_CALL;

/// The progress of one call of `tick`. It hands out due timers; generated code tries their rows, with a
/// [`DueTimer`](super::DueTimer).
pub struct Tick {
    left: Duration,
    allowance: u32,
    cut_short: bool,
    pub fired: bool,
}

/// By id, which timers with a period of zero have had their one beat in this tick.
///
/// It is not in their slots, because a row can enter their state again. `IDS` is 0 if no period is an expression.
pub struct ZeroBeats<const IDS: usize>([bool; IDS]);

impl<const IDS: usize> ZeroBeats<IDS> {
    #[inline]
    pub const fn none() -> Self {
        Self([false; IDS])
    }

    /// The mark of the timer in `slot`, if its period is zero.
    #[inline]
    fn mark<const C: usize, const T: usize>(
        &mut self,
        time: &TimeSlots<C, T>,
        slot: usize,
        id: u16,
    ) -> Option<&mut bool> {
        self.0.get_mut(usize::from(id)).filter(|_| time.period_after(slot) == Some(Duration::ZERO))
    }
}

impl Tick {
    #[inline]
    pub const fn new(dt: Duration) -> Self {
        Self { left: dt, allowance: TIMERS_PER_CALL, cut_short: false, fired: false }
    }

    /// Step 2: moves time on to the next timer that is due and returns it, or to the end of `dt`.
    #[inline]
    pub fn next_timed<const C: usize, const T: usize, const IDS: usize>(
        &mut self,
        time: &mut Time<C, T>,
        beats: &mut ZeroBeats<IDS>,
    ) -> Option<u16> {
        let time = time.slots_mut();
        let running = time.timers.iter().enumerate().filter_map(|(slot, timer)| Some((timer.time_left()?, slot)));
        let soonest = running.filter(|&((_, id), slot)| beats.mark(time, slot, id).is_none_or(|had| !*had)).min();
        let Some(((wait, id), slot)) = soonest.filter(|((wait, _), _)| *wait <= self.left) else {
            time.advance(self.left);
            return None;
        };
        if !self.goes_on_by(wait) {
            time.settle();
            return None;
        }
        time.advance(wait);
        if let Some(had) = beats.mark(time, slot, id) {
            *had = true;
        }
        Some(id)
    }

    /// The same for the timer of a leaf. Says whether that is due.
    #[inline]
    pub const fn reaches_timer<const TIMERS: usize>(&mut self, time: &mut LeafTime<TIMERS>) -> bool {
        let Some(wait) = time.due_within(self.left) else {
            time.advance(self.left);
            return false;
        };
        self.goes_on_by(wait) && {
            time.advance(wait);
            true
        }
    }

    /// Spends `wait` on the way to a timer, unless this call has had all the timers that it may.
    #[inline]
    const fn goes_on_by(&mut self, wait: Duration) -> bool {
        self.cut_short = self.allowance == 0;
        if !self.cut_short {
            (self.allowance, self.left) = (self.allowance - 1, self.left.saturating_sub(wait));
        }
        !self.cut_short
    }

    /// What step 2 has left of `dt`, at the timer that it gave last.
    #[inline]
    pub const fn left(&self) -> Duration {
        self.left
    }

    /// Adds the outcome of steps 2 and 3.
    #[inline]
    #[must_use]
    pub const fn then(self, timers: Self) -> Self {
        Self { fired: self.fired || timers.fired, ..timers }
    }

    /// Whether step 2 ran out of timers that it may fire, so that steps 3 and 4 are skipped.
    #[inline]
    pub const fn is_cut_short(&self) -> bool {
        self.cut_short
    }

    #[inline]
    pub const fn report(&self) -> Ticked {
        Ticked { fired: self.fired, unspent: if self.cut_short { self.left } else { Duration::ZERO } }
    }
}

impl<const CLOCKS: usize, const TIMERS: usize> Time<CLOCKS, TIMERS> {
    /// Forgets how far a tick has come. Step 2 begins with this, since the last tick may have been cut short.
    #[inline]
    pub fn settle(&mut self) {
        self.slots_mut().settle();
    }

    /// Begins step 3, by fixing which timers it tries.
    #[inline]
    pub fn call_counted_and_waiting(&mut self) {
        for (_, turn) in self.slots_mut().timers.iter_mut().filter_map(Timer::turn) {
            *turn = match *turn {
                Turn::NotDue => Turn::NotDue,
                Turn::AfterNext => Turn::Next,
                Turn::Next | Turn::Overdue | Turn::Now => Turn::Now,
            };
        }
    }

    /// Step 3: the next of those timers in table order, if its state is still active.
    #[inline]
    pub fn next_called(&mut self) -> Option<u16> {
        let turns = self.slots_mut().timers.iter_mut().filter_map(Timer::turn);
        turns.filter(|(_, turn)| **turn == Turn::Now).map(|(id, _)| id).min()
    }
}
