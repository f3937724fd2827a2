//! Kept events, and the rounds that offer them.

use super::deadlines::Countdown;
use super::search::{Match, Offer};
use super::{Interpreter, Message};

#[derive(Clone, PartialEq)]
pub struct Kept {
    pub(super) message: Message,
    /// The states of the regions that it is closed to.
    pub(super) closed: Vec<usize>,
    pub deadline: Option<Countdown>,
}

impl Interpreter<'_> {
    /// The number of each parcel that a kept event holds, in rising order.
    pub fn kept_parcels(&self) -> Vec<u32> {
        let mut parcels: Vec<u32> = self.kept.iter().filter_map(|kept| kept.message.parcel).collect();
        parcels.sort_unstable();
        parcels
    }

    pub fn keeps_events(&self) -> bool {
        !self.kept.is_empty()
    }

    pub fn drop_kept(&mut self) {
        for kept in std::mem::take(&mut self.kept) {
            self.settle(kept.message, "event: dropped");
        }
    }

    /// The place of the kept event that a new one would replace.
    fn replaced_by(&self, message: Message, deferring: &[Match]) -> Option<usize> {
        let gets_deadline = deferring.iter().any(|it| self.chart.rows[it.row].deadline().is_some());
        let newest = self.kept.iter().rposition(|kept| kept.message.event == message.event);
        newest.filter(|_| gets_deadline && !self.chart.payloads[message.event])
    }

    pub(super) fn has_room(&self, message: Message, deferring: &[Match]) -> bool {
        self.kept.len() < self.chart.defer.unwrap_or(8) || self.replaced_by(message, deferring).is_some()
    }

    /// `deferring` is empty for an event that is kept with no search.
    pub(super) fn keep(&mut self, message: Message, deferring: &[Match]) {
        if let Some(place) = self.replaced_by(message, deferring) {
            self.count("defer for: replaces one of its name");
            let replaced = self.kept.remove(place);
            self.settle(replaced.message, "event: dropped");
        }
        self.count("defer: keeps");
        self.kept.push(Kept { message, closed: Vec::new(), deadline: None });
        if !deferring.is_empty() {
            self.defer(self.kept.len() - 1, deferring);
        }
    }

    fn defer(&mut self, place: usize, deferring: &[Match]) {
        let sources: Vec<usize> = deferring.iter().map(|row| self.visits[row.source].state).collect();
        let chart = self.chart;
        self.close(place, |state| sources.iter().all(|&source| chart.in_different_regions(source, state)));
        self.set_deadline(place, deferring);
    }

    fn close(&mut self, place: usize, is_closed: impl Fn(usize) -> bool) {
        let closed = &mut self.kept[place].closed;
        *closed = (0..self.chart.states.len()).filter(|&state| closed.contains(&state) || is_closed(state)).collect();
    }

    /// Returns whether it changed anything.
    pub(super) fn round(&mut self) -> bool {
        let before = (self.kept.clone(), self.firings, self.counted("try"));
        let (errors, mut place) = (self.errors.len(), 0);
        while place < self.kept.len() && self.errors.len() == errors {
            place = self.offer_again(place);
        }
        self.count_if(self.errors.len() > errors, "defer: an error ends a round");
        before != (self.kept.clone(), self.firings, self.counted("try"))
    }

    /// Returns the place that the round goes on from.
    fn offer_again(&mut self, place: usize) -> usize {
        let (chart, message, closed) = (self.chart, self.kept[place].message, self.kept[place].closed.clone());
        let offer = Offer { closed: &closed, has_deadline: self.kept[place].deadline.is_some(), ..Offer::of(message) };
        let skips_rows = self.candidates(offer).len() < self.candidates(Offer::of(message)).len();
        self.count_if(skips_rows, "defer: a round skips a closed region");
        let found = self.search(offer);
        let is_taken = !found.firing.is_empty();
        if is_taken {
            self.count("defer: a kept event is taken");
            self.assert_overtakes_none(place);
        }
        let stays = found.has_failed || !found.deferring.is_empty();
        if found.has_failed {
            self.count("defer: kept after its attempt's error");
            let regions = found.firing.iter().map(|row| chart.regions_around(self.visits[row.source].state)[0]);
            let regions: Vec<usize> = regions.collect();
            self.close(place, |state| regions.iter().any(|&region| chart.contains(region, state)));
        } else if stays {
            self.count("defer: deferred again");
            self.defer(place, &found.deferring);
        } else {
            self.kept.remove(place);
            self.settle(message, if is_taken { "event: handled" } else { "event: dropped" });
        }
        found.firing.into_iter().for_each(|row| self.fire(row));
        self.drain();
        if is_taken { 0 } else { place + usize::from(stays) }
    }

    /// An event is about to be taken, so the states must not be sure to take one of the `older` kept before it.
    pub(super) fn assert_overtakes_none(&self, older: usize) {
        for kept in &self.kept[..older] {
            let candidates = self.candidates(Offer { closed: &kept.closed, ..Offer::of(kept.message) });
            let first = candidates.iter().find(|it| self.applies(it).is_ok()).map(|it| &self.chart.rows[it.row]);
            let would_be_taken = first
                .is_some_and(|row| row.guard.is_none() && row.attempt.is_none() && !row.defers() && !row.rejects());
            assert!(!would_be_taken, "a kept E{} is overtaken", kept.message.event);
        }
    }
}
