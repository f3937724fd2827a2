//! The terms on which an event is kept: its room, and the regions that may see it again, numbered in declared order.

use super::plan::Plan;
use crate::lean::Lean;
use crate::lower::{Response, response};
use crate::model::{EventId, Model, StateId, Tree};
use crate::ordered::Set;

const DEFAULT_ROOM: usize = 8;

/// How many events can be kept at once.
pub fn room(model: &Model) -> usize {
    model.machine.options.defer.unwrap_or(DEFAULT_ROOM)
}

/// Whether a new `event` that gets a deadline replaces a kept one of its name.
pub fn can_replace(model: &Model, event: EventId) -> bool {
    model.event(event).declared.payload.is_none()
}

/// Every region, if the table can keep an event.
pub fn regions(plan: &Plan) -> Vec<StateId> {
    plan.tree.ids().filter(|&state| !plan.kept.is_empty() && plan.tree.is_region(state)).gather()
}

/// The outermost regions whose leaves have no say in whether a kept event is deferred again. Each is closed by every
/// `defer` that can match while it is active, and no `except` looks into it from outside.
pub fn bystanders(plan: &Plan) -> Vec<StateId> {
    let (tree, mut keepers, mut watched) = (plan.tree, Set::new(), Set::new());
    for member in plan.kept.iter().concat_map(|event| &plan.schedule.on_event[event.0]) {
        if response(member.row) == Response::Defer {
            keepers.insert(member.source);
            watched.extend(tree.lineage(member.source));
        }
        for &excepted in member.row.except.iter() {
            watched.extend(tree.lineage(excepted).take_while(|&state| !tree.contains(state, member.source)));
        }
    }
    let mut found: Vec<StateId> = Vec::new();
    for region in regions(plan) {
        let is_inner = found.last().is_some_and(|&outer| tree.contains(outer, region));
        if !is_inner && !watched.contains(&region) && !tree.lineage(region).any(|state| keepers.contains(&state)) {
            found.push(region);
        }
    }
    found
}

pub fn innermost_region(tree: &Tree, state: StateId) -> Option<StateId> {
    tree.lineage(state).find(|&state| tree.is_region(state))
}

/// Whether a `defer` from `source` closes `region` to the event, unless another one that keeps it does not.
pub fn is_closed_by_keeping(tree: &Tree, source: StateId, region: StateId) -> bool {
    tree.are_orthogonal(source, region)
}

/// Whether a row from `source` that fires closes `region` to an event which an error keeps.
pub fn is_closed_by_firing(tree: &Tree, source: StateId, region: StateId) -> bool {
    innermost_region(tree, source).is_some_and(|own| tree.contains(own, region))
}
