//! Which rows match.

use super::code::Scene;
use super::{Id, Interpreter};
use crate::chart::*;

impl Interpreter<'_> {
    /// Tries the rows for an event or a tick, in every region, and fires those that win.
    pub(super) fn react(&mut self, is_tried: impl Fn(&Row) -> bool, payload: u32) -> Result<(), &'static str> {
        if self.is_done(0) {
            return Err("Finished");
        }
        let chart = self.chart;
        let (mut matched, mut firing, mut left, mut reason) = (Vec::new(), Vec::<(usize, Id)>::new(), Vec::new(), None);
        for (index, row) in chart.rows.iter().enumerate().filter(|(_, row)| is_tried(row)) {
            for state in chart.members(row) {
                let is_searched = matched.iter().all(|&earlier| chart.in_different_regions(earlier, state));
                let Some(source) =
                    self.visit_of(state).filter(|_| is_searched && firing.iter().all(|&(row, _)| row != index))
                else {
                    continue;
                };
                if let Err(why) = self.matches(row, source, payload) {
                    reason = reason.or(why);
                    continue;
                }
                matched.push(state);
                let leaves: Vec<Id> = row
                    .arms
                    .iter()
                    .filter_map(|(jump, _)| self.in_the_way(source, jump))
                    .flat_map(|visit| self.subtree(visit))
                    .collect();
                if !left.contains(&source) && !leaves.iter().any(|visit| left.contains(visit)) {
                    firing.push((index, source));
                    left.extend(leaves);
                }
            }
        }
        firing.iter().for_each(|&(row, source)| self.fire(row, source, payload));
        if firing.is_empty() { Err(reason.unwrap_or("NoRow")) } else { Ok(()) }
    }

    /// The first row with this source and trigger that matches.
    pub(super) fn first_match(&mut self, source: Id, trigger: &Trigger) -> Option<usize> {
        let (chart, state) = (self.chart, self.visits[source].state);
        chart.rows.iter().position(|row| {
            row.trigger == *trigger && chart.members(row).contains(&state) && self.matches(row, source, 0).is_ok()
        })
    }

    /// A row that is ruled out by its `except` gives no reason.
    fn matches(&mut self, row: &Row, source: Id, payload: u32) -> Result<(), Option<&'static str>> {
        let active = self.active_states();
        if row.except.iter().any(|state| active.contains(state)) {
            return Err(None);
        }
        if let Some(reason) = self.stack_refusal(row, source) {
            return Err(Some(reason));
        }
        let fits = !matches!(row.trigger, Trigger::Events(_, Pattern::Below(limit)) if payload >= limit);
        if fits && self.guard_holds(row, Scene::new(source, &active, payload)) { Ok(()) } else { Err(Some("Guard")) }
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
            Jump::Stay => None,
            Jump::Pop => self.popped_parent(source).map(active_child),
            Jump::Go(to) | Jump::Push(to) => {
                let entered = self.outermost_entered(to.state);
                self.visit_of(entered).or_else(|| self.visit_of(self.chart.parent(entered)).map(active_child))
            }
        }
    }
}
