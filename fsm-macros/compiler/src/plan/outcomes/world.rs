//! What is known about a machine in the middle of a typed call.

use std::collections::VecDeque;

use super::Call;
use crate::model::{Row, StateId};
use crate::ordered::Set;
use crate::plan::raises::Signal;

/// A longer queue is not followed in order.
const QUEUE_FOLLOWED: usize = 64;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct World {
    /// The leaf that would be the outcome now. It and its ancestors are the *path*.
    pub leaf: StateId,
    /// States in the regions beside the path that are known not to be active.
    pub absent: Set<StateId>,
    /// Each signal, and whether it is sure to be there.
    pub queue: VecDeque<(Signal, bool)>,
}

impl World {
    pub fn at(leaf: StateId) -> Self {
        Self { leaf, absent: Set::new(), queue: VecDeque::new() }
    }

    pub fn enqueue(&mut self, signal: Signal, is_sure: bool) {
        if !self.has_lost_track() {
            self.queue.push_back((signal, is_sure));
        }
    }

    pub fn has_lost_track(&self) -> bool {
        self.queue.len() > QUEUE_FOLLOWED
    }
}

/// Answers are `None` where they depend on what is not known.
impl Call<'_> {
    pub fn is_active(&self, world: &World, state: StateId) -> Option<bool> {
        let tree = self.plan.tree;
        if tree.contains(state, world.leaf) {
            return Some(true);
        }
        if !tree.are_orthogonal(state, world.leaf) {
            return Some(false);
        }
        let mut answer = Some(true);
        for state in tree.lineage(state).take_while(|&state| !tree.contains(state, world.leaf)) {
            self.plan.budget.spend(1);
            if world.absent.contains(&state) {
                return Some(false);
            }
            let mut siblings = tree[tree.parent(state)].children.iter().filter(|&&sibling| sibling != state);
            if !tree.is_region(state) && !siblings.all(|sibling| world.absent.contains(sibling)) {
                answer = None;
            }
        }
        answer
    }

    pub fn is_excepted(&self, world: &World, row: &Row) -> Option<bool> {
        self.plan.budget.spend(row.except.len());
        any(row.except.iter().map(|&state| self.is_active(world, state)))
    }

    pub fn is_done(&self, world: &World, state: StateId) -> Option<bool> {
        let tree = self.plan.tree;
        self.plan.budget.spend(tree[state].children.len());
        let children = tree[state].children.iter().copied();
        if tree[state].is_parallel {
            let unfinished = children.map(|region| {
                if tree[region].is_final { self.is_active(world, region) } else { self.is_done(world, region) }
            });
            any(unfinished.map(|done| done.map(|done| !done))).map(|unfinished| !unfinished)
        } else {
            any(children.filter(|&child| tree[child].is_final).map(|child| self.is_active(world, child)))
        }
    }
}

fn any(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for answer in answers {
        match answer {
            Some(true) => return answer,
            Some(false) => {}
            None => result = None,
        }
    }
    result
}
