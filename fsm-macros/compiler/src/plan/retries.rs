//! When a timer or a `done` has had its turn. Until then, a call that is cut short leaves it for the next.

use std::cmp::Reverse;

use super::{Member, Move, Plan};
use crate::model::{StateId, Trigger};
use crate::ordered::sort_by_key;

/// What a `done` row tells about a machine that is found with the row's source done.
#[derive(Clone, Copy)]
pub enum Evidence {
    /// If its settled conditions hold, it may have matched and left the source done.
    MayStay,
    /// If its settled conditions hold, it would have moved on.
    Leaves,
    /// It may have been passed over, for a guard or for another region.
    Nothing,
}

impl Plan<'_> {
    /// The states with `done` rows, children before parents.
    pub(super) fn done_in_turn(&self) -> Vec<StateId> {
        let mut states: Vec<StateId> = self.on_done.keys().copied().collect();
        sort_by_key(&mut states, |&state| self.turn_key(state));
        states
    }

    fn turn_key(&self, state: StateId) -> (StateId, Reverse<StateId>) {
        (self.tree[state].end, Reverse(state))
    }

    /// The place of `state` in `done_turns`.
    pub fn done_turn(&self, state: StateId) -> usize {
        self.done_turns.partition_point(|&earlier| self.turn_key(earlier) < self.turn_key(state))
    }

    /// Whether a `done` can outlast its call: through a load, or the user's code being cut short.
    pub fn can_owe_done(&self) -> bool {
        let has_code = || self.model.rows.iter().any(|row| row.code().next().is_some());
        !self.on_done.is_empty() && (self.model.machine.options.serde || has_code())
    }

    /// Whether the member's timer or `done` has had its turn when this arm begins, and not when it ends.
    ///
    /// An action that is all there is to do is not run a second time. What has yet to raise or move is. But a timer
    /// is spent before a move, which may give its slot away, and which poisons the machine if it is cut short.
    pub fn is_spent_at_start(&self, member: &Member, arm: usize) -> bool {
        let row = self.row_of(member);
        let mut effects = row.target.arms().get(arm).map(|arm| &arm.effect).into_iter().chain([&row.effect]);
        match (&row.trigger, &member.moves[arm]) {
            (Trigger::Timer(_) | Trigger::Done, Move::Stay) => effects.all(|effect| effect.raises.is_empty()),
            (trigger, _) => matches!(trigger, Trigger::Timer(_)),
        }
    }

    /// The row's `except` states that cannot change while the source stays done. Nor can its stack.
    pub fn settled_exceptions(&self, member: &Member) -> impl Iterator<Item = StateId> {
        self.row_of(member).except.range(self.tree.span(member.source)).copied()
    }

    pub fn evidence(&self, member: &Member) -> Evidence {
        let row = self.row_of(member);
        if member.moves.contains(&Move::Stay) {
            Evidence::MayStay
        } else if row.guard.is_some() || row.except.iter().any(|&other| self.tree.are_orthogonal(other, member.source))
        {
            Evidence::Nothing
        } else {
            Evidence::Leaves
        }
    }
}
