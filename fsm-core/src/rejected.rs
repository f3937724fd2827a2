use core::fmt;

use crate::MachineEvent;

/// An event that no row accepted. It has changed nothing, though an attempt or a kept event may have.
///
/// From `try_handle`, `S` is the state enum. From a typed wrapper, it is that wrapper.
///
/// ```
/// fsm_core::fsm! {
///     states Closed, Open;
///     Closed + Push => Open;
///     Open + Pull => Closed;
/// }
///
/// let rejected = Machine::new().try_handle(Event::Pull).unwrap_err();
/// assert_eq!(rejected.reason, fsm_core::Reason::NoRow);
/// assert_eq!(
///     rejected.to_string(),
///     "`Closed` rejected `Pull`: it has no row for that event (it has rows for `Push`)",
/// );
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rejected<S, E: MachineEvent> {
    /// Where the machine is.
    pub state: S,
    /// The event, handed back.
    pub event: E,
    /// Why no row fired.
    pub reason: Reason,
    pub(crate) state_name: &'static str,
    pub(crate) active: E::Active,
}

/// Why an event was [`Rejected`]. Where several rows were tried, it is the reason of the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Reason {
    /// No row has this event from an active state, or its `except` applies.
    NoRow,
    /// A row's guard was false, its attempt did not pass, or its pattern did not fit the payload.
    Guard,
    /// The row would `push`, and the stack is full.
    StackFull,
    /// The row would `pop`, and nothing is saved.
    StackEmpty,
    /// The machine is in a top-level final state.
    Finished,
    /// A row with the target `reject` has matched. This goes before the reasons of earlier rows.
    Reject,
    /// A row would `defer`, and the machine has no room for another event. This goes before all others.
    QueueFull,
}

impl<S, E: MachineEvent> Rejected<S, E> {
    /// The names of the events that have a row from where the machine is, whatever its guard.
    pub fn event_names(&self) -> impl Iterator<Item = &'static str> + Clone + use<S, E> {
        E::TABLE.event_names(self.active)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NoRow => "it has no row for that event",
            Self::Guard => "a guard or pattern did not hold",
            Self::StackFull => "the stack is full",
            Self::StackEmpty => "the stack is empty",
            Self::Finished => "the machine has finished",
            Self::Reject => "a row rejects it",
            Self::QueueFull => "there is no room to defer it",
        })
    }
}

impl<S, E: MachineEvent> fmt::Display for Rejected<S, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` rejected `{}`: {}", self.state_name, self.event.name(), self.reason)?;
        let mut names = self.event_names();
        let Some(first) = names.next() else { return Ok(()) };
        write!(f, " (it has rows for `{first}`")?;
        names.try_for_each(|name| write!(f, ", `{name}`"))?;
        f.write_str(")")
    }
}

/// Shows names only, so payloads need not be `Debug`.
impl<S, E: MachineEvent> fmt::Debug for Rejected<S, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rejected")
            .field("state", &format_args!("{}", self.state_name))
            .field("event", &format_args!("{}", self.event.name()))
            .field("reason", &self.reason)
            .finish_non_exhaustive()
    }
}

impl<S, E: MachineEvent> core::error::Error for Rejected<S, E> {}
