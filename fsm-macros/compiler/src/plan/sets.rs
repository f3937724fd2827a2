//! The states that a move can enter or leave.
//!
//! A set is a list in declared order that holds each state's parent too, up to the set's roots.
//! Siblings in it are alternatives, unless they are regions.

use std::cmp::Reverse;

use super::{Member, Plan};
use crate::model::{Destination, ROOT, StateId};
use crate::ordered::{Set, sort_by_key};
use crate::syntax::Recall;

/// Where an entry is headed: the states that it names, and how each treats its children.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route(pub Vec<(StateId, Option<Recall>)>);

impl Route {
    pub fn to(state: StateId) -> Self {
        Self(vec![(state, None)])
    }

    pub fn of(destination: &Destination) -> Self {
        Self(destination.all().into_iter().map(|named| (named.state.id, named.recall)).collect())
    }

    pub fn recall_at(&self, state: StateId) -> Option<Recall> {
        self.0.iter().find(|(named, _)| *named == state).and_then(|&(_, recall)| recall)
    }

    /// The route that is taken when there is no history.
    pub fn without_history(&self) -> Self {
        Self(self.0.iter().map(|&(state, _)| (state, None)).collect())
    }
}

impl Plan<'_> {
    /// The states that can be entered, from `outermost` down.
    pub fn entered(&self, outermost: StateId, route: &Route) -> Vec<StateId> {
        let mut set = Vec::new();
        self.enter_along(outermost, route, &mut set);
        self.budget.spend(set.len() * route.0.len().max(1));
        set
    }

    fn enter_along(&self, state: StateId, route: &Route, set: &mut Vec<StateId>) {
        let tree = self.tree;
        match route.recall_at(state) {
            Some(recall) => self.enter_recalled(state, recall, false, set),
            None if tree[state].is_parallel => {
                set.push(state);
                tree[state].children.iter().for_each(|&region| self.enter_along(region, route, set));
            }
            None => {
                set.push(state);
                let named = route.0.iter().find(|(named, _)| tree.encloses(state, *named));
                let child = named.and_then(|&(named, _)| tree.child_towards(state, named));
                if let Some(child) = child.or(tree[state].children.first().copied()) {
                    self.enter_along(child, route, set);
                }
            }
        }
    }

    fn enter_recalled(&self, state: StateId, recall: Recall, may_be_done: bool, set: &mut Vec<StateId>) {
        let tree = self.tree;
        set.push(state);
        for &child in &tree[state].children {
            let can_be_recorded = self.stacks.get(&state).is_none_or(|stack| stack.bottom.contains(&child));
            if tree.is_initial(child) || can_be_recorded && (may_be_done || !tree[child].is_final) {
                match recall {
                    Recall::Deep => self.enter_recalled(child, recall, true, set),
                    Recall::Shallow => self.enter_along(child, &Route::default(), set),
                }
            }
        }
    }

    /// Whether `state` can be active while none of `except` is, judging by its subtree.
    pub fn can_avoid(&self, state: StateId, except: &Set<StateId>) -> bool {
        self.budget.spend(1);
        let mut children = self.tree[state].children.iter();
        match except.range(self.tree.span(state)).next() {
            None => true,
            Some(&first) if first == state => false,
            Some(_) if self.tree[state].is_parallel => children.all(|&region| self.can_avoid(region, except)),
            Some(_) => children.any(|&child| self.can_avoid(child, except)),
        }
    }

    /// The children of `parent` that can be active when `member` fires.
    pub fn active_children(&self, member: &Member, parent: StateId) -> Vec<StateId> {
        let tree = self.tree;
        match tree.child_towards(parent, member.source) {
            Some(child) if !tree[parent].is_parallel => vec![child],
            _ => {
                let except = &self.row_of(member).except;
                tree[parent]
                    .children
                    .iter()
                    .copied()
                    .filter(|&child| !tree.finishes_machine(child) && self.can_avoid(child, except))
                    .collect()
            }
        }
    }

    /// The states in and under `roots` that can be active when `member` fires.
    pub fn active_under(&self, member: &Member, roots: &[StateId]) -> Vec<StateId> {
        let mut set = Vec::new();
        let mut pending: Vec<StateId> = roots.iter().rev().copied().collect();
        while let Some(state) = pending.pop() {
            self.budget.spend(4);
            set.push(state);
            if !self.tree[state].is_leaf() {
                pending.extend(self.active_children(member, state).into_iter().rev());
            }
        }
        set
    }

    /// The states that can stand in the way when `outermost` is entered on the way to `target`.
    pub fn displaced(&self, member: &Member, outermost: StateId, target: StateId) -> Vec<StateId> {
        if self.tree.is_region(outermost) {
            return vec![outermost];
        }
        let mut children = self.active_children(member, self.tree.parent(outermost));
        children.retain(|&child| child != outermost || outermost == target);
        children
    }

    /// Whether `state` is done for some choice of the states for which `can_be_active` holds.
    pub fn can_be_done(&self, state: StateId, can_be_active: &dyn Fn(StateId) -> bool) -> bool {
        let tree = self.tree;
        self.budget.spend(tree[state].children.len());
        let mut children = tree[state].children.iter();
        if tree[state].is_parallel {
            children.all(|&region| tree[region].is_final || self.can_be_done(region, can_be_active))
        } else {
            children.any(|&child| tree[child].is_final && can_be_active(child))
        }
    }

    /// The states with `done` rows that may be done once `set` is entered or resumed along
    /// `route`, children before parents. `set` has one root.
    pub fn newly_done(&self, set: &[StateId], route: &Route) -> Vec<StateId> {
        let tree = self.tree;
        let Some(&root) = set.first().filter(|_| !self.on_done.is_empty()) else { return Vec::new() };
        let in_set = |state: StateId| !tree.contains(root, state) || set.binary_search(&state).is_ok();
        let may_be_done = |state: StateId| {
            // History that would make its state done is not used.
            let by_default = || {
                let set = self.entered(state, &Route::default());
                self.can_be_done(state, &|state| set.contains(&state))
            };
            self.can_be_done(state, &in_set) && (route.recall_at(state).is_none() || by_default())
        };
        let mut done: Vec<StateId> =
            set.iter().copied().filter(|state| self.on_done.contains_key(state) && may_be_done(*state)).collect();
        sort_by_key(&mut done, |&state| (tree[state].end, Reverse(state)));

        if tree[root].is_final || tree.is_region(root) && may_be_done(root) {
            let mut state = tree.parent(root);
            while state != ROOT {
                done.extend(self.on_done.contains_key(&state).then_some(state));
                state = if tree.is_region(state) { tree.parent(state) } else { ROOT };
            }
        }
        done
    }

    /// Splits a set into those of its roots.
    pub fn split<'s>(&self, mut set: &'s [StateId]) -> impl Iterator<Item = &'s [StateId]> {
        std::iter::from_fn(move || {
            let end = self.tree[*set.first()?].end;
            set.split_off(..set.partition_point(|&state| state < end))
        })
    }
}
