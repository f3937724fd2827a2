//! Rows in different regions that one event can fire together.

use std::ops::Range;

use super::plan::Plan;
use crate::lean::Lean;
use crate::lower::{Member, MemberId};
use crate::model::EventId;
use crate::ordered::Set;

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// The lanes that `member` closes to later rows on the same event: none if it stays, else at least those of its source.
/// A `match` claims what any arm would. For a `pop`, this counts only its innermost stack.
pub fn lanes_left(plan: &Plan, member: &Member) -> Range<usize> {
    let scopes = member.moves.iter().filter_map(|movement| Some(movement.position()?.scope()));
    scopes.min().map_or(0..0, |outermost| plan.slots.lanes.of(outermost.min(member.source)))
}

/// Those of one event's `members` that take its payload while a later one may need it too.
pub fn sharing_payload(plan: &Plan, members: &[&Member]) -> Set<MemberId> {
    let (mut sharing, mut later) = (Set::new(), Set::new());
    let rows = members.chunk_by(|a, b| a.row.index == b.row.index).filter(|_| plan.tree.has_regions);
    for same_row in rows.rev().filter(|same_row| same_row[0].row.takes_payload) {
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

/// The events whose payload must be `Clone`.
pub fn cloned_events(plan: &Plan) -> Vec<EventId> {
    plan.model.event_ids().filter(|event| !sharing_payload(plan, &plan.schedule.on_event[event.0]).is_empty()).gather()
}
