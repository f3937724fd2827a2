//! Which states are entered on the way to a target.

use crate::lean::Lean;
use crate::model::{Destination, StateId, Tree};
use crate::syntax::Recall;

/// Where an entry is headed: the states that it names, and how each treats its children.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route(pub Vec<(StateId, Option<Recall>)>);

impl Route {
    pub fn to(state: StateId) -> Self {
        Self(vec![(state, None)])
    }

    pub fn of(destination: &Destination) -> Self {
        Self(destination.all().into_iter().map(|named| (named.state.id, named.recall)).gather())
    }

    pub fn recall_at(&self, state: StateId) -> Option<Recall> {
        self.0.iter().find(|(named, _)| *named == state).and_then(|&(_, recall)| recall)
    }

    /// The states that are entered from `outermost` down when there is no history, in declared order.
    pub fn entered(&self, tree: &Tree, outermost: StateId) -> Vec<StateId> {
        let mut states = Vec::new();
        self.descend(tree, outermost, &mut states);
        states
    }

    fn descend(&self, tree: &Tree, state: StateId, states: &mut Vec<StateId>) {
        states.push(state);
        for &child in self.children_entered(tree, state) {
            self.descend(tree, child, states);
        }
    }

    /// All regions; or the child on the way to a named state; or the initial one.
    pub fn children_entered<'t>(&self, tree: &'t Tree, parent: StateId) -> &'t [StateId] {
        let children = &tree[parent].children[..];
        if tree[parent].is_parallel || children.is_empty() {
            return children;
        }
        let named = self.0.iter().find(|(named, _)| tree.encloses(parent, *named));
        let index = named.map_or(0, |&(named, _)| children.partition_point(|&child| child <= named) - 1);
        &children[index..=index]
    }
}
