//! Follows each typed call until its queue is empty.

use super::apart::Apart;
use super::replay::{RaisingHooks, Replay, Way};
use super::search::{Searched, Sources, search};
use super::world::World;
use crate::analyse::plan::Plan;
use crate::analyse::raises::Raises;
use crate::analyse::schedule::Signal;
use crate::lean::Lean;
use crate::limits::{self, Budget, OverBudget};
use crate::model::{EventId, ROOT, StateId};
use crate::ordered::{Map, Set};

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

pub fn analyse(plan: &Plan, raises: &Raises, budget: &mut Budget) -> Result<Outcomes, OverBudget> {
    let (tree, raising, sources) = (plan.tree, &RaisingHooks::new(plan), &Sources::new(plan));
    let (replay, queue) = (&mut Replay { plan, tree, raising, home: ROOT, budget }, Queue { sources, raises });
    let (mut outcomes, start) = (Outcomes::default(), &plan.lowered.start);
    let worlds =
        replay.fire(&World::at(ROOT), &Way { member: None, movement: start, courses: &start.courses }, true)?;
    outcomes.of_new.leaves = queue.settle(replay, worlds, None)?;

    let (mut items, mut apart) = (0, Apart::new(plan, raises));
    for &home in &tree.leaves {
        let (world, mut methods) = (World::at(home), Vec::new());
        replay.home = home;
        for event in sources.events_in(plan.model, home) {
            let Searched { fired, may_miss } = apart.search(replay, sources, &world, event)?;
            let mut leaves = queue.settle(replay, fired, Some(event))?;
            if leaves.is_empty() {
                // A `pop` with nothing that could be beneath it: the method needs some type.
                leaves.push(home);
            }
            items += if leaves.len() > 1 { 1 + leaves.len() } else { 1 };
            if items > limits::TYPED_ITEMS {
                return Ok(Outcomes { is_too_large: true, ..outcomes });
            }
            methods.push((event, Outcome { leaves, may_reject: may_miss }));
        }
        outcomes.of_leaf.insert(home, methods);
    }
    Ok(outcomes)
}

struct Queue<'a> {
    sources: &'a Sources<'a>,
    raises: &'a Raises<'a>,
}

impl Queue<'_> {
    /// Empties the queue of each world, and returns the leaves in which they end. `cause` is `None` for the start.
    fn settle(
        &self,
        replay: &mut Replay,
        first: Vec<World>,
        cause: Option<EventId>,
    ) -> Result<Vec<StateId>, OverBudget> {
        if let [only] = &first[..]
            && only.queue.is_empty()
        {
            return Ok(vec![only.leaf]);
        }
        let starts: Set<StateId> = first.iter().map(|world| world.leaf).gather();
        let (tree, mut leaves, mut seen, mut pending) = (replay.tree, Set::new(), Set::new(), first);
        while let Some(mut world) = pending.pop() {
            if world.has_lost_track() || seen.len() > WORLDS_PER_CALL {
                return self.settle_in_any_order(replay, starts, cause);
            }
            let Some(&(signal, is_sure)) = world.queue.front().filter(|_| !tree.finishes_machine(world.leaf)) else {
                leaves.insert(world.leaf);
                continue;
            };
            if !seen.insert(world.clone()) {
                continue;
            }
            world.queue.pop_front();
            let (Searched { fired, may_miss }, is_current) = self.take(replay, &world, signal)?;
            pending.extend(fired);
            if may_miss || !is_sure || !is_current {
                pending.push(world);
            }
        }
        Ok(leaves.into_iter().gather())
    }

    /// Searches for `signal`, and says whether it surely still applies. A `done` does so only while its state is done.
    fn take(&self, replay: &mut Replay, world: &World, signal: Signal) -> Result<(Searched, bool), OverBudget> {
        let mut applies = Some(true);
        if let Signal::Done(state) = signal {
            replay.budget.spend(replay.tree[state].children.len())?;
            applies = world.is_done(replay.tree, state);
        }
        let candidates =
            if applies == Some(false) { Vec::new() } else { self.sources.candidates(replay, world, signal)? };
        Ok((search(replay, world, signal, &candidates)?, applies == Some(true)))
    }

    /// A wider answer that is cheap: whatever `cause` can raise may come at any time.
    fn settle_in_any_order(
        &self,
        replay: &mut Replay,
        mut leaves: Set<StateId>,
        cause: Option<EventId>,
    ) -> Result<Vec<StateId>, OverBudget> {
        let links = &self.raises.links;
        let mut signals: Set<Signal> = links.keys().copied().filter(|_| cause.is_none()).gather();
        let mut pending: Vec<Signal> = cause.map(Signal::Event).into_iter().gather();
        while let Some(signal) = pending.pop() {
            pending
                .extend(links.get(&signal).into_iter().concat_map(Map::keys).filter(|&&raised| signals.insert(raised)));
        }
        let mut pending: Vec<StateId> = leaves.iter().copied().gather();
        while let Some(leaf) = pending.pop() {
            for &signal in signals.iter().filter(|_| !replay.tree.finishes_machine(leaf)) {
                replay.budget.spend(1)?;
                let (Searched { fired, .. }, _) = self.take(replay, &World::at(leaf), signal)?;
                pending.extend(fired.into_iter().map(|next| next.leaf).filter(|&next| leaves.insert(next)));
            }
        }
        Ok(leaves.into_iter().gather())
    }
}
