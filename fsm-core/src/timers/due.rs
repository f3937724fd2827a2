use core::fmt;

use super::list::List;
use super::{Timer, nanos};
use crate::ticked::TIMERS_PER_CALL;

/// The events that are due, from [`Timers::advance`](super::Timers::advance).
#[must_use = "a due timer stays until its event is taken; loop over this, or call `.count()`"]
pub struct Due<'a, E, const N: usize> {
    timers: &'a mut List<Timer<E>, N>,
    /// The first `len` are the places of the due timers, as a binary heap with the earliest on top.
    heap: [u16; N],
    len: usize,
    allowance: u32,
}

impl<E> Timer<E> {
    const fn is_due(&self) -> bool {
        !self.paused && self.nanos_left <= 0
    }
}

impl<'a, E, const N: usize> Due<'a, E, N> {
    pub(super) fn among(timers: &'a mut List<Timer<E>, N>) -> Self {
        let mut due = Self { timers, heap: [0; N], len: 0, allowance: TIMERS_PER_CALL };
        due.gather();
        due
    }

    fn gather(&mut self) {
        self.timers.close_gaps();
        self.len = 0;
        for (place, _) in self.timers.iter().enumerate().filter(|(_, timer)| timer.is_due()) {
            self.heap[self.len] = place as u16;
            self.len += 1;
        }
        (0..self.len / 2).rev().for_each(|node| self.sink(node));
    }

    fn sink(&mut self, mut node: usize) {
        loop {
            let rank = |&node: &usize| {
                let place = self.heap[node];
                (self.timers.get(place.into()).map(|timer| timer.nanos_left), place)
            };
            let family = [node, 2 * node + 1, 2 * node + 2].into_iter().filter(|&node| node < self.len);
            let Some(earlier) = family.min_by_key(rank).filter(|&earliest| earliest != node) else { return };
            self.heap.swap(node, earlier);
            node = earlier;
        }
    }

    fn skip_missed_beats(&mut self) {
        for timer in self.timers.iter_mut().filter(|timer| timer.is_due()) {
            if let Some(period) = timer.period {
                let period = nanos(period).max(1);
                timer.nanos_left = period + timer.nanos_left % period;
            }
        }
        self.gather();
    }
}

impl<E: Clone, const N: usize> Iterator for Due<'_, E, N> {
    type Item = E;

    fn next(&mut self) -> Option<E> {
        self.allowance = self.allowance.checked_sub(1).unwrap_or_else(|| {
            self.skip_missed_beats();
            TIMERS_PER_CALL
        });
        let place = usize::from(*self.heap[..self.len].first()?);
        let timer = self.timers.get_mut(place)?;
        let event = match timer.period {
            Some(period) => {
                let event = timer.event.clone();
                timer.nanos_left = if period.is_zero() { 1 } else { timer.nanos_left + nanos(period) };
                event
            }
            None => self.timers.remove(place)?.event,
        };
        if !self.timers.get(place).is_some_and(Timer::is_due) {
            self.len -= 1;
            self.heap.swap(0, self.len);
        }
        self.sink(0);
        Some(event)
    }
}

impl<E: fmt::Debug, const N: usize> fmt::Debug for Due<'_, E, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Due").field("timers", &self.timers).field("allowance", &self.allowance).finish()
    }
}
