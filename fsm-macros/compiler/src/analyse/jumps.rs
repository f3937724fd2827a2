//! What keeps `force`, `new_in` and `back` from entering a state.

use super::plan::Plan;
use crate::lower::{Course, Route};
use crate::model::StateId;
use crate::syntax::Datum;

pub enum Obstacle<'a> {
    NoDefault(StateId, &'a Datum),
    /// Nothing would be beneath the state to `pop` back to.
    OnlyPushed(StateId),
}

/// The outermost obstacle on `course`. `back` does not mind stacks, since the machine has been there.
pub fn obstacle<'a>(plan: &Plan<'a>, course: &Course, route: &Route, minds_stacks: bool) -> Option<Obstacle<'a>> {
    let tree = plan.tree;
    route.entered(tree, course.entered()?).into_iter().find_map(|state| {
        let stack = plan.stacks.get(&tree.parent(state)).filter(|_| minds_stacks);
        let only_pushed = stack.filter(|stack| stack.only_pushed.contains(&state)).map(|_| Obstacle::OnlyPushed(state));
        tree[state].datum_without_default().map(|datum| Obstacle::NoDefault(state, datum)).or(only_pushed)
    })
}
