use core::time::Duration;

use crate::ring::{Ring, Sifted};
use crate::{MachineEvent, Rejected};

/// Up to `N` events that are asked for now and delivered later. `N` is at most 65,535.
///
/// To let the last request of a frame win, use [`request`](Self::request) and
/// [`take_last`](Self::take_last). To buffer input, use [`post`](Self::post),
/// [`deliver_in_order`](Self::deliver_in_order) and [`tick`](Self::tick):
///
/// ```
/// use core::time::Duration;
/// use fsm_core::{Inbox, Keep};
///
/// fsm_core::fsm! {
///     states Air, Ground;
///     Air + Land => Ground;
///     Ground + Jump => Air;
/// }
///
/// let mut machine = Machine::new();
/// let mut inbox = Inbox::<Event, 4>::new();
///
/// // Jump is pressed a frame too early.
/// inbox.post(Event::Jump, Keep::Ticks(3)).unwrap();
/// assert_eq!(inbox.deliver_in_order(|event| machine.try_handle(event)), 0);
/// inbox.tick(Duration::from_millis(16));
///
/// machine.handle(Event::Land);
/// assert_eq!(inbox.deliver_in_order(|event| machine.try_handle(event)), 1);
/// assert_eq!(machine.state(), State::Air);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[cfg_attr(feature = "serde", serde(bound(deserialize = "E: serde::Deserialize<'de>")))]
pub struct Inbox<E, const N: usize> {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::__private::save::lists::load_pairs"))]
    pending: Ring<(E, Keep), N>,
}

/// How long an [`Inbox`] keeps an event that is not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Keep {
    /// Until it has been offered once.
    Once,
    /// Until [`Inbox::tick`] has been given this much time.
    For(Duration),
    /// Until [`Inbox::tick`] has been called this many times.
    Ticks(u32),
    /// Until it is accepted.
    Forever,
}

impl Keep {
    fn after_refusal<E>(self, event: E) -> Sifted<(E, Self)> {
        if self == Self::Once { Sifted::Remove } else { Sifted::Keep((event, self)) }
    }
}

/// A refusal that hands its event back to [`Inbox::deliver`]: a [`Rejected`], or the event itself.
pub trait IntoEvent<E> {
    /// The event that was refused.
    fn into_event(self) -> E;
}

impl<E> IntoEvent<E> for E {
    fn into_event(self) -> E {
        self
    }
}

impl<S, E: MachineEvent> IntoEvent<E> for Rejected<S, E> {
    fn into_event(self) -> E {
        self.event
    }
}

impl<E, const N: usize> Inbox<E, N> {
    /// An empty inbox.
    #[must_use]
    pub const fn new() -> Self {
        Self { pending: Ring::new() }
    }

    /// Adds `event` behind the others.
    ///
    /// # Errors
    /// Hands `event` back if the inbox is full.
    pub fn post(&mut self, event: E, keep: Keep) -> Result<(), E> {
        self.pending.push_back((event, keep)).map_err(|(event, _)| event)
    }

    /// Adds `event` behind the others, to be offered once. If the inbox is full, forgets the
    /// oldest event and returns it.
    pub fn request(&mut self, event: E) -> Option<E> {
        self.pending.force_back((event, Keep::Once)).map(|(event, _)| event)
    }

    /// Empties the inbox and returns its newest event.
    pub fn take_last(&mut self) -> Option<E> {
        let last = self.pending.pop_back();
        self.clear();
        last.map(|(event, _)| event)
    }

    /// Offers each event to `handle` once, oldest first, and returns how many it accepted.
    /// A refused event keeps its place for as long as its [`Keep`] says.
    ///
    /// A later event can overtake a refused one, even if the event between them has opened the way for both.
    /// [`deliver_in_order`](Self::deliver_in_order) prevents that.
    pub fn deliver<R: IntoEvent<E>>(&mut self, mut handle: impl FnMut(E) -> Result<(), R>) -> usize {
        let mut accepted = 0;
        self.pending.sift(|(event, keep)| match handle(event) {
            Ok(()) => {
                accepted += 1;
                Sifted::Remove
            }
            Err(refusal) => keep.after_refusal(refusal.into_event()),
        });
        accepted
    }

    /// Like [`deliver`](Self::deliver), but starts again from the oldest event after each one that is accepted.
    /// It ends when `handle` has refused all that are left.
    ///
    /// ```
    /// use fsm_core::{Inbox, Keep};
    ///
    /// fsm_core::fsm! {
    ///     machine(sent: &mut Vec<u8>);
    ///     #[derive(Debug)]
    ///     events Ack, Publish(u8), Close;
    ///     states Connecting, Up, final Closed;
    ///     Connecting + Ack => Up;
    ///     Up + Publish(id) do sent.push(id);
    ///     Up + Close => Closed;
    /// }
    ///
    /// let (mut sent, mut machine, mut inbox) = (Vec::new(), Machine::default(), Inbox::<Event, 4>::new());
    /// for event in [Event::Publish(1), Event::Ack, Event::Publish(2)] {
    ///     inbox.post(event, Keep::Forever).unwrap();
    /// }
    /// assert_eq!(inbox.deliver_in_order(|event| machine.try_handle(event, &mut sent)), 3);
    /// assert_eq!(sent, [1, 2]);
    /// ```
    pub fn deliver_in_order<R: IntoEvent<E>>(&mut self, mut handle: impl FnMut(E) -> Result<(), R>) -> usize {
        let mut offer = |(event, keep): (E, Keep)| match handle(event) {
            Ok(()) => Sifted::RemoveAndStop,
            Err(refusal) => keep.after_refusal(refusal.into_event()),
        };
        let mut accepted = 0;
        while self.pending.sift(&mut offer) {
            accepted += 1;
        }
        accepted
    }

    /// Ages every event by `dt` and by one tick, and drops those that have expired.
    pub fn tick(&mut self, dt: Duration) {
        for (_, keep) in self.pending.iter_mut() {
            match keep {
                Keep::For(left) => *left = left.saturating_sub(dt),
                Keep::Ticks(left) => *left = left.saturating_sub(1),
                Keep::Once | Keep::Forever => {}
            }
        }
        self.pending.retain(|(_, keep)| !matches!(*keep, Keep::For(Duration::ZERO) | Keep::Ticks(0)));
    }

    /// The pending events, oldest first.
    #[must_use]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &E> + ExactSizeIterator + Clone {
        self.pending.iter().map(|(event, _)| event)
    }

    /// How many events are pending.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.pending.len()
    }

    /// Whether no event is pending.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Drops every pending event.
    pub fn clear(&mut self) {
        self.pending.truncate(0);
    }
}

impl<E, const N: usize> Default for Inbox<E, N> {
    fn default() -> Self {
        Self::new()
    }
}
