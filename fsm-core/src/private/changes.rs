//! What generated code makes a [`Transition`] from. States go by their numbers, where 0 is the machine itself.

use crate::table::StateInfo;
use crate::{StateMachine, Transition};

/// Where a move has replaced states.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Nowhere,
    /// A region, and all inside it.
    Own(u16),
    ChildOf(u16),
}

impl Position {
    pub(crate) const fn scope(self) -> u16 {
        match self {
            Self::Nowhere => 0,
            Self::Own(state) | Self::ChildOf(state) => state,
        }
    }

    pub(crate) fn holds(self, state: StateInfo) -> bool {
        let is_scope = |state: StateInfo| state.index() + 1 == usize::from(self.scope());
        let is_within = |inner| core::iter::successors(inner, |state: &StateInfo| state.parent()).any(is_scope);
        match self {
            Self::Nowhere => false,
            Self::ChildOf(0) => true,
            Self::Own(_) => is_within(Some(state)),
            Self::ChildOf(_) => is_within(state.parent()),
        }
    }
}

/// A row that has fired, from `source`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Occasion {
    pub row: u16,
    pub source: u16,
    pub event: Option<u16>,
}

#[inline]
pub const fn transition<M: StateMachine>(
    before: Option<M::__Active>,
    after: M::__Active,
    changed: Position,
    occasion: Option<Occasion>,
) -> Transition<M> {
    Transition { before, after, changed, occasion }
}
