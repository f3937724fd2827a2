use core::fmt;
use core::hash::{Hash, Hasher};
use core::time::Duration;

use super::deadline::{DeadlineSlot, Lapse};
use super::offer::{Offer, Regions};
use crate::newer_std::written_by;
use crate::ring::Ring;

/// The generated enum of the events that a table can defer.
pub trait KeptEvent {
    /// Its place among all events.
    fn index(&self) -> usize;
    fn name(&self) -> &'static str;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entry<K, D, const BYTES: usize> {
    /// `None` while it is [`Lent`](super::Lent).
    pub event: Option<K>,
    pub deadline: D,
    pub closed: Regions<BYTES>,
}

impl<K, D: DeadlineSlot, const BYTES: usize> Entry<K, D, BYTES> {
    fn follow(&mut self, offer: &Offer<BYTES>) {
        let (closed, deadline) = offer.terms();
        (self.closed, self.deadline) = (closed, D::holding(deadline));
    }
}

/// The events that `defer` has kept, oldest first. `A` is the active leaves that have a say in that.
#[derive(Clone, Copy)]
pub struct Kept<K, A, D, const N: usize, const BYTES: usize> {
    pub(super) entries: Ring<Entry<K, D, BYTES>, N>,
    /// A round skips this many of the oldest while the leaves are `settled_in`, since those are sure to defer them
    /// again. Neither field takes part in comparing.
    settled: u16,
    settled_in: Option<A>,
}

impl<K: KeptEvent, A: Copy + Eq, D: DeadlineSlot, const N: usize, const BYTES: usize> Kept<K, A, D, N, BYTES> {
    #[inline]
    pub const fn empty() -> Self {
        Self { entries: Ring::new(), settled: 0, settled_in: None }
    }

    #[inline]
    pub const fn count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn events(&self) -> impl Iterator<Item = &K> + Clone {
        self.entries.iter().filter_map(|entry| entry.event.as_ref())
    }

    #[cfg(feature = "inspect")]
    pub fn with_deadlines(&self) -> impl Iterator<Item = (&K, Option<super::Deadline>)> {
        self.entries.iter().filter_map(|entry| Some((entry.event.as_ref()?, entry.deadline.get())))
    }

    #[cfg(feature = "explore")]
    pub fn hash_without_payloads(&self, hasher: &mut impl Hasher) {
        hasher.write_usize(self.count());
        self.entries.iter().for_each(|it| (it.event.as_ref().map(K::index), it.deadline, it.closed).hash(hasher));
    }

    pub fn clear(&mut self) {
        self.settled = 0;
        while self.entries.pop_front().is_some() {}
    }

    /// Drops the oldest event that is in its place, and gives its index.
    pub fn drop_oldest(&mut self) -> Option<usize> {
        self.settled = 0;
        core::iter::from_fn(|| self.entries.pop_front()).find_map(|entry| Some(entry.event?.index()))
    }

    /// The place of the newest event with this index.
    fn newest(&self, index: usize) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.event.as_ref().is_some_and(|event| event.index() == index))
    }

    /// `replaces` is the event's index if it has no payload.
    fn replaced(&self, offer: &Offer<BYTES>, replaces: Option<usize>) -> Option<usize> {
        self.newest(replaces.filter(|_| !offer.needs_deadline())?)
    }

    /// Ends the search for a new event, by telling `offer` if that cannot be kept.
    #[inline]
    pub fn check_room(&self, offer: &mut Offer<BYTES>, replaces: Option<usize>) {
        if offer.needs_room() && self.count() == N && self.replaced(offer, replaces).is_none() {
            offer.find_no_room();
        }
    }

    /// In place of the search, defers a new event if one with its index is kept. Says whether one is.
    pub fn defers_behind(&self, offer: &mut Offer<BYTES>, index: usize) -> bool {
        let is_behind = self.newest(index).is_some();
        if is_behind {
            offer.asks();
            offer.defer([0; BYTES]);
            self.check_room(offer, None);
        }
        is_behind
    }

    /// Whether `is_expected` holds for the index of each event that `active` is not sure to defer.
    pub fn has_only(&mut self, active: A, is_expected: impl Fn(usize) -> bool) -> bool {
        let places = self.first_unsettled(active)..self.count();
        places.filter_map(|place| self.entries.get(place)?.event.as_ref()).all(|event| is_expected(event.index()))
    }

    /// Adds a new event, for which there is room. Says whether it has replaced one.
    pub fn keep(&mut self, event: Option<K>, offer: &Offer<BYTES>, replaces: Option<usize>, active: A) -> bool {
        let replaced = self.replaced(offer, replaces).inspect(|&place| self.remove(place));
        let place = self.count();
        if self.entries.push_back(Entry { event, deadline: D::holding(None), closed: [0; BYTES] }).is_err() {
            super::impossible();
        }
        self.keep_again(place, offer, active);
        replaced.is_some()
    }

    /// Notes what `offer` has found for the event in `place`.
    pub fn keep_again(&mut self, place: usize, offer: &Offer<BYTES>, active: A) {
        if let Some(entry) = self.entries.get_mut(place) {
            entry.follow(offer);
        }
        if self.first_unsettled(active) == place && offer.is_settled() {
            self.settled += 1;
        }
    }

    /// Whether a round in `active` could offer any event.
    #[inline]
    pub fn has_unsettled(&self, active: A) -> bool {
        self.count() > 0 && (usize::from(self.settled) < self.count() || self.settled_in != Some(active))
    }

    /// The first place that a round must offer, where it may not offer the oldest `withheld`.
    #[inline]
    pub fn start_of_round(&mut self, active: A, withheld: usize) -> usize {
        self.first_unsettled(active).max(withheld)
    }

    #[inline]
    fn first_unsettled(&mut self, active: A) -> usize {
        if self.settled_in.replace(active) != Some(active) {
            self.settled = 0;
        }
        self.settled.into()
    }

    /// Takes out the first event from `place` on, and begins its search. [`hand_back`](Self::hand_back) must follow.
    pub fn lend(&mut self, place: usize) -> Option<(K, Offer<BYTES>)> {
        loop {
            let entry = self.entries.get_mut(place)?;
            match entry.event.take() {
                Some(event) => return Some((event, Offer::of_kept(entry.closed, entry.deadline.get()))),
                // A future that had it was leaked.
                None => self.remove(place),
            }
        }
    }

    /// Without an event, the place is given up.
    pub fn hand_back(&mut self, place: usize, event: Option<K>, offer: &Offer<BYTES>) {
        match self.entries.get_mut(place) {
            Some(entry) if event.is_some() => {
                entry.event = event;
                // A row that has fired for it must not get it again, even if that row was cut short.
                if offer.is_taken() {
                    entry.follow(offer);
                }
            }
            _ => self.remove(place),
        }
    }

    fn remove(&mut self, place: usize) {
        self.settled -= u16::from(place < self.settled.into());
        self.entries.remove(place);
    }

    pub fn count_tick(&mut self) {
        for entry in self.entries.iter_mut() {
            let mut deadline = entry.deadline.get();
            deadline.iter_mut().for_each(|deadline| deadline.count_tick());
            entry.deadline = D::holding(deadline);
        }
    }

    /// Moves the deadlines from `place` on to `lapse`, until one falls. Takes that event out.
    pub fn next_expired(&mut self, place: &mut usize, lapse: Lapse) -> Option<K> {
        loop {
            let entry = self.entries.get_mut(*place)?;
            let mut deadline = entry.deadline.get();
            let has_fallen = deadline.as_mut().is_some_and(|deadline| deadline.falls_at(lapse));
            entry.deadline = D::holding(deadline);
            if let Some(event) = entry.event.take_if(|_| has_fallen) {
                self.remove(*place);
                return Some(event);
            }
            *place += 1;
        }
    }

    /// The sooner of `timer` and the next deadline in time.
    pub fn sooner(&self, timer: Option<Duration>) -> Option<Duration> {
        self.entries.iter().filter_map(|entry| entry.deadline.get()?.time_left()).chain(timer).min()
    }
}

impl<K: PartialEq, A, D: PartialEq, const N: usize, const BYTES: usize> PartialEq for Kept<K, A, D, N, BYTES> {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl<K: Eq, A, D: Eq, const N: usize, const BYTES: usize> Eq for Kept<K, A, D, N, BYTES> {}

impl<K: Hash, A, D: Hash, const N: usize, const BYTES: usize> Hash for Kept<K, A, D, N, BYTES> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.entries.hash(state);
    }
}

impl<K: fmt::Debug, A, D: DeadlineSlot, const N: usize, const BYTES: usize> fmt::Debug for Kept<K, A, D, N, BYTES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.entries.iter().map(|entry| {
            written_by(move |f| {
                entry.event.iter().try_for_each(|event| event.fmt(f))?;
                entry.deadline.get().map_or(Ok(()), |deadline| write!(f, " for {}", deadline.left))
            })
        });
        f.debug_list().entries(shown).finish()
    }
}
