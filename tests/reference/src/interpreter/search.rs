//! Which rows match.

use super::code::{Bindings, Scene};
use super::{Id, Interpreter};
use crate::chart::*;
use crate::values::Token;

/// A row for one of its members, with what it has bound.
pub struct Match {
    pub row: usize,
    pub source: Id,
    pub bindings: Bindings,
    pub token: Option<Token>,
}

impl Match {
    pub fn new(row: usize, source: Id, bindings: Bindings) -> Self {
        Self { row, source, bindings, token: None }
    }
}

/// What is searched for: an event or, without a message, a tick.
#[derive(Clone, Copy, Default)]
pub struct Offer<'o> {
    pub bindings: Bindings,
    /// The sources whose rows are skipped.
    pub closed: &'o [usize],
    pub has_deadline: bool,
    /// For `can`, which takes each attempt to pass.
    pub skips_attempts: bool,
}

#[derive(Default)]
pub struct Found {
    pub firing: Vec<Match>,
    pub deferring: Vec<Match>,
    pub rejecting: Vec<Match>,
    /// Why the first row that was tried did not match.
    pub reason: Option<&'static str>,
    /// Whether an attempt's error ended the search.
    pub has_failed: bool,
}

impl Interpreter<'_> {
    /// Each row that is tried for `offer`, with each of its members that is active.
    pub(super) fn candidates(&self, offer: Offer) -> Vec<Match> {
        let is_tried =
            |row: &Row| offer.bindings.message.map_or(row.trigger == Trigger::Tick, |it| row.is_on(it.event));
        let mut candidates = Vec::new();
        for (index, row) in self.chart.rows.iter().enumerate().filter(|(_, row)| is_tried(row)) {
            let open = self.chart.members(row).into_iter().filter(|member| !offer.closed.contains(member));
            let sources = open.filter_map(|member| self.visit_of(member));
            candidates.extend(sources.map(|source| Match::new(index, source, offer.bindings)));
        }
        candidates
    }

    /// Tries the rows in every region, and fires none.
    pub(super) fn search(&mut self, offer: Offer) -> Found {
        let (chart, active) = (self.chart, self.active_states());
        let (mut found, mut matched, mut left) = (Found::default(), Vec::new(), Vec::new());
        for mut candidate in self.candidates(offer) {
            let (row, source) = (&chart.rows[candidate.row], candidate.source);
            let (state, scene) = (self.visits[source].state, Scene::of(&candidate, &active));
            let is_searched = matched.iter().all(|&earlier| chart.in_different_regions(earlier, state));
            if !is_searched || found.firing.iter().any(|earlier| earlier.row == candidate.row) {
                continue;
            }
            if let Err(why) = self.applies(&candidate) {
                found.reason = found.reason.or(why);
                continue;
            }
            if !self.guard_holds(&mut candidate, scene) {
                found.reason = found.reason.or(Some("Guard"));
                continue;
            }
            let in_the_way = row.arms.iter().filter_map(|(jump, _)| self.in_the_way(source, jump));
            let leaves: Vec<Id> = in_the_way.flat_map(|visit| self.subtree(visit)).collect();
            if row.rejects() || row.defers() {
                self.used.push(candidate.row);
                if !offer.has_deadline {
                    self.evaluate_deadline(row, &found.deferring);
                }
                if row.rejects() { &mut found.rejecting } else { &mut found.deferring }.push(candidate);
            } else if !left.contains(&source) && !leaves.iter().any(|visit| left.contains(visit)) {
                match if offer.skips_attempts { Ok(true) } else { self.attempt_passes(&mut candidate, scene) } {
                    Ok(true) => found.firing.push(candidate),
                    Ok(false) => {
                        found.reason = found.reason.or(Some("Guard"));
                        continue;
                    }
                    Err(_) => return Found { has_failed: true, ..found },
                }
                left.extend(leaves);
            }
            matched.push(state);
        }
        found
    }

    /// The first row with this source and trigger that matches, unless an attempt fails before it.
    pub(super) fn first_match(&mut self, source: Id, trigger: &Trigger) -> Option<Match> {
        let (chart, state, active) = (self.chart, self.visits[source].state, self.active_states());
        for (index, row) in chart.rows.iter().enumerate() {
            let (mut candidate, scene) = (Match::new(index, source, Bindings::default()), Scene::new(source, &active));
            if row.trigger == *trigger
                && chart.members(row).contains(&state)
                && self.applies(&candidate).is_ok()
                && self.guard_holds(&mut candidate, scene)
                && self.attempt_passes(&mut candidate, scene).ok()?
            {
                return Some(candidate);
            }
        }
        None
    }

    /// All that is tested before the guard. A row that is ruled out by its `except` gives no reason.
    pub(super) fn applies(&self, candidate: &Match) -> Result<(), Option<&'static str>> {
        let (row, active) = (&self.chart.rows[candidate.row], self.active_states());
        if row.except.iter().any(|state| active.contains(state)) {
            return Err(None);
        }
        if let Some(reason) = self.stack_refusal(row, candidate.source) {
            return Err(Some(reason));
        }
        match (&row.trigger, candidate.bindings.message) {
            (Trigger::Events(_, Pattern::Below(limit)), Some(message)) if message.payload >= *limit => {
                Err(Some("Guard"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn stack_refusal(&self, row: &Row, source: Id) -> Option<&'static str> {
        match &row.arms[0].0 {
            Jump::Pop if self.popped_parent(source).is_none() => Some("StackEmpty"),
            Jump::Push(to) if !self.restarts(source, to.state) && self.is_full(self.chart.parent(to.state)) => {
                Some("StackFull")
            }
            _ => None,
        }
    }

    fn is_full(&self, parent: usize) -> bool {
        let capacity = self.chart.stack.unwrap_or(self.chart.states[parent].children.len().max(8));
        self.visits[self.visit_of(parent).unwrap()].saved.len() == capacity
    }

    /// Whether `push child` from `source` only restarts it.
    pub(super) fn restarts(&self, source: Id, child: usize) -> bool {
        let source = self.visits[source].state;
        self.visit_of(child).is_some() && source != child && self.chart.contains(source, child)
    }

    fn popped_parent(&self, source: Id) -> Option<Id> {
        self.lineage(source).into_iter().find(|&visit| !self.visits[visit].saved.is_empty())
    }

    /// The outermost state that a jump to `target` enters: the target if it is active.
    pub(super) fn outermost_entered(&self, target: usize) -> usize {
        self.chart.lineage(target).into_iter().rev().find(|&state| self.visit_of(state).is_none()).unwrap_or(target)
    }

    /// The outermost visit that `jump` leaves or saves.
    pub(super) fn in_the_way(&self, source: Id, jump: &Jump) -> Option<Id> {
        let active_child = |parent: Id| self.visits[parent].children[0];
        match jump {
            Jump::Stay | Jump::Reject(_) | Jump::Defer(_) => None,
            Jump::Pop => self.popped_parent(source).map(active_child),
            Jump::Go(to) | Jump::Push(to) => {
                let entered = self.outermost_entered(to.state);
                self.visit_of(entered).or_else(|| self.visit_of(self.chart.parent(entered)).map(active_child))
            }
        }
    }
}
