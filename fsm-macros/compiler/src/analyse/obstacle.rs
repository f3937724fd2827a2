//! What keeps `force`, `new_in` and `back` from entering a state.

use crate::model::{StateId, Tree};
use crate::ordered::Set;
use crate::syntax::Datum;

pub enum Obstacle<'a> {
    NoDefault(StateId, &'a Datum),
    /// Nothing would be beneath the state to `pop` back to.
    OnlyPushed(StateId),
}

impl<'a> Obstacle<'a> {
    /// `only_pushed` is that of the parent's stack. `back` leaves it out, since the machine has been there.
    pub fn at(tree: &'a Tree, state: StateId, only_pushed: Option<&Set<StateId>>) -> Option<Self> {
        let no_default = tree[state].datum_without_default().map(|datum| Self::NoDefault(state, datum));
        no_default.or(only_pushed.filter(|states| states.contains(&state)).map(|_| Self::OnlyPushed(state)))
    }
}
