//! When a timer or a `done` has had its turn. Until then, a call that is cut short leaves it for the next.

use super::plan::Plan;
use crate::lower::{Known, Member, Move, always_matches};
use crate::model::{StateId, Tree, Trigger};

/// What a `done` row tells about a loaded machine in which the row's source is done.
#[derive(Clone, Copy)]
pub enum Evidence {
    /// If its stack and its settled exceptions allow it, it may have fired and left the source done.
    MayStay,
    /// If they allow it, it would have moved on. So it has not had its turn.
    Leaves,
    /// It may have been passed over, for a guard or for another region.
    Nothing,
}

/// Whether a `done` can outlast its call: through a load, or the user's code being cut short.
pub fn can_owe_done(plan: &Plan) -> bool {
    let has_code = || plan.model.rows.iter().any(|row| row.code().next().is_some());
    !plan.schedule.on_done.is_empty() && (plan.model.machine.options.serde || has_code())
}

/// Whether the member's timer or `done` is spent when `movement` begins, instead of when it ends.
///
/// After a panic, an action that was all there was to do must not run again, but a `raise` or a move is still due.
/// A timer is spent before a move all the same, since the move may give its slot to another state.
pub fn is_spent_at_start(member: &Member, movement: &Move) -> bool {
    match member.row.trigger {
        Trigger::Timer(_) | Trigger::Done if movement.stays() => movement.raises().next().is_none(),
        Trigger::Timer(_) => true,
        _ => false,
    }
}

/// The row's `except` states that cannot change while the source stays done.
pub fn settled_exceptions(tree: &Tree, member: &Member) -> Vec<StateId> {
    member.row.except.range(tree.span(member.source)).copied().collect()
}

pub fn evidence(tree: &Tree, member: &Member) -> Evidence {
    let is_not_excepted = !member.row.except.iter().any(|&other| tree.are_orthogonal(other, member.source));
    if member.moves.iter().any(Move::stays) {
        Evidence::MayStay
    } else if always_matches(member.row, Known { is_not_excepted, ..Known::all_but_code(None) }) {
        Evidence::Leaves
    } else {
        Evidence::Nothing
    }
}
