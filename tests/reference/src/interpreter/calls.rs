//! The machine's methods that can run code. Each goes on to its end, and returns its first error.

use std::collections::BTreeMap;
use std::time::Duration;

use super::code::Scene;
use super::transitions::Transition;
use super::{Interpreter, Signal, Verdict, Visit};
use crate::chart::*;
use crate::world::Outcome;

fn plainly(state: usize) -> Destination {
    Destination { state, argument: None, recall: None, inner: Vec::new() }
}

impl Interpreter<'_> {
    /// `new` or, with a leaf, `new_in`. After an error it has stopped again.
    pub fn start(&mut self, leaf: Option<usize>) -> Outcome<()> {
        self.enter_first_states(leaf, Transition::default());
        if !self.errors.is_empty() {
            self.count(if leaf.is_some() { "error: from new_in" } else { "error: from new" });
            self.leave_all();
        }
        self.conclude(())
    }

    pub fn stop(&mut self) -> Outcome<()> {
        self.leave_all();
        self.count_if(!self.errors.is_empty(), "error: from stop");
        self.conclude(())
    }

    pub fn restart(&mut self) -> Outcome<()> {
        let departure = self.departure(0, Some(self.visits[0].children[0]));
        self.leave_all();
        self.enter_first_states(None, departure);
        self.count_if(!self.errors.is_empty(), "error: from restart");
        self.conclude(())
    }

    pub fn handle(&mut self, event: usize, payload: u32) -> Outcome<Verdict> {
        let message = self.message(event, payload);
        self.catch_up();
        let verdict = self.receive(message);
        self.conclude(verdict)
    }

    pub fn handle_typed(&mut self, event: usize, payload: u32) -> Outcome<Verdict> {
        let message = self.message(event, payload);
        let verdict = self.receive(message);
        self.conclude(verdict)
    }

    /// Gives whether a row fired.
    pub fn tick(&mut self, dt: Duration) -> Outcome<bool> {
        let firings = self.firings;
        if !self.is_done(0) {
            self.pass(dt);
        }
        self.conclude(self.firings > firings)
    }

    /// Whether `force` or `back` could enter `leaf`, as far as data goes.
    pub fn has_defaults(&self, leaf: usize) -> bool {
        self.chart.states[leaf].datum.as_ref().is_none_or(|datum| datum.has_default)
    }

    pub fn force(&mut self, leaf: usize) -> Outcome<()> {
        self.jump_to(leaf, true);
        self.conclude(())
    }

    pub fn back(&mut self) -> Outcome<bool> {
        let Some(&leaf) = self.recent.last().filter(|&&leaf| self.has_defaults(leaf)) else { return Ok(false) };
        self.recent.pop();
        self.jump_to(leaf, false);
        self.conclude(true)
    }

    fn conclude<T>(&mut self, value: T) -> Outcome<T> {
        self.ledger.assert_only_open(&self.kept);
        std::mem::take(&mut self.errors).into_iter().next().map_or(Ok(value), Err)
    }

    pub(super) fn enter_first_states(&mut self, leaf: Option<usize>, departure: Transition) {
        self.last_child.clear();
        self.recent.clear();
        self.owed.clear();
        let state = leaf.unwrap_or(self.chart.states[ROOT].children[0]);
        let top = *self.chart.lineage(state).iter().rev().nth(1).unwrap();
        let visit = self.lay_out(0, top, &plainly(state));
        self.visits[0].children = vec![visit];
        self.follow_up(|interpreter| {
            interpreter.arrive(visit, |interpreter| interpreter.enter(visit, &mut BTreeMap::new()));
            interpreter.announce(&Transition { entered: interpreter.states_in(visit), ..departure });
        });
    }

    pub(super) fn leave_all(&mut self) {
        let before = self.active_states();
        self.exit(0, &before);
        for signal in std::mem::take(&mut self.queue) {
            if let Signal::Event(message) = signal {
                self.settle(message, "event: dropped");
            }
        }
        self.drop_kept();
        self.visits = vec![Visit::default()];
    }

    fn jump_to(&mut self, leaf: usize, is_recorded: bool) {
        let (before, jump) = (self.active_states(), Jump::Go(plainly(leaf)));
        let transition = self.transition(Scene::new(0, &before), &jump, &[], None, is_recorded);
        self.announce(&transition);
        self.drain();
        self.catch_up();
        self.count_if(!self.kept.is_empty(), "defer: a round after force or back");
        self.round();
    }
}
