use super::deadline::{Deadline, Left};
use crate::Reason;

/// Where an event comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Caller,
    Raised,
    Kept,
}

/// One bit for each region of the table, in declared order.
pub type Regions<const BYTES: usize> = [u8; BYTES];

fn combined<const BYTES: usize>(a: Regions<BYTES>, b: Regions<BYTES>, combine: fn(u8, u8) -> u8) -> Regions<BYTES> {
    core::array::from_fn(|index| combine(a[index], b[index]))
}

/// What one search has found, in a table whose rows can attempt, bind, fail in a scrutinee, `reject` or `defer`.
pub struct Offer<const BYTES: usize> {
    origin: Origin,
    /// The regions that may not see the event again, and its deadline, from earlier searches.
    closed: Regions<BYTES>,
    earlier_deadline: Option<Deadline>,
    /// Once a row has deferred the event: the regions that lie beside each such row.
    beside_keepers: Option<Regions<BYTES>>,
    /// The regions of the rows that fire.
    served: Regions<BYTES>,
    left: Option<Left>,
    has_plain_keeper: bool,
    lacks_room: bool,
    /// Whether a test could go another way the next time.
    has_asked: bool,
    has_failed: bool,
    is_taken: bool,
    is_refused: bool,
    /// The reason of the first row that did not match.
    missed: Reason,
    /// Whether a row has fired. One whose scrutinee fails has taken the event, but not fired.
    pub fired: bool,
}

impl<const BYTES: usize> Offer<BYTES> {
    #[inline]
    pub const fn new(origin: Origin) -> Self {
        Self {
            origin,
            closed: [0; BYTES],
            earlier_deadline: None,
            beside_keepers: None,
            served: [0; BYTES],
            left: None,
            has_plain_keeper: false,
            lacks_room: false,
            has_asked: false,
            has_failed: false,
            is_taken: false,
            is_refused: false,
            missed: Reason::NoRow,
            fired: false,
        }
    }

    #[inline]
    pub(super) fn of_kept(closed: Regions<BYTES>, deadline: Option<Deadline>) -> Self {
        Self { closed, earlier_deadline: deadline, left: deadline.map(|it| it.left), ..Self::new(Origin::Kept) }
    }

    #[inline]
    pub const fn is_open_to(&self, region: usize) -> bool {
        self.closed[region / 8] & 1 << (region % 8) == 0
    }

    /// Always true. It stands before the tests that depend on more than the active states and the payload.
    #[inline]
    pub const fn asks(&mut self) -> bool {
        self.has_asked = true;
        true
    }

    #[inline]
    pub const fn miss(&mut self, reason: Reason) {
        self.missed = reason;
    }

    /// An attempt has ended in an error.
    #[inline]
    pub const fn fail(&mut self) {
        self.has_failed = true;
    }

    /// A row has matched, and is to fire.
    #[inline]
    pub const fn take(&mut self) {
        self.is_taken = true;
    }

    #[inline]
    pub(super) const fn is_taken(&self) -> bool {
        self.is_taken
    }

    #[inline]
    pub fn serve(&mut self, regions: Regions<BYTES>) {
        self.served = combined(self.served, regions, |a, b| a | b);
    }

    #[inline]
    pub const fn reject(&mut self) {
        self.is_refused = true;
    }

    /// `beside` are the regions that lie beside the row's source.
    #[inline]
    pub fn defer(&mut self, beside: Regions<BYTES>) {
        self.defer_for(beside);
        self.has_plain_keeper = true;
    }

    #[inline]
    pub fn defer_for(&mut self, beside: Regions<BYTES>) {
        self.beside_keepers = Some(combined(self.beside_keepers.unwrap_or(beside), beside, |a, b| a & b));
    }

    #[inline]
    pub const fn needs_deadline(&self) -> bool {
        self.left.is_none()
    }

    #[inline]
    pub const fn set_deadline(&mut self, left: Left) {
        self.left = Some(left);
    }

    /// Whether the event is new and has been deferred.
    #[inline]
    pub(super) fn needs_room(&self) -> bool {
        self.origin != Origin::Kept && self.beside_keepers.is_some()
    }

    #[inline]
    pub(super) const fn find_no_room(&mut self) {
        self.lacks_room = true;
    }

    /// Whether the event goes back to the caller for lack of room, so that no row may fire.
    #[inline]
    pub fn is_sent_back(&self) -> bool {
        self.lacks_room && self.origin == Origin::Caller
    }

    /// Whether the event is kept after this search.
    #[inline]
    pub fn keeps(&self) -> bool {
        self.beside_keepers.is_some() && !self.lacks_room || self.is_retried()
    }

    #[inline]
    fn is_retried(&self) -> bool {
        self.has_failed && self.origin == Origin::Kept
    }

    /// Why the event was neither taken nor kept, or found no room. An error is no rejection.
    #[inline]
    pub fn rejection(&self) -> Option<Reason> {
        match () {
            () if self.lacks_room => Some(Reason::QueueFull),
            () if self.is_taken || self.has_failed || self.beside_keepers.is_some() => None,
            () if self.is_refused => Some(Reason::Reject),
            () => Some(self.missed),
        }
    }

    /// Whether the error of a `reject(error)` is wanted.
    #[inline]
    pub fn rejects_caller(&self) -> bool {
        self.origin == Origin::Caller && self.rejection() == Some(Reason::Reject)
    }

    /// Whether the same active states are sure to defer the event again in the same way.
    #[inline]
    pub(super) const fn is_settled(&self) -> bool {
        !(self.has_asked || self.has_failed || self.is_taken || self.is_refused) && self.beside_keepers.is_some()
    }

    /// The closed regions and the deadline that the event is kept with.
    #[inline]
    pub(super) fn terms(&self) -> (Regions<BYTES>, Option<Deadline>) {
        let (closing, deadline) = match self.beside_keepers.filter(|_| !self.is_retried()) {
            Some(beside) => (beside, self.left.map(|left| Deadline { left, stands_still: self.has_plain_keeper })),
            None => (self.served, self.earlier_deadline),
        };
        (combined(self.closed, closing, |a, b| a | b), deadline)
    }
}
