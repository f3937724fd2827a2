//! When a timer or a `done` has had its turn. Until then, a call that is cut short leaves it for the next.

use super::plan::Plan;
use crate::lower::{Member, Move};
use crate::model::Trigger;

/// Whether a `done` can outlast its call: through a load or `from_status`, or the user's code being cut short.
pub fn can_owe_done(plan: &Plan) -> bool {
    let options = &plan.model.machine.options;
    let has_code = || plan.model.rows.iter().any(|row| row.code().next().is_some());
    !plan.schedule.on_done.is_empty() && (options.serde || options.status || has_code())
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
