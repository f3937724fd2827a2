//! A timer or `done` that has not had its turn when a call is cut short.

use super::{Id, Interpreter, Signal};
use crate::chart::*;

impl Interpreter<'_> {
    /// What follows a panic or a dropped future.
    pub fn interrupted(&mut self) {
        self.queue.clear();
        self.is_midway = false;
    }

    /// Fires a row on a timer or `done`. `spend` ends that one's turn, and is called once.
    pub(super) fn fire_due(&mut self, index: usize, source: Id, spend: impl Fn(&mut Self)) {
        let (jump, effects) = self.commit_to(index, source, 0);
        let only_acts = matches!(jump, Jump::Stay) && effects.iter().all(|effect| effect.raises.is_empty());
        if only_acts {
            spend(self);
        }
        self.transition(source, jump, &effects, 0, true);
        if !only_acts {
            spend(self);
        }
    }

    pub(super) fn try_done(&mut self, state: usize) -> bool {
        let spend = |interpreter: &mut Self| _ = interpreter.owed.remove(&state);
        let visit = self.visit_of(state).filter(|&visit| self.is_done(visit));
        let found = visit.and_then(|visit| Some((self.first_match(visit, &Trigger::Done)?, visit)));
        match found {
            Some((row, visit)) => self.fire_due(row, visit, spend),
            None => spend(self),
        }
        found.is_some()
    }

    /// Returns whether a row fired.
    pub(super) fn catch_up(&mut self) -> bool {
        let (chart, mut fired) = (self.chart, false);
        let has_no_owed_child = |owed: &std::collections::BTreeSet<usize>, state: usize| {
            owed.iter().all(|&other| other == state || !chart.contains(state, other))
        };
        while let Some(state) = self.owed.iter().copied().find(|&state| has_no_owed_child(&self.owed, state)) {
            self.queue.push_back(Signal::Done(state));
            fired |= self.drain();
        }
        fired
    }

    /// After a load, a `done` is owed where it was before, and where no machine could have rested.
    pub fn reloaded(&mut self) {
        let is_owed = |visit: Id| self.owed.contains(&self.visits[visit].state) || self.is_restless(visit);
        let done = self.subtree(0).into_iter().filter(|&visit| self.is_done(visit) && is_owed(visit));
        self.owed = done.map(|visit| self.visits[visit].state).collect();
    }

    fn is_restless(&self, visit: Id) -> bool {
        let (chart, state, active) = (self.chart, self.visits[visit].state, self.active_states());
        for row in chart.rows.iter().filter(|row| chart.is_done_row_of(row, state)) {
            let is_excepted = row.except.iter().any(|&inner| chart.contains(state, inner) && active.contains(&inner));
            if is_excepted || self.stack_refusal(row, visit).is_some() {
                continue;
            }
            if row.arms.iter().any(|(jump, _)| matches!(jump, Jump::Stay)) {
                return false;
            }
            if row.guard.is_none() && !row.except.iter().any(|&other| chart.in_different_regions(other, state)) {
                return true;
            }
        }
        false
    }
}
