//! Taking a machine apart into its status, and building one from that.

use super::time::Running;
use super::{Id, Interpreter};
use crate::chart::Row;

impl Interpreter<'_> {
    /// The variant of `status()`, and its data.
    pub(super) fn status(&self) -> String {
        let visit = self.chart.status_variants().into_iter().find_map(|state| self.visit_of(state)).unwrap();
        let data = self.lineage(visit).into_iter().filter_map(|outer| self.visits[outer].token.as_ref());
        format!("S{} {:?}", self.visits[visit].state, Vec::from_iter(data))
    }

    /// `from_status(into_status(), elapsed())`.
    pub fn rebuild_from_status(&mut self) {
        self.count("status: rebuilt");
        let (active, elapsed) = (self.subtree(0), self.visits[self.visit_of(self.active_leaves()[0]).unwrap()].elapsed);
        for (id, visit) in self.visits.iter_mut().enumerate() {
            visit.saved.clear();
            visit.token.take_if(|_| !active.contains(&id));
            (visit.elapsed, visit.ticks) = (elapsed, 0);
        }
        let passed = elapsed.as_millis() as u64;
        for (visit, index) in self.timers() {
            let running = &mut self.visits[visit].timers[index];
            *running = running.afresh();
            if running.timer.is_expression {
                (running.unstarted_after, running.left) = (Some(passed), None);
            } else {
                self.go_on_from(passed, visit, index);
            }
        }
        self.drop_kept();
        self.last_child.clear();
        self.recent.clear();
        self.owed.clear();
        self.reloaded();
    }

    pub(super) fn start_timers_from_a_status(&mut self) {
        for (visit, index) in self.timers() {
            let running = &mut self.visits[visit].timers[index];
            if let Some(passed) = running.unstarted_after {
                self.world.count(running.timer.length);
                *running = running.afresh();
                self.count("status: a timer's expression runs late");
                self.go_on_from(passed, visit, index);
            }
        }
    }

    fn go_on_from(&mut self, elapsed: u64, visit: Id, index: usize) {
        let state = self.visits[visit].state;
        let running = &mut self.visits[visit].timers[index];
        let (timer, length) = (running.timer, u64::from(running.timer.length));
        if timer.in_ticks {
            return;
        }
        if timer.repeats {
            running.left = Some(length - elapsed.checked_rem(length).unwrap_or(0));
        } else if elapsed < length {
            running.left = Some(length - elapsed);
        } else {
            // No row is tried after one that is sure to match.
            let is_sure =
                |row: &Row| row.guard.is_none() && row.attempt.is_none() && !self.chart.may_exclude(row, state);
            let rows = self.chart.timer_rows(state, timer);
            let waits = rows.iter().find(|row| !row.only_stays() || is_sure(row)).is_some_and(|row| !row.only_stays());
            (running.left, running.is_pending, running.is_overdue) = (None, waits, waits);
            self.count("status: an after was due");
        }
    }

    /// Whether a timer needs a tick at once, for being from a status.
    pub(super) fn has_timers_from_a_status(&self) -> bool {
        let is_urgent = |running: &Running| running.is_overdue || running.unstarted_after.is_some();
        self.timers().into_iter().any(|(visit, index)| is_urgent(&self.visits[visit].timers[index]))
    }
}
