//! What is known about a machine in the middle of a typed call.

use std::collections::VecDeque;

use crate::analyse::schedule::Signal;
use crate::lower::Done;
use crate::model::{EventId, Row, StateId, Tree};
use crate::ordered::Set;

/// A longer queue is not followed in order.
const QUEUE_FOLLOWED: usize = 64;

/// Its answers are `None` where they depend on what is not known.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct World {
    /// The leaf that would be the outcome now. It and its ancestors are the *path*.
    pub leaf: StateId,
    /// States in the regions beside the path that are known not to be active.
    pub absent: Set<StateId>,
    /// Each signal, and whether it is sure to be there.
    pub queue: VecDeque<(Signal, bool)>,
    /// The events that may be kept, in any number and order.
    pub kept: Set<EventId>,
}

impl World {
    pub fn at(leaf: StateId) -> Self {
        Self { leaf, absent: Set::new(), queue: VecDeque::new(), kept: Set::new() }
    }

    pub fn enqueue(&mut self, signal: Signal, is_sure: bool) {
        if !self.has_lost_track() {
            self.queue.push_back((signal, is_sure));
        }
    }

    pub fn has_lost_track(&self) -> bool {
        self.queue.len() > QUEUE_FOLLOWED
    }

    pub fn is_active(&self, tree: &Tree, state: StateId) -> Option<bool> {
        if tree.contains(state, self.leaf) {
            return Some(true);
        }
        if !tree.are_orthogonal(state, self.leaf) {
            return Some(false);
        }
        let mut answer = Some(true);
        for state in tree.lineage(state).take_while(|&state| !tree.contains(state, self.leaf)) {
            if self.absent.contains(&state) {
                return Some(false);
            }
            let mut siblings = tree[tree.parent(state)].children.iter().filter(|&&sibling| sibling != state);
            if !tree.is_region(state) && !siblings.all(|sibling| self.absent.contains(sibling)) {
                answer = None;
            }
        }
        answer
    }

    pub fn is_excepted(&self, tree: &Tree, row: &Row) -> Option<bool> {
        let mut answer = Some(false);
        for &state in &row.except {
            match self.is_active(tree, state) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => answer = None,
            }
        }
        answer
    }

    pub fn is_done(&self, tree: &Tree, state: StateId) -> Option<bool> {
        Done::of(tree, state).holds(&|state| self.is_active(tree, state))
    }
}
