//! Rows in different regions that one event can fire together.

use std::ops::Range;

use super::plan::Plan;
use crate::lean::Lean;
use crate::lower::{Member, MemberId, Move, Need, Response, When, response};
use crate::model::{EventId, StateId};
use crate::ordered::Set;

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// The lanes that `member` closes to later rows on the same event: none if it stays, else at least those of its source.
/// A `match` claims what any arm would. For a `pop`, this counts only its innermost stack.
fn lanes_left(plan: &Plan, member: &Member) -> Range<usize> {
    let scopes = member.moves.iter().filter_map(|movement| Some(movement.position()?.scope()));
    scopes.min().map_or(0..0, |outermost| plan.slots.lanes.of(outermost.min(member.source)))
}

/// The lanes that `member` claims, each range with the condition under which it does. Only a `pop` has several.
pub fn claims(plan: &Plan, member: &Member) -> Vec<(When, Range<usize>)> {
    match &member.moves[..] {
        [Move { need: Some(Need::Saved(parents)), .. }] if parents.len() > 1 => {
            parents.iter().map(|&parent| (When::HasSaved(parent), plan.slots.lanes.of(parent))).gather()
        }
        _ => vec![(When::Always, lanes_left(plan, member))],
    }
}

/// Those of one event's `members` that take its payload while a later one may need it too, or it may be kept.
pub fn sharing_payload(plan: &Plan, members: &[&Member]) -> Set<MemberId> {
    let (mut sharing, mut later) = (beside_a_keeper(plan, members), Set::new());
    let rows = members.chunk_by(|a, b| a.row.index == b.row.index).filter(|_| plan.tree.has_regions);
    for same_row in rows.rev().filter(|same_row| fires_with_payload(same_row[0])) {
        for member in same_row {
            let left = lanes_left(plan, member);
            let fires_too = |&(other, start, end): &(_, usize, usize)| {
                plan.tree.are_orthogonal(member.source, other)
                    && !overlap(&left, &plan.slots.lanes.of(other))
                    && !overlap(&left, &(start..end))
            };
            sharing.extend(later.iter().any(fires_too).then_some(member.id));
        }
        for member in same_row {
            let left = lanes_left(plan, member);
            later.insert((member.source, left.start, left.end));
        }
    }
    sharing
}

fn fires_with_payload(member: &Member) -> bool {
    member.row.takes_payload && response(member.row) == Response::Fire
}

/// A `defer` keeps the event wherever it stands. So does a later attempt that fails, if it was kept before.
fn beside_a_keeper(plan: &Plan, members: &[&Member]) -> Set<MemberId> {
    let deferring = members.iter().filter(|member| plan.tree.has_regions && response(member.row) == Response::Defer);
    let (mut keepers, mut sharing): (Set<StateId>, _) = (deferring.map(|member| member.source).gather(), Set::new());
    for member in members.iter().rev().take(if keepers.is_empty() { 0 } else { members.len() }) {
        if fires_with_payload(member) && keepers.iter().any(|&keeper| plan.tree.are_orthogonal(keeper, member.source)) {
            sharing.insert(member.id);
        }
        keepers.extend(member.row.attempt_can_fail().then_some(member.source));
    }
    sharing
}

/// The events whose payload must be `Clone`.
pub fn cloned_events(plan: &Plan) -> Vec<EventId> {
    plan.model.event_ids().filter(|event| !sharing_payload(plan, &plan.schedule.on_event[event.0]).is_empty()).gather()
}
