//! What firing a row does to a world.
//!
//! `is_sure` is false for a row in a region beside the path that may or may not fire. Its effects
//! are merged into the world instead of forking it, which avoids the product of regions.

use super::Call;
use super::world::World;
use crate::model::{Effect, ROOT, StateId};
use crate::plan::raises::Signal;
use crate::plan::{Member, Move, Route};
use crate::syntax::Hook;

/// One way in which a member can fire.
pub struct Way<'a> {
    pub member: &'a Member,
    pub arm: usize,
    /// For a `pop`, the parent whose stack is used.
    pub stack: Option<StateId>,
}

impl Call<'_> {
    pub fn fire(&self, world: &World, way: &Way, is_sure: bool) -> Vec<World> {
        let (plan, tree) = (self.plan, self.plan.tree);
        let row = plan.row_of(way.member);
        let route = row.target.jumps()[way.arm].destination().map(Route::of).unwrap_or_default();
        let act = |world: &mut World| {
            let effects = row.target.arms().get(way.arm).map(|arm| &arm.effect).into_iter().chain([&row.effect]);
            effects.for_each(|effect| raise(world, effect, is_sure));
        };
        // Each choice: the states of which one is left, its hook, and the states that follow.
        let mut choices: Vec<(Vec<StateId>, Hook, Vec<StateId>)> = Vec::new();
        let active_children = |parent: StateId| match tree.child_towards(parent, world.leaf) {
            Some(child) => vec![child],
            None => plan
                .active_children(way.member, parent)
                .into_iter()
                .filter(|&child| self.is_active(world, child) != Some(false))
                .collect(),
        };
        match &way.member.moves[way.arm] {
            Move::Stay => {
                let mut world = world.clone();
                act(&mut world);
                return vec![world];
            }
            Move::Go { outermost } => {
                for (index, &entered) in outermost.iter().enumerate() {
                    let (is_active, is_last) = (self.is_active(world, entered), index + 1 == outermost.len());
                    if is_last || is_active != Some(true) {
                        let left =
                            if tree.is_region(entered) { vec![entered] } else { active_children(tree.parent(entered)) };
                        choices.push((left, Hook::Exit, plan.entered(entered, &route)));
                    }
                    if is_active == Some(false) {
                        break;
                    }
                }
            }
            &Move::Push { child, restarts } => {
                let (restarted, saved): (Vec<_>, Vec<_>) =
                    active_children(tree.parent(child)).into_iter().partition(|&active| restarts && active == child);
                let leaving =
                    [(restarted, Hook::Exit), (saved, Hook::Suspend)].into_iter().filter(|(left, _)| !left.is_empty());
                choices.extend(leaving.map(|(left, hook)| (left, hook, plan.entered(child, &route))));
            }
            Move::Pop { .. } => {
                for child in way.stack.map(active_children).unwrap_or_default() {
                    choices.extend(
                        plan.split(&plan.beneath(child)).map(|saved| (vec![child], Hook::Exit, saved.to_vec())),
                    );
                }
            }
        }

        let movement = &way.member.moves[way.arm];
        let arrival = if matches!(movement, Move::Pop { .. }) { Hook::Resume } else { Hook::Enter };
        let mut worlds = if is_sure { Vec::new() } else { vec![world.clone()] };
        for (left, hook, set) in choices {
            plan.budget.spend(8 + world.absent.len());
            let mut next = if is_sure { world.clone() } else { worlds.pop().unwrap_or_else(|| world.clone()) };
            left.iter().for_each(|&state| self.leave(&mut next, world, state, hook, is_sure && left.len() == 1));
            if matches!(movement, Move::Go { .. }) && left.iter().any(|&state| plan.may_discard(state, set[0])) {
                self.discard(&mut next, tree.parent(set[0]));
            }
            act(&mut next);
            worlds.extend(self.arrive(next, &set, arrival, &route, is_sure));
        }
        worlds
    }

    /// Queues what the hooks of `state` raise. `seen` is the world that their `except` sees.
    fn run_hooks(&self, world: &mut World, seen: Option<&World>, state: StateId, hook: Hook, is_sure: bool) {
        for row in self.plan.hooks_of(hook, state).iter().map(|&id| self.plan.row_of(self.plan.member(id))) {
            let is_excepted =
                if row.except.is_empty() { Some(false) } else { seen.and_then(|seen| self.is_excepted(seen, row)) };
            if is_excepted != Some(true) {
                raise(world, &row.effect, is_sure && is_excepted.is_some() && row.guard.is_none());
            }
        }
    }

    fn leave(&self, world: &mut World, before: &World, state: StateId, hook: Hook, is_sure: bool) {
        let tree = self.plan.tree;
        if !self.index.raises_on_leaving[state.0] {
            return;
        }
        self.plan.budget.spend(tree[state].children.len());
        for &child in tree[state].children.iter().rev() {
            let is_active = self.is_active(before, child);
            if is_active != Some(false) {
                self.leave(world, before, child, hook, is_sure && (tree[state].is_parallel || is_active.is_some()));
            }
        }
        if hook == Hook::Exit {
            self.discard(world, state);
        }
        self.run_hooks(world, Some(before), state, hook, is_sure);
    }

    /// Any of the states that `parent` can save may be in each place of its stack.
    fn discard(&self, world: &mut World, parent: StateId) {
        let Some(stack) = self.plan.stacks.get(&parent).filter(|_| self.index.raises_on_leaving[parent.0]) else {
            return;
        };
        for _ in 0..stack.room {
            let before = world.queue.len();
            self.plan.budget.spend(stack.savable.len());
            for &state in stack.savable.iter().rev() {
                self.discard(world, state);
                self.run_hooks(world, None, state, Hook::Exit, false);
            }
            if world.queue.len() == before {
                return;
            }
        }
    }

    /// Enters or resumes `set`, which has one root. Forks where the outcome's leaf can differ.
    pub fn arrive(&self, mut world: World, set: &[StateId], hook: Hook, route: &Route, is_sure: bool) -> Vec<World> {
        let (plan, tree, root) = (self.plan, self.plan.tree, set[0]);
        let place = if root == ROOT { ROOT } else { plan.place_of(root) };
        let is_on_path = tree.contains(place, world.leaf);
        if !is_sure {
            for state in set {
                world.absent.remove(state);
            }
        } else if tree.has_regions {
            world.absent = world.absent.iter().copied().filter(|&state| !tree.encloses(place, state)).collect();
        }
        let leaves = if is_on_path { self.followed_leaves(set) } else { vec![world.leaf] };
        let done = plan.newly_done(set, route);
        let worlds = leaves.into_iter().map(|leaf| {
            let mut world = World { leaf, ..world.clone() };
            if is_sure && tree.has_regions {
                let parents = set.iter().copied().chain([place]).filter(|&parent| !tree.contains(parent, leaf));
                let others = parents.flat_map(|parent| &tree[parent].children).inspect(|_| plan.budget.spend(4));
                world.absent.extend(others.copied().filter(|child| set.binary_search(child).is_err()));
            }
            if self.index.raising_hooks.contains(&hook) {
                plan.budget.spend(set.len());
                let after = World { queue: Default::default(), ..world.clone() };
                for &state in set {
                    let is_active = self.is_active(&after, state);
                    if is_active != Some(false) {
                        self.run_hooks(&mut world, Some(&after), state, hook, is_sure && is_active.is_some());
                    }
                }
            }
            for &state in &done {
                let is_done = self.is_done(&world, state);
                if is_done != Some(false) {
                    world.enqueue(Signal::Done(state), is_sure && is_done.is_some());
                }
            }
            world
        });
        worlds.collect()
    }

    /// The leaves of `set` that can be the outcome: in a parallel state, those of the region
    /// around the wrapper's leaf, else those of the first region.
    fn followed_leaves(&self, set: &[StateId]) -> Vec<StateId> {
        let tree = self.plan.tree;
        let (state, inside) = (set[0], &set[1..]);
        if tree[state].is_leaf() {
            return vec![state];
        }
        let followed =
            tree[state].is_parallel.then(|| tree.child_towards(state, self.home).unwrap_or(tree[state].children[0]));
        let parts = self.plan.split(inside).filter(|part| followed.is_none_or(|region| part[0] == region));
        parts.flat_map(|part| self.followed_leaves(part)).collect()
    }
}

fn raise(world: &mut World, effect: &Effect, is_sure: bool) {
    effect.raises.iter().for_each(|raise| world.enqueue(Signal::Event(raise.event.id), is_sure));
}
