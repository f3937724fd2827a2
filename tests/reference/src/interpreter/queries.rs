//! What the machine's queries must answer.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Id, Interpreter, names};
use crate::chart::*;
use crate::values::Token;

impl Interpreter<'_> {
    fn saved_leaves(&self, visit: Id) -> Vec<usize> {
        let mut leaves: Vec<usize> =
            self.visits[visit].children.iter().flat_map(|&child| self.saved_leaves(child)).collect();
        for &saved in self.visits[visit].saved.iter().rev() {
            leaves.extend(self.leaves_in(saved).into_iter().chain(self.saved_leaves(saved)));
        }
        leaves
    }

    /// All that the machine's queries tell, by the name of the query.
    pub fn observe(&self) -> BTreeMap<&'static str, String> {
        let (active, is_finished) = (self.active_states(), self.is_done(0));
        let first = &self.visits[self.visit_of(self.active_leaves()[0]).unwrap()];
        let applies = |row: &Row| {
            self.chart.members(row).iter().any(|source| active.contains(source))
                && !row.except.iter().any(|state| active.contains(state))
        };
        let events = (0..self.chart.payloads.len()).filter(|&event| {
            !is_finished && self.chart.rows.iter().any(|row| row.is_on(event) && !row.rejects() && applies(row))
        });
        let data: BTreeMap<&String, &Token> = self
            .subtree(0)
            .into_iter()
            .filter_map(|visit| Some((&self.declared(visit).datum.as_ref()?.name, self.visits[visit].token.as_ref()?)))
            .collect();
        let kept = self.kept.iter().map(|kept| format!("E{}", kept.message.event));
        BTreeMap::from([
            ("active_states", format!("{:?}", names(self.active_leaves()))),
            ("is_finished", is_finished.to_string()),
            ("event_names", format!("{:?}", events.map(|event| format!("E{event}")).collect::<Vec<_>>())),
            ("state_data", format!("{data:?}")),
            ("stack", format!("{:?}", names(self.saved_leaves(0)))),
            ("history", format!("{:?}", names(self.recent.iter().rev().copied()))),
            ("elapsed", format!("{:?}", first.elapsed)),
            ("ticks", first.ticks.to_string()),
            ("time_to_next_timer", format!("{:?}", self.time_to_next_timer())),
            ("deferred", format!("{:?}", Vec::from_iter(kept))),
            ("status", self.status()),
            ("active_names", format!("{:?}", names(self.active_leaves()))),
        ])
    }

    fn time_to_next_timer(&self) -> Option<Duration> {
        if !self.owed.is_empty() || self.has_timers_from_a_status() {
            return Some(Duration::ZERO);
        }
        let timer = self.next_timer(&[]).map(|(left, ..)| left);
        timer.into_iter().chain(self.next_deadline().map(|(left, _)| left)).min()
    }
}
