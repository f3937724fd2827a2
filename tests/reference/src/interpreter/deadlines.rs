//! How long `defer for` keeps an event.

use std::time::Duration;

use super::Interpreter;
use super::search::Match;
use crate::chart::*;

#[derive(Clone, PartialEq)]
pub struct Countdown {
    pub in_ticks: bool,
    /// Milliseconds or ticks.
    pub left: u64,
    pub stands_still: bool,
}

impl Countdown {
    pub fn runs(&self, in_ticks: bool) -> bool {
        self.in_ticks == in_ticks && !self.stands_still
    }
}

impl Interpreter<'_> {
    /// Runs the expression of the first `defer for` that matches, even if the event then finds no room.
    pub(super) fn evaluate_deadline(&mut self, row: &Row, earlier: &[Match]) {
        let is_first = earlier.iter().all(|it| self.chart.rows[it.row].deadline().is_none());
        if let Some(deadline) = row.deadline().filter(|_| is_first) {
            self.count_if(deadline.is_expression, "defer for: an expression");
            self.deadline_length =
                if deadline.is_expression { self.world.deadline(deadline.length) } else { deadline.length };
        }
    }

    /// What the rows that have just deferred a kept event do to its deadline.
    pub(super) fn set_deadline(&mut self, place: usize, deferring: &[Match]) {
        let deadlines: Vec<Option<Deadline>> = deferring.iter().map(|it| self.chart.rows[it.row].deadline()).collect();
        if let (None, Some(first)) = (&self.kept[place].deadline, deadlines.iter().flatten().next()) {
            self.kept[place].deadline =
                Some(Countdown { in_ticks: first.in_ticks, left: self.deadline_length.into(), stands_still: false });
        }
        if let Some(deadline) = &mut self.kept[place].deadline {
            let stands_still = deadlines.iter().any(Option::is_none);
            deadline.stands_still = stands_still;
            self.count_if(stands_still, "defer for: stands still");
        }
    }

    fn shorten_deadlines(&mut self, in_ticks: bool, by: u64) {
        for deadline in self.kept.iter_mut().flat_map(|kept| &mut kept.deadline).filter(|it| it.runs(in_ticks)) {
            deadline.left = deadline.left.saturating_sub(by);
        }
    }

    pub(super) fn advance_deadlines(&mut self, dt: Duration) {
        self.shorten_deadlines(false, dt.as_millis() as u64);
    }

    pub(super) fn count_tick_for_deadlines(&mut self) {
        self.shorten_deadlines(true, 1);
    }

    /// What is left of the nearest deadline of one kind, and its event's place.
    fn nearest_deadline(&self, in_ticks: bool) -> Option<(u64, usize)> {
        let deadlines = self.kept.iter().enumerate().filter_map(|(place, kept)| Some((kept.deadline.as_ref()?, place)));
        deadlines.filter(|(it, _)| it.runs(in_ticks)).map(|(it, place)| (it.left, place)).min()
    }

    pub(super) fn next_deadline(&self) -> Option<(Duration, usize)> {
        self.nearest_deadline(false).map(|(left, place)| (Duration::from_millis(left), place))
    }

    pub(super) fn expire_by_ticks(&mut self) {
        while let Some((0, place)) = self.nearest_deadline(true) {
            self.expire(place, "defer for: expires in ticks");
        }
    }

    /// `kind` is for the tally.
    pub(super) fn expire(&mut self, place: usize, kind: &'static str) {
        self.count(kind);
        let expired = self.kept.remove(place);
        self.settle(expired.message, "event: expired");
    }
}
