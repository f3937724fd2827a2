//! Where each typed call can end, read from the table alone.
//!
//! The table is run on a `World`, in which one leaf is known and the other regions are known only
//! roughly. Every guard, refutable pattern and stack check goes both ways.

mod apart;
mod moves;
mod search;
mod world;

use apart::Apart;
use world::World;

use super::raises::{Raises, Signal};
use super::{MemberId, Plan, Route};
use crate::limits;
use crate::model::{EventId, ROOT, StateId};
use crate::ordered::{Map, Set};
use crate::syntax::Hook;

/// Past this many worlds for one call, the order of raised events is no longer followed.
const WORLDS_PER_CALL: usize = 5_000;

#[derive(Default)]
pub struct Outcome {
    pub leaves: Vec<StateId>,
    pub may_reject: bool,
}

#[derive(Default)]
pub struct Outcomes {
    pub of_new: Outcome,
    /// For each leaf, the events that have a row from there.
    pub of_leaf: Map<StateId, Vec<(EventId, Outcome)>>,
    /// The analysis stopped at the limit on typed items.
    pub is_too_large: bool,
}

/// What is the same for every call.
struct Index {
    by_source: Vec<Map<Signal, Vec<MemberId>>>,
    /// By state: whether leaving or saving it can raise an event.
    raises_on_leaving: Vec<bool>,
    raising_hooks: Set<Hook>,
}

/// One typed call, on the wrapper of `home`.
struct Call<'a> {
    plan: &'a Plan<'a>,
    index: &'a Index,
    home: StateId,
}

pub fn analyse<'a>(plan: &'a Plan<'a>, raises: &Raises) -> Outcomes {
    let (tree, index) = (plan.tree, &Index::new(plan));
    let mut outcomes = Outcomes::default();

    let call = Call { plan, index, home: ROOT };
    let route = Route::default();
    let start = plan.entered(ROOT, &route);
    let worlds = call.arrive(World::at(ROOT), &start, Hook::Enter, &route, true);
    outcomes.of_new.leaves = call.settle(worlds, raises.links.keys().copied(), raises);

    let (mut items, mut apart) = (0, Apart::new(plan, raises));
    for &home in &tree.leaves {
        let (call, world) = (Call { plan, index, home }, World::at(home));
        let mut methods = Vec::new();
        for event in call.events() {
            let signal = Signal::Event(event);
            let (worlds, may_reject) =
                apart.dispatch(&call, &world, event).unwrap_or_else(|| call.dispatch(&world, signal));
            let mut leaves = call.settle(worlds, [signal].into_iter(), raises);
            if leaves.is_empty() {
                // A `pop` with nothing that could be beneath it: the method needs some type.
                leaves.push(home);
            }
            items += if leaves.len() > 1 { 1 + leaves.len() } else { 1 };
            outcomes.is_too_large = items > limits::TYPED_ITEMS;
            if outcomes.is_too_large || plan.budget.is_spent() {
                return outcomes;
            }
            methods.push((event, Outcome { leaves, may_reject }));
        }
        outcomes.of_leaf.insert(home, methods);
    }
    outcomes
}

impl Index {
    fn new(plan: &Plan) -> Self {
        let tree = plan.tree;
        let mut by_source: Vec<Map<Signal, Vec<MemberId>>> = vec![Map::new(); tree.states.len()];
        for signal in plan.model.event_ids().map(Signal::Event).chain(plan.on_done.keys().copied().map(Signal::Done)) {
            for &id in plan.members_on(signal) {
                by_source[plan.member(id).source.0].get_or_default(signal).push(id);
            }
        }
        let mut raises_on_leaving = vec![false; tree.states.len()];
        for state in tree.ids().rev() {
            let mut hooks = [Hook::Exit, Hook::Suspend].into_iter().flat_map(|hook| plan.hooks_of(hook, state));
            raises_on_leaving[state.0] |= hooks.any(|&id| !plan.row_of(plan.member(id)).effect.raises.is_empty());
            raises_on_leaving[tree.parent(state).0] |= raises_on_leaving[state.0];
        }
        Self { by_source, raises_on_leaving, raising_hooks: plan.raising_hooks() }
    }
}

impl Call<'_> {
    /// The events that have a row from `home`.
    fn events(&self) -> Set<EventId> {
        let plan = self.plan;
        let applies = |id: &MemberId| !plan.model.excludes(plan.row_of(plan.member(*id)), self.home);
        let rows = plan.tree.lineage(self.home).flat_map(|state| &self.index.by_source[state.0]);
        let events = rows.filter_map(|(signal, members)| match signal {
            Signal::Event(event) if members.iter().any(applies) => Some(*event),
            _ => None,
        });
        events.filter(|_| !plan.tree.finishes_machine(self.home)).collect()
    }

    /// Empties the queue of each world, and returns the leaves in which they end.
    fn settle(&self, first: Vec<World>, causes: impl Iterator<Item = Signal>, raises: &Raises) -> Vec<StateId> {
        if let [only] = &first[..]
            && only.queue.is_empty()
        {
            return vec![only.leaf];
        }
        let starts: Set<StateId> = first.iter().map(|world| world.leaf).collect();
        let (mut leaves, mut seen, mut pending) = (Set::new(), Set::new(), first);
        while let Some(mut world) = pending.pop() {
            if world.has_lost_track() || seen.len() > WORLDS_PER_CALL || self.plan.budget.is_spent() {
                return self.settle_in_any_order(starts, causes, raises);
            }
            let Some(&(signal, is_sure)) = world.queue.front().filter(|_| !self.plan.tree.finishes_machine(world.leaf))
            else {
                leaves.insert(world.leaf);
                continue;
            };
            if !seen.insert(world.clone()) {
                continue;
            }
            world.queue.pop_front();
            let holds = match signal {
                Signal::Event(_) => Some(true),
                Signal::Done(state) => self.is_done(&world, state),
            };
            let (fired, may_be_dropped) =
                if holds == Some(false) { (Vec::new(), true) } else { self.dispatch(&world, signal) };
            pending.extend(fired);
            if may_be_dropped || !is_sure || holds.is_none() {
                pending.push(world);
            }
        }
        leaves.into_iter().collect()
    }

    /// A wider answer that is cheap: whatever `causes` can raise may come at any time.
    fn settle_in_any_order(
        &self,
        mut leaves: Set<StateId>,
        causes: impl Iterator<Item = Signal>,
        raises: &Raises,
    ) -> Vec<StateId> {
        let mut pending: Vec<Signal> = causes.collect();
        let mut signals: Set<Signal> = if self.home == ROOT { pending.iter().copied().collect() } else { Set::new() };
        while let Some(signal) = pending.pop() {
            pending.extend(
                raises.links.get(&signal).into_iter().flat_map(Map::keys).filter(|&&raised| signals.insert(raised)),
            );
        }
        let mut pending: Vec<StateId> = leaves.iter().copied().collect();
        while let Some(leaf) = pending.pop().filter(|_| !self.plan.budget.is_spent()) {
            let world = World::at(leaf);
            for &signal in signals.iter().filter(|_| !self.plan.tree.finishes_machine(leaf)) {
                if !matches!(signal, Signal::Done(state) if self.is_done(&world, state) == Some(false)) {
                    pending.extend(
                        self.dispatch(&world, signal)
                            .0
                            .into_iter()
                            .map(|next| next.leaf)
                            .filter(|&next| leaves.insert(next)),
                    );
                }
            }
        }
        leaves.into_iter().collect()
    }
}
