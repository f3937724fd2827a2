//! Follows each typed call until its queue is empty.

use super::apart::Apart;
use super::replay::{RaisingHooks, Replay, Way};
use super::search::{Searched, Sources, search};
use super::world::World;
use crate::analyse::keeping::innermost_region;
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
    /// Whether a kept event can have left the wrapper's leaf before the rejection.
    pub may_reject_elsewhere: bool,
}

#[derive(Default)]
pub struct Outcomes {
    pub of_new: Outcome,
    /// For each leaf, the events that have a row from there.
    pub of_leaf: Map<StateId, Vec<(EventId, Outcome)>>,
    /// For each leaf, the kept events that its outcomes allow for.
    pub kept_in: Map<StateId, Set<EventId>>,
    /// The analysis stopped at the limit on typed items.
    pub is_too_large: bool,
}

pub fn analyse(plan: &Plan, raises: &Raises, budget: &mut Budget) -> Result<Outcomes, OverBudget> {
    let (tree, raising, sources) = (plan.tree, &RaisingHooks::new(plan), &Sources::new(plan));
    let replay = &mut Replay { plan, tree, raising, home: ROOT, budget };
    let queue = &mut Queue { sources, raises, after_round: Map::new() };
    let (mut outcomes, start) = (Outcomes::default(), &plan.lowered.start);
    let worlds =
        replay.fire(&World::at(ROOT), &Way { member: None, movement: start, courses: &start.courses }, true)?;
    outcomes.of_new.leaves = queue.settle(replay, worlds, Cause::Start)?;

    let (mut items, mut apart) = (0, Apart::new(plan, raises));
    for &leaf in tree.leaves.iter().filter(|_| !plan.kept.is_empty()) {
        outcomes.kept_in.insert(leaf, queue.kept_in(replay, leaf)?);
    }
    // A call goes the same way from each wrapper that reports on the same region.
    let (mut region, mut calls) = (None, Map::new());
    for &home in &tree.leaves {
        replay.home = home;
        if std::mem::replace(&mut region, innermost_region(tree, home)) != region {
            (queue.after_round, calls) = (Map::new(), Map::new());
        }
        let at_rest =
            |leaf| World { kept: outcomes.kept_in.get(&leaf).cloned().unwrap_or_default(), ..World::at(leaf) };
        // Where the round at the start of a call can end.
        let starts = queue.settle(replay, vec![at_rest(home)], Cause::Round)?;
        let mut methods = Vec::new();
        for event in sources.events_in(plan.model, home) {
            let key = (starts.len() > 1).then(|| (event, starts.clone()));
            let ends = match key.as_ref().and_then(|key| calls.get(key)) {
                Some(ends) => Ends::clone(ends),
                None => queue.call(replay, &mut apart, starts.iter().copied().map(at_rest).gather(), event)?,
            };
            calls.extend(key.map(|key| (key, ends.clone())));
            let Ends { leaves, misses_in } = ends;
            let may_reject_elsewhere = misses_in.iter().any(|&leaf| leaf != home);
            let mut outcome = Outcome { leaves, may_reject: !misses_in.is_empty(), may_reject_elsewhere };
            if outcome.leaves.is_empty() {
                if sources.may_reject(plan.model, home, event) {
                    continue;
                }
                // A `pop` with nothing that could be beneath it: the method needs some type.
                outcome.leaves.push(home);
            }
            items += if outcome.leaves.len() > 1 { 1 + outcome.leaves.len() } else { 1 };
            if items > limits::TYPED_ITEMS {
                return Ok(Outcomes { is_too_large: true, ..outcomes });
            }
            methods.push((event, outcome));
        }
        outcomes.of_leaf.insert(home, methods);
    }
    Ok(outcomes)
}

/// What has filled a queue.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Start,
    Round,
    Event(EventId),
}

struct Queue<'a> {
    sources: &'a Sources<'a>,
    raises: &'a Raises<'a>,
    /// For a world with an empty queue: those to which one of its kept events can lead.
    after_round: Map<World, Set<World>>,
}

/// The leaves in which an event can leave the machine, and those in which it can be rejected.
#[derive(Clone)]
struct Ends {
    leaves: Vec<StateId>,
    misses_in: Vec<StateId>,
}

impl Queue<'_> {
    /// Handles the caller's `event` in each of `starts`.
    fn call(
        &mut self,
        replay: &mut Replay,
        apart: &mut Apart,
        starts: Vec<World>,
        event: EventId,
    ) -> Result<Ends, OverBudget> {
        let (mut fired, mut misses_in) = (Vec::new(), Vec::new());
        for start in &starts {
            let mut searched = if replay.tree.finishes_machine(start.leaf) {
                Searched::NOTHING
            } else {
                apart.search(replay, self.sources, start, event)?
            };
            fired.append(&mut searched.fired);
            misses_in.extend(searched.may_miss.then_some(start.leaf));
        }
        Ok(Ends { leaves: self.settle(replay, fired, Cause::Event(event))?, misses_in })
    }

    fn offer_kept(&mut self, replay: &mut Replay, world: &World) -> Result<Set<World>, OverBudget> {
        let mut next = self.after_round.get(world).cloned().unwrap_or_default();
        if self.after_round.get(world).is_none() {
            for &event in &world.kept {
                replay.budget.spend(world.kept.len())?;
                next.extend(self.take(replay, world, Signal::Event(event), true)?.0.fired);
            }
            self.after_round.insert(world.clone(), next.clone());
        }
        replay.budget.spend(next.len() * world.kept.len())?;
        Ok(next)
    }

    /// The events that can be kept between calls while `leaf` is active. Unless an error has ended it, the last round
    /// has dropped those that are not deferred there.
    fn kept_in(&self, replay: &mut Replay, leaf: StateId) -> Result<Set<EventId>, OverBudget> {
        let (plan, mut kept) = (replay.plan, Set::new());
        replay.home = leaf;
        for &event in plan.kept.iter().filter(|_| !plan.tree.finishes_machine(leaf)) {
            replay.budget.spend(1)?;
            if plan.model.machine.error.is_some()
                || self.take(replay, &World::at(leaf), Signal::Event(event), true)?.0.may_defer
            {
                kept.insert(event);
            }
        }
        Ok(kept)
    }

    /// Empties the queue of each world and offers its kept events, and returns the leaves in which they end.
    fn settle(&mut self, replay: &mut Replay, first: Vec<World>, cause: Cause) -> Result<Vec<StateId>, OverBudget> {
        if let [only] = &first[..]
            && only.queue.is_empty()
            && only.kept.is_empty()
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
                if !world.kept.is_empty() && !tree.finishes_machine(world.leaf) && seen.insert(world.clone()) {
                    pending.extend(self.offer_kept(replay, &world)?);
                }
                continue;
            };
            if !seen.insert(world.clone()) {
                continue;
            }
            world.queue.pop_front();
            let (Searched { fired, may_miss, .. }, is_current) = self.take(replay, &world, signal, false)?;
            pending.extend(fired);
            if may_miss || !is_sure || !is_current {
                pending.push(world);
            }
        }
        Ok(leaves.into_iter().gather())
    }

    /// Searches for `signal`, and says whether it surely still applies. A `done` does so only while its state is done.
    fn take(
        &self,
        replay: &mut Replay,
        world: &World,
        signal: Signal,
        is_kept: bool,
    ) -> Result<(Searched, bool), OverBudget> {
        let mut applies = Some(true);
        if let Signal::Done(state) = signal {
            replay.budget.spend(replay.tree[state].children.len())?;
            applies = world.is_done(replay.tree, state);
        }
        let candidates =
            if applies == Some(false) { Vec::new() } else { self.sources.candidates(replay, world, signal)? };
        Ok((search(replay, world, signal, &candidates, is_kept)?, applies == Some(true)))
    }

    /// A wider answer that is cheap: whatever is kept, or that or `cause` can raise, may come at any time.
    fn settle_in_any_order(
        &self,
        replay: &mut Replay,
        mut leaves: Set<StateId>,
        cause: Cause,
    ) -> Result<Vec<StateId>, OverBudget> {
        let links = &self.raises.links;
        let mut signals: Set<Signal> = links.keys().copied().filter(|_| cause == Cause::Start).gather();
        let mut pending: Vec<Signal> = replay.plan.kept.iter().copied().map(Signal::Event).gather();
        signals.extend(pending.iter().copied());
        pending.extend(if let Cause::Event(event) = cause { Some(Signal::Event(event)) } else { None });
        while let Some(signal) = pending.pop() {
            pending
                .extend(links.get(&signal).into_iter().concat_map(Map::keys).filter(|&&raised| signals.insert(raised)));
        }
        let mut pending: Vec<StateId> = leaves.iter().copied().gather();
        while let Some(leaf) = pending.pop() {
            for &signal in signals.iter().filter(|_| !replay.tree.finishes_machine(leaf)) {
                replay.budget.spend(1)?;
                let is_kept = signal.event().is_some_and(|event| replay.plan.can_keep(event));
                let (Searched { fired, .. }, _) = self.take(replay, &World::at(leaf), signal, is_kept)?;
                pending.extend(fired.into_iter().map(|next| next.leaf).filter(|&next| leaves.insert(next)));
            }
        }
        Ok(leaves.into_iter().gather())
    }
}
