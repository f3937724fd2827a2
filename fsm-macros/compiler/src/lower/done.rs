//! When a state is done.

use crate::lean::Lean;
use crate::model::{StateId, Tree};

/// A condition on the active states. Generated code tests it, and the analyses evaluate it.
#[derive(Debug, PartialEq, Eq)]
pub enum Done {
    /// One of these leaves is active.
    Any(Vec<StateId>),
    All(Vec<Done>),
}

impl Done {
    /// For the root, this is when the machine has finished. A leaf is done whenever it is active.
    pub fn of(tree: &Tree, state: StateId) -> Self {
        if tree[state].is_leaf() { Self::Any(vec![state]) } else { Self::by_finals(tree, state) }
    }

    /// Only final states make a parent done.
    fn by_finals(tree: &Tree, state: StateId) -> Self {
        let children = tree[state].children.iter().copied();
        if tree[state].is_parallel {
            let of_region =
                |region| if tree[region].is_final { Self::Any(vec![region]) } else { Self::by_finals(tree, region) };
            Self::All(children.map(of_region).gather())
        } else {
            Self::Any(children.filter(|&child| tree[child].is_final).gather())
        }
    }

    /// `None` where the answer depends on a state that `is_active` does not know about.
    pub fn holds(&self, is_active: &dyn Fn(StateId) -> Option<bool>) -> Option<bool> {
        let (answers, decisive): (Vec<Option<bool>>, bool) = match self {
            Self::Any(finals) => (finals.iter().map(|&state| is_active(state)).gather(), true),
            Self::All(regions) => (regions.iter().map(|region| region.holds(is_active)).gather(), false),
        };
        if answers.contains(&Some(decisive)) { Some(decisive) } else { (!answers.contains(&None)).then_some(!decisive) }
    }
}

/// Whether `state` is done for some choice among the states that `can_be_active`.
pub fn can_be_done(tree: &Tree, state: StateId, can_be_active: &dyn Fn(StateId) -> bool) -> bool {
    Done::of(tree, state).holds(&|state| (!can_be_active(state)).then_some(false)) != Some(false)
}
