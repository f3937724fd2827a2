//! A timer or `done` that has not had its turn when a call is cut short.

use super::{Id, Interpreter, Signal};
use crate::chart::*;

impl Interpreter<'_> {
    /// What follows a panic or a dropped future.
    pub fn interrupted(&mut self) {
        self.queue.clear();
        self.errors.clear();
        self.ledger.lose_all_but(&self.kept);
        self.is_midway = false;
    }

    /// Gives a timer or `done` its turn. `spend` ends that, and is told whether a row has fired.
    pub(super) fn give_turn(&mut self, source: Id, trigger: &Trigger, spend: impl Fn(&mut Self, bool)) {
        let chosen = self.first_match(source, trigger).and_then(|found| Some((self.commit_to(&found).ok()?, found)));
        let Some((arm, found)) = chosen else { return spend(self, false) };
        let row = &self.chart.rows[found.row];
        let (jump, effect) = &row.arms[arm];
        let only_acts = matches!(jump, Jump::Stay) && effect.raises.is_empty() && row.effect.raises.is_empty();
        if only_acts {
            spend(self, true);
        }
        let transition = self.take_arm(found, arm);
        let is_timer_that_moved = *trigger != Trigger::Done && !matches!(jump, Jump::Stay);
        if is_timer_that_moved {
            spend(self, true);
        }
        self.announce(&transition);
        if !only_acts && !is_timer_that_moved {
            spend(self, true);
        }
    }

    pub(super) fn try_done(&mut self, state: usize) {
        let spend = |interpreter: &mut Self, _| _ = interpreter.owed.remove(&state);
        match self.visit_of(state).filter(|&visit| self.is_done_for_its_rows(visit)) {
            Some(visit) => self.give_turn(visit, &Trigger::Done, spend),
            None => spend(self, false),
        }
    }

    pub fn owes_a_done(&self) -> bool {
        !self.owed.is_empty()
    }

    /// Gives each owed `done` its turn. One round is enough for them all, and is left to the caller.
    pub(super) fn catch_up(&mut self) {
        let chart = self.chart;
        let has_no_owed_child = |owed: &std::collections::BTreeSet<usize>, state: usize| {
            owed.iter().all(|&other| other == state || !chart.contains(state, other))
        };
        while let Some(state) = self.owed.iter().copied().find(|&state| has_no_owed_child(&self.owed, state)) {
            self.queue.push_back(Signal::Done(state));
            self.drain();
        }
    }

    /// After a load, a `done` is owed where it was before, and where no machine could have rested.
    pub fn reloaded(&mut self) {
        let is_owed = |visit: Id| self.owed.contains(&self.visits[visit].state) || self.is_restless(visit);
        let done = self.subtree(0).into_iter().filter(|&visit| self.is_done_for_its_rows(visit) && is_owed(visit));
        self.owed = done.map(|visit| self.visits[visit].state).collect();
    }

    fn is_restless(&self, visit: Id) -> bool {
        let (chart, state, active) = (self.chart, self.visits[visit].state, self.active_states());
        for row in chart.rows.iter().filter(|row| chart.is_done_row_of(row, state)) {
            let is_excepted = row.except.iter().any(|&inner| chart.contains(state, inner) && active.contains(&inner));
            if is_excepted || self.stack_refusal(row, visit).is_some() {
                continue;
            }
            let mut searching_code = row.attempt.iter().map(|attempt| &attempt.code).chain(&row.scrutinee);
            let may_fail = searching_code.any(|code| code.failure.is_some());
            if may_fail || row.arms.iter().any(|(jump, _)| matches!(jump, Jump::Stay)) {
                return false;
            }
            let is_conditional = row.guard.is_some() || row.attempt.is_some();
            if !is_conditional && !row.except.iter().any(|&other| chart.in_different_regions(other, state)) {
                return true;
            }
        }
        false
    }
}
