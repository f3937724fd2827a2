//! Whether `force`, `new_in` and `back` can take a course.

pub use super::obstacle::Obstacle;
use super::plan::Plan;
use crate::lower::{Course, Route};

/// The outermost obstacle on `course`.
pub fn obstacle<'a>(plan: &Plan<'a>, course: &Course, route: &Route, minds_stacks: bool) -> Option<Obstacle<'a>> {
    let tree = plan.tree;
    route.entered(tree, course.entered()?).into_iter().find_map(|state| {
        let stack = plan.stacks.get(&tree.parent(state)).filter(|_| minds_stacks);
        Obstacle::at(tree, state, stack.map(|stack| &stack.only_pushed))
    })
}
