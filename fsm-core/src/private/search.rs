use core::ops::Range;

use crate::Reason;

/// Remembers why the first row that was tried did not match.
pub struct Search(Option<Reason>);

impl Search {
    #[inline]
    pub const fn start() -> Self {
        Self(None)
    }

    #[inline]
    const fn require(&mut self, holds: bool, reason: Reason) -> bool {
        if !holds && self.0.is_none() {
            self.0 = Some(reason);
        }
        holds
    }

    #[inline]
    pub const fn guard(&mut self, holds: bool) -> bool {
        self.require(holds, Reason::Guard)
    }

    #[inline]
    pub const fn can_push(&mut self, has_room: bool) -> bool {
        self.require(has_room, Reason::StackFull)
    }

    #[inline]
    pub const fn can_pop(&mut self, has_saved: bool) -> bool {
        self.require(has_saved, Reason::StackEmpty)
    }

    #[inline]
    pub const fn reason(&self) -> Reason {
        match self.0 {
            Some(reason) => reason,
            None => Reason::NoRow,
        }
    }
}

/// The rows that one event fires in a machine with regions, in table order.
///
/// Two active states lie in different regions exactly if they share no lane.
pub struct Picks<T, const LANES: usize> {
    candidates: [Option<T>; LANES],
    len: usize,
    last_row: Option<usize>,
    matched: [bool; LANES],
    left: [bool; LANES],
}

impl<T: Copy, const LANES: usize> Picks<T, LANES> {
    #[inline]
    pub const fn none() -> Self {
        Self { candidates: [None; LANES], len: 0, last_row: None, matched: [false; LANES], left: [false; LANES] }
    }

    /// Whether the search still covers a source in these lanes.
    #[inline]
    pub fn is_open(&self, source: Range<usize>) -> bool {
        !self.matched[source].contains(&true)
    }

    /// Whether another member of this written row fires.
    #[inline]
    pub fn has(&self, row: usize) -> bool {
        self.last_row == Some(row)
    }

    /// Ends the search in these lanes, for a row that matches and never fires.
    #[inline]
    pub fn close(&mut self, source: Range<usize>) {
        self.matched[source].fill(true);
    }

    /// Whether no earlier row leaves what this one needs.
    #[inline]
    pub fn would_fire(&self, source: Range<usize>, leaves: Range<usize>) -> bool {
        !self.left[source].contains(&true) && !self.left[leaves].contains(&true)
    }

    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Notes a row that has matched. It fires unless an earlier one leaves what it needs.
    /// `leaves` is empty for a row that stays, and otherwise includes `source`.
    #[inline]
    pub fn add(&mut self, candidate: T, row: usize, source: Range<usize>, leaves: Range<usize>) {
        self.close(source.clone());
        if self.would_fire(source, leaves.clone()) {
            self.left[leaves].fill(true);
            self.candidates[self.len] = Some(candidate);
            self.len += 1;
            self.last_row = Some(row);
        }
    }

    #[inline]
    pub const fn or_reason(self, search: &Search) -> Result<Self, Reason> {
        if self.len == 0 { Err(search.reason()) } else { Ok(self) }
    }

    /// Each candidate, and whether more follow it.
    #[inline]
    pub fn candidates(&self) -> impl Iterator<Item = (T, bool)> {
        (0..self.len).filter_map(|index| Some((self.candidates[index]?, index + 1 < self.len)))
    }
}
