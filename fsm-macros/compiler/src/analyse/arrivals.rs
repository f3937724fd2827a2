//! The states that can become active, or done, when a move arrives.

use super::schedule::{Schedule, in_turn};
use super::stacks::Stack;
use crate::lean::Lean;
use crate::lower::{Route, can_be_done};
use crate::model::{ROOT, StateId, Tree};
use crate::ordered::Map;
use crate::syntax::Recall;

/// The set of the states that can be entered from `outermost` down, whatever the history is.
pub fn may_enter(tree: &Tree, stacks: &Map<StateId, Stack>, outermost: StateId, route: &Route) -> Vec<StateId> {
    let mut entry = Entry { tree, stacks, set: Vec::new() };
    entry.along(outermost, route);
    entry.set
}

struct Entry<'a> {
    tree: &'a Tree,
    stacks: &'a Map<StateId, Stack>,
    set: Vec<StateId>,
}

impl Entry<'_> {
    fn along(&mut self, state: StateId, route: &Route) {
        if let Some(recall) = route.recall_at(state) {
            return self.recalled(state, recall, false);
        }
        self.set.push(state);
        for &child in route.children_entered(self.tree, state) {
            self.along(child, route);
        }
    }

    fn recalled(&mut self, state: StateId, recall: Recall, may_be_done: bool) {
        let tree = self.tree;
        self.set.push(state);
        for &child in &tree[state].children {
            let can_be_recorded = self.stacks.get(&state).is_none_or(|stack| stack.bottom.contains(&child));
            if tree.is_initial(child) || can_be_recorded && (may_be_done || !tree[child].is_final) {
                match recall {
                    Recall::Deep => self.recalled(child, recall, true),
                    Recall::Shallow => self.along(child, &Route::default()),
                }
            }
        }
    }
}

/// The states with `done` rows that may be done once `set`, which has one root, is active. They come in turn.
pub fn newly_done(tree: &Tree, schedule: &Schedule, set: &[StateId], route: &Route) -> Vec<StateId> {
    let on_done = &schedule.on_done;
    let Some(&root) = set.first().filter(|_| !on_done.is_empty()) else { return Vec::new() };
    let may_be_done = |state: StateId| {
        // `Step::ResetIfDone` leaves a recalled state done only if its initial states are.
        let initial = route.recall_at(state).map(|_| Route::default().entered(tree, state));
        let set = initial.as_deref().unwrap_or(set);
        can_be_done(tree, state, &|inner| set.binary_search(&inner).is_ok())
    };
    let mut done =
        in_turn(tree, set.iter().copied().filter(|it| on_done.contains_key(it) && may_be_done(*it)).gather());
    if tree[root].is_final || tree.is_region(root) && may_be_done(root) {
        let mut state = tree.parent(root);
        while state != ROOT {
            done.extend(on_done.contains_key(&state).then_some(state));
            state = if tree.is_region(state) { tree.parent(state) } else { ROOT };
        }
    }
    done
}
