//! The state tree. A flat table is a tree of depth one.

use std::ops::{Index, Range};

use proc_macro2::{Ident, Span};

use crate::lean::Lean;
use crate::ordered::Set;
use crate::spelling;
use crate::syntax::{Attributes, Datum};

/// States are numbered in declared order, so a subtree is a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub usize);

/// The machine itself: the parent of the top-level states, and what `*` means.
pub const ROOT: StateId = StateId(0);

pub struct State {
    pub ident: Ident,
    pub name: String,
    pub attributes: Attributes,
    pub is_final: bool,
    pub is_parallel: bool,
    pub data: Vec<Datum>,
    pub parent: Option<StateId>,
    pub children: Vec<StateId>,
    pub depth: usize,
    /// The first state after this one's subtree.
    pub end: StateId,
    /// Indices into `Tree::leaves`.
    pub leaves: Range<usize>,
}

impl State {
    pub fn root() -> Self {
        Self {
            ident: Ident::new("_", Span::call_site()),
            name: "*".to_owned(),
            attributes: Attributes::default(),
            is_final: false,
            is_parallel: false,
            data: Vec::new(),
            parent: None,
            children: Vec::new(),
            depth: 0,
            end: ROOT,
            leaves: 0..0,
        }
    }

    pub fn datum_without_default(&self) -> Option<&Datum> {
        self.data.iter().find(|datum| datum.default.is_none())
    }

    pub fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }
}

pub struct Tree {
    pub states: Vec<State>,
    pub leaves: Vec<StateId>,
    pub has_regions: bool,
    /// Whether it is that of a part, whose top level may lie inside a state of its host.
    pub is_open: bool,
}

impl Index<StateId> for Tree {
    type Output = State;

    fn index(&self, id: StateId) -> &State {
        &self.states[id.0]
    }
}

impl Tree {
    /// The declared states, without the root.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        (1..self.states.len()).map(StateId)
    }

    pub fn subtree(&self, state: StateId) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        (state.0..self[state].end.0).map(StateId)
    }

    pub fn span(&self, state: StateId) -> Range<StateId> {
        state..self[state].end
    }

    pub fn leaves_of(&self, state: StateId) -> &[StateId] {
        &self.leaves[self[state].leaves.clone()]
    }

    /// Without the leaf that stands for a part's host, which is the last.
    pub fn own_leaves(&self) -> &[StateId] {
        &self.leaves[..self.leaves.len() - usize::from(self.is_open)]
    }

    pub fn parent(&self, state: StateId) -> StateId {
        self[state].parent.unwrap_or(ROOT)
    }

    /// Whether `inner` is `outer` or lies within it.
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        outer.0 <= inner.0 && inner.0 < self.states[outer.0].end.0
    }

    pub fn encloses(&self, outer: StateId, inner: StateId) -> bool {
        outer != inner && self.contains(outer, inner)
    }

    /// `state`, then its ancestors up to the root.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| self[state].parent)
    }

    /// The states below `outer` on the way to `inner`, outermost first.
    pub fn path(&self, outer: StateId, inner: StateId) -> Vec<StateId> {
        let mut path: Vec<StateId> = self.lineage(inner).take_while(|&state| state != outer).gather();
        path.reverse();
        path
    }

    /// The child of `outer` that contains `inner`.
    pub fn child_towards(&self, outer: StateId, inner: StateId) -> Option<StateId> {
        self.lineage(inner).find(|&state| self[state].parent == Some(outer))
    }

    pub fn common_ancestor(&self, mut a: StateId, b: StateId) -> StateId {
        while !self.contains(a, b) {
            a = self.parent(a);
        }
        a
    }

    /// Whether two states lie in different regions of one parallel state.
    pub fn are_orthogonal(&self, a: StateId, b: StateId) -> bool {
        self.has_regions && {
            let common = self.common_ancestor(a, b);
            common != a && common != b && self[common].is_parallel
        }
    }

    pub fn can_be_active_together(&self, a: StateId, b: StateId) -> bool {
        self.contains(a, b) || self.contains(b, a) || self.are_orthogonal(a, b)
    }

    /// Whether `state` can be active while none of `except` is, judging by its subtree.
    pub fn can_avoid(&self, state: StateId, except: &Set<StateId>) -> bool {
        let mut children = self[state].children.iter();
        match except.range(self.span(state)).next() {
            None => true,
            Some(&first) if first == state => false,
            Some(_) if self[state].is_parallel => children.all(|&region| self.can_avoid(region, except)),
            Some(_) => children.any(|&child| self.can_avoid(child, except)),
        }
    }

    /// Splits states in declared order into runs, each of an outermost state and those inside it.
    pub fn split<'s>(&self, mut states: &'s [StateId]) -> impl Iterator<Item = &'s [StateId]> {
        std::iter::from_fn(move || {
            let end = self[*states.first()?].end;
            states.split_off(..states.partition_point(|&state| state < end))
        })
    }

    /// The datum that `name` means in a row from `source`, and the state that has it.
    pub fn datum_in_scope(&self, source: StateId, name: &str) -> Option<(StateId, &Datum)> {
        let own = |state: StateId| self[state].data.iter().find(|datum| spelling::text(&datum.name) == name);
        self.lineage(source).find_map(|state| Some((state, own(state)?)))
    }

    pub fn has_data(&self) -> bool {
        self.states.iter().any(|state| !state.data.is_empty())
    }

    pub fn is_region(&self, state: StateId) -> bool {
        self[self.parent(state)].is_parallel
    }

    /// Whether it is entered whenever its parent is entered with no target inside.
    pub fn is_initial(&self, state: StateId) -> bool {
        self.is_region(state) || self[self.parent(state)].children.first() == Some(&state)
    }

    pub fn finishes_machine(&self, state: StateId) -> bool {
        self[state].is_final && self[state].depth == 1 && !self.is_open
    }
}
