//! Events on which no region can affect another, as in most tables with many regions.
//!
//! The other regions then decide only whether the call can be rejected, which is the same for every
//! leaf of a region. Without this, the work would grow with the square of the number of regions.

use super::Call;
use super::world::World;
use crate::model::{EventId, StateId};
use crate::ordered::{Map, Set};
use crate::plan::raises::{Raises, Signal};
use crate::plan::{MemberId, Move, Plan};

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
        let lanes = |id: MemberId| plan.slots.lanes.of(plan.member(id).source);
        let stays_in_region = |&id: &MemberId| {
            let (member, tree) = (plan.member(id), plan.tree);
            let Some(region) = innermost_region(plan, member.source) else { return false };
            let is_local = |movement: &Move| match movement {
                Move::Stay => true,
                Move::Go { outermost } => outermost.iter().all(|&state| tree.encloses(region, state)),
                Move::Push { .. } | Move::Pop { .. } => false,
            };
            plan.slots.lanes.of(region).len() == 1
                && member.moves.iter().all(is_local)
                && plan.row_of(member).except.iter().all(|&state| tree.contains(region, state))
        };
        let is_one_lane_a_row = |pair: &[MemberId]| {
            plan.member(pair[0]).row != plan.member(pair[1]).row || lanes(pair[0]) == lanes(pair[1])
        };
        let holds = plan.model.event_ids().map(|event| {
            let members = &plan.on_event[event.0];
            raises.links.get(&Signal::Event(event)).is_none_or(Map::is_empty)
                && members.iter().all(stays_in_region)
                && members.windows(2).all(is_one_lane_a_row)
        });
        Self { holds: holds.collect(), elsewhere: Map::new() }
    }

    /// What [`Call::dispatch`] would give, if the regions are apart on `event`.
    pub fn dispatch(&mut self, call: &Call, world: &World, event: EventId) -> Option<(Vec<World>, bool)> {
        let region = innermost_region(call.plan, call.home).filter(|_| self.holds[event.0])?;
        let signal = Signal::Event(event);
        let (mut fired, may_miss) = call.dispatch_among(world, signal, call.on_path(world, signal));
        if !may_miss {
            return Some((fired, false));
        }
        let elsewhere = *self.elsewhere.get_or_insert_with((event, region), || elsewhere(call, world, event));
        fired.extend((elsewhere != Elsewhere::Never).then(|| world.clone()));
        Some((fired, elsewhere != Elsewhere::Surely))
    }
}

fn innermost_region(plan: &Plan, state: StateId) -> Option<StateId> {
    plan.tree.lineage(state).find(|&state| plan.tree.is_region(state))
}

fn elsewhere(call: &Call, world: &World, event: EventId) -> Elsewhere {
    let (plan, tree) = (call.plan, call.plan.tree);
    let (mut answer, mut covered) = (Elsewhere::Never, Set::new());
    plan.budget.spend(plan.on_event[event.0].len());
    for member in plan.on_event[event.0].iter().map(|&id| plan.member(id)) {
        let row = plan.row_of(member);
        if !tree.are_orthogonal(member.source, world.leaf) {
            continue;
        }
        answer = Elsewhere::Maybe;
        if row.guard.is_none() && row.takes_any_payload(event) && call.is_excepted(world, row) == Some(false) {
            let parallel = tree.common_ancestor(member.source, world.leaf);
            let region = tree.child_towards(parallel, member.source).unwrap_or(member.source);
            if call.cover(world, member.source, region, &mut covered) {
                return Elsewhere::Surely;
            }
        }
    }
    answer
}
