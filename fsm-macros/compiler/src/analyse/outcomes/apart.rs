//! A shortcut for events on which no region can affect another, as in most tables with many regions.
//!
//! The other regions then decide only whether the call can be rejected, which is the same for every
//! leaf of a region. Without this, the work would grow with the square of the number of regions.

use super::replay::Replay;
use super::search::{Searched, Sources, cover, search};
use super::world::World;
use crate::analyse::keeping::innermost_region;
use crate::analyse::plan::Plan;
use crate::analyse::raises::Raises;
use crate::analyse::schedule::Signal;
use crate::lean::Lean;
use crate::limits::OverBudget;
use crate::lower::{Known, Member, Move, Response, always_matches, response};
use crate::model::{EventId, StateId};
use crate::ordered::{Map, Set};

pub struct Apart {
    /// By event.
    holds: Vec<bool>,
    /// By event and innermost region.
    elsewhere: Map<(EventId, StateId), Elsewhere>,
}

/// Whether a row fires in some other region.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Elsewhere {
    Never,
    Maybe,
    Surely,
}

impl Apart {
    pub fn new(plan: &Plan, raises: &Raises) -> Self {
        let (tree, lanes) = (plan.tree, &plan.slots.lanes);
        let stays_in_region = |member: &&Member| {
            let Some(region) = innermost_region(tree, member.source) else { return false };
            let is_local = |movement: &Move| {
                movement.need.is_none() && movement.entered().is_none_or(|state| tree.encloses(region, state))
            };
            response(member.row) == Response::Fire
                && lanes.of(region).len() == 1
                && member.moves.iter().all(is_local)
                && member.row.except.iter().all(|&state| tree.contains(region, state))
        };
        let is_one_lane_a_row = |pair: &[&Member]| {
            pair[0].row.index != pair[1].row.index || lanes.of(pair[0].source) == lanes.of(pair[1].source)
        };
        let holds = plan.model.event_ids().zip(&plan.schedule.on_event).map(|(event, members)| {
            raises.links.get(&Signal::Event(event)).is_none_or(Map::is_empty)
                && members.iter().all(stays_in_region)
                && members.windows(2).all(is_one_lane_a_row)
        });
        Self { holds: holds.gather(), elsewhere: Map::new() }
    }

    /// Searches for `event`, by the shortcut where that holds.
    pub fn search(
        &mut self,
        replay: &mut Replay,
        sources: &Sources,
        world: &World,
        event: EventId,
    ) -> Result<Searched, OverBudget> {
        let signal = Signal::Event(event);
        let Some(region) =
            innermost_region(replay.tree, replay.home).filter(|_| self.holds[event.0] && world.leaf == replay.home)
        else {
            let candidates = sources.candidates(replay, world, signal)?;
            return search(replay, world, signal, &candidates, false);
        };
        let mut searched = search(replay, world, signal, &sources.on_path(replay.tree, world, signal), false)?;
        if searched.may_miss {
            let known = self.elsewhere.get(&(event, region)).copied();
            let elsewhere = known.map_or_else(|| elsewhere(replay, world, event), Ok)?;
            self.elsewhere.insert((event, region), elsewhere);
            searched.fired.extend((elsewhere != Elsewhere::Never).then(|| world.clone()));
            searched.may_miss = elsewhere != Elsewhere::Surely;
        }
        Ok(searched)
    }
}

fn elsewhere(replay: &mut Replay, world: &World, event: EventId) -> Result<Elsewhere, OverBudget> {
    let (tree, members) = (replay.tree, &replay.plan.schedule.on_event[event.0]);
    let (mut answer, mut covered) = (Elsewhere::Never, Set::new());
    replay.budget.spend(members.len())?;
    for member in members.iter().filter(|member| tree.are_orthogonal(member.source, world.leaf)) {
        answer = Elsewhere::Maybe;
        let is_not_excepted = world.is_excepted(tree, member.row) == Some(false);
        if always_matches(member.row, Known { event: Some(event), is_not_excepted, ..Known::default() })
            && cover(replay, world, member.source, &mut covered)?
        {
            return Ok(Elsewhere::Surely);
        }
    }
    Ok(answer)
}
