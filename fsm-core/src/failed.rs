use core::error::Error;
use core::fmt;

use crate::__private::ActiveLeaves;
use crate::{MachineEvent, Rejected};

/// The state enum of the machine whose event enum is `V`.
pub type StateOf<V> = <<V as MachineEvent>::Active as ActiveLeaves>::Leaf;

/// A typed call that has failed, on a machine with an `error` line. An error can leave the machine in any state, so
/// it comes back in the runtime form.
///
/// `M` is the machine or a `&mut` to it, `V` its event enum, and `E` its error.
///
/// ```
/// use fsm_core::Cause;
///
/// fsm_core::fsm! {
///     machine Form;
///     error std::num::ParseIntError;
///     states Editing, final Sent(age: u8);
///     events Submit(&str);
///
///     Editing + Submit(text) try let age @ 18.. = text.parse()? => Sent(age);
/// }
///
/// let failed = Form::new_typed()?.submit("old").unwrap_err();
/// assert!(matches!(failed.cause, Cause::Error(_)));
/// assert_eq!(failed.machine.state(), FormState::Editing);
/// # Ok::<(), std::num::ParseIntError>(())
/// ```
pub struct Failed<M, V: MachineEvent, E> {
    /// The machine, as the call has left it.
    pub machine: M,
    /// Why the call has failed.
    pub cause: Cause<V, E>,
}

/// Why a typed call has [`Failed`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause<V: MachineEvent, E> {
    /// No row took the event.
    Rejected(Rejected<StateOf<V>, V>),
    /// The first error of the call.
    Error(E),
}

impl<V: MachineEvent, E: fmt::Debug> fmt::Debug for Cause<V, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rejected(rejected) => f.debug_tuple("Rejected").field(rejected).finish(),
            Self::Error(error) => f.debug_tuple("Error").field(error).finish(),
        }
    }
}

impl<V: MachineEvent, E: fmt::Display> fmt::Display for Cause<V, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rejected(rejected) => rejected.fmt(f),
            Self::Error(error) => error.fmt(f),
        }
    }
}

/// It shows the error's own text, so its source is that error's source.
impl<V: MachineEvent, E: Error> Error for Cause<V, E> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            Self::Rejected(_) => None,
            Self::Error(error) => error.source(),
        }
    }
}

/// Leaves the machine out, so its data need not be `Debug`.
impl<M, V: MachineEvent, E: fmt::Debug> fmt::Debug for Failed<M, V, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Failed").field("cause", &self.cause).finish_non_exhaustive()
    }
}

impl<M, V: MachineEvent, E: fmt::Display> fmt::Display for Failed<M, V, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl<M, V: MachineEvent, E: Error> Error for Failed<M, V, E> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.cause.source()
    }
}
