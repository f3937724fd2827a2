use super::Position;
use crate::{Cause, Failed, MachineEvent, Rejected, StateOf};

/// What one call of a public method has met so far, in a table with errors, `transition` hooks or `defer`.
pub struct Call<E, W = ()> {
    first_error: Option<E>,
    errors: u32,
    changed: Position,
    /// How many of the oldest kept events are not offered, since a typed signature does not allow for them.
    pub withheld: usize,
    pub witness: W,
}

/// Sees every error of a call, where the caller gets only the first.
pub trait Witness<E> {
    const NEW: Self;
    fn sees(&self, error: &E);
}

impl<E> Witness<E> for () {
    const NEW: Self = ();

    #[inline]
    fn sees(&self, _: &E) {}
}

impl<E, W: Witness<E>> Call<E, W> {
    #[inline]
    pub const fn start() -> Self {
        Self { first_error: None, errors: 0, changed: Position::Nowhere, withheld: 0, witness: W::NEW }
    }

    #[inline]
    pub fn fail(&mut self, error: E) {
        self.witness.sees(&error);
        self.errors = self.errors.wrapping_add(1);
        self.first_error.get_or_insert(error);
    }

    /// The value, or `None` once the error is noted.
    #[inline]
    pub fn ok<T>(&mut self, result: Result<T, E>) -> Option<T> {
        result.map_err(|error| self.fail(error)).ok()
    }

    /// Notes the errors of a part's acts.
    #[inline]
    pub fn take_in<P>(&mut self, of_part: Call<P>, convert: impl FnOnce(P) -> E) {
        if let Some(error) = of_part.first_error {
            self.fail(convert(error));
        }
    }

    /// A count to compare with a later one.
    #[inline]
    pub const fn errors(&self) -> u32 {
        self.errors
    }

    #[inline]
    pub const fn has_failed(&self) -> bool {
        self.first_error.is_some()
    }

    /// What the method returns.
    #[inline]
    pub fn result<T>(&mut self, value: T) -> Result<T, E> {
        self.first_error.take().map_or(Ok(value), Err)
    }

    #[inline]
    pub const fn changes(&mut self, position: Position) {
        self.changed = position;
    }

    /// Where the latest move has replaced states. Asking again gives nowhere.
    #[inline]
    pub const fn take_change(&mut self) -> Position {
        core::mem::replace(&mut self.changed, Position::Nowhere)
    }
}

/// What a typed call gives, from what `try_handle` has given.
#[inline]
pub fn or_failed<M, V: MachineEvent, E>(
    machine: M,
    verdict: Result<Result<(), Rejected<StateOf<V>, V>>, E>,
) -> Result<M, Failed<M, V, E>> {
    match verdict {
        Ok(Ok(())) => Ok(machine),
        Ok(Err(rejected)) => Err(Failed { machine, cause: Cause::Rejected(rejected) }),
        Err(error) => Err(Failed { machine, cause: Cause::Error(error) }),
    }
}
