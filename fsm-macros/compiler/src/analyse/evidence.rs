//! Whether a `done` has had its turn, for a save that does not say.

use crate::lean::Lean;
use crate::lower::{Known, Member, Move, always_matches, may_end_in_error};
use crate::model::{StateId, Tree};

/// What a `done` row tells about a loaded machine in which the row's source is done.
#[derive(Clone, Copy)]
pub enum Evidence {
    /// It has a `stay` or can end in an error, so it may have had its turn and left its source done. This and the next
    /// count only if its stack and its `settled_exceptions` let it match.
    MayStay,
    /// It would have left its source, so it has not had its turn.
    Leaves,
    /// It may have been passed over, for a guard or for another region.
    Nothing,
}

/// The row's `except` states that cannot change while the source stays done.
pub fn settled_exceptions(tree: &Tree, member: &Member) -> Vec<StateId> {
    member.row.except.range(tree.span(member.source)).copied().gather()
}

pub fn evidence(tree: &Tree, member: &Member) -> Evidence {
    let is_not_excepted = !member.row.except.iter().any(|&other| tree.are_orthogonal(other, member.source));
    if member.moves.iter().any(Move::stays) || may_end_in_error(member.row) {
        Evidence::MayStay
    } else if always_matches(member.row, Known { is_not_excepted, ..Known::all_but_code(None) }) {
        Evidence::Leaves
    } else {
        Evidence::Nothing
    }
}
