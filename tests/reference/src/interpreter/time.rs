//! The four steps of a tick.

use std::time::Duration;

use super::code::{Bindings, Scene};
use super::search::Offer;
use super::{Id, Interpreter};
use crate::chart::*;

#[derive(Clone)]
pub struct Running {
    pub timer: Timer,
    /// The first of its rows, and the member's place in that row.
    place: (usize, usize),
    /// Milliseconds or ticks; `None` for an `after` that is over or waits.
    pub left: Option<u64>,
    /// Due by its count, or waiting.
    pub is_pending: bool,
    /// Due in a status, with no step 3 since.
    pub is_overdue: bool,
    /// From a status, with an expression that has not run yet: the milliseconds that the status gave.
    pub unstarted_after: Option<u64>,
    began_waiting_in_this_tick: bool,
    is_in_this_third_step: bool,
}

impl Running {
    pub fn new(timer: Timer, place: (usize, usize)) -> Self {
        Self {
            timer,
            place,
            left: Some(timer.length.into()),
            is_pending: false,
            is_overdue: false,
            unstarted_after: None,
            began_waiting_in_this_tick: false,
            is_in_this_third_step: false,
        }
    }

    /// The same timer, just started.
    pub fn afresh(&self) -> Self {
        Self::new(self.timer, self.place)
    }

    pub fn forget_this_tick(&mut self) {
        (self.began_waiting_in_this_tick, self.is_in_this_third_step) = (false, false);
    }
}

impl Interpreter<'_> {
    pub(super) fn start_timers(&mut self, visit: Id) {
        let (chart, state) = (self.chart, self.visits[visit].state);
        for (index, row) in chart.rows.iter().enumerate() {
            let (Trigger::Timer(timer), Some(member)) =
                (&row.trigger, chart.members(row).iter().position(|&member| member == state))
            else {
                continue;
            };
            if !chart.timer_rows(state, *timer).is_empty()
                && self.visits[visit].timers.iter().all(|running| running.timer != *timer)
            {
                let length = if timer.is_expression { self.world.count(timer.length) } else { timer.length };
                let running = Running { left: Some(length.into()), ..Running::new(*timer, (index, member)) };
                self.visits[visit].timers.push(running);
            }
        }
    }

    /// Those of the active states, in table order, each as a visit and an index into its timers.
    pub(super) fn timers(&self) -> Vec<(Id, usize)> {
        let mut timers: Vec<(Id, usize)> = self
            .subtree(0)
            .into_iter()
            .flat_map(|visit| (0..self.visits[visit].timers.len()).map(move |index| (visit, index)))
            .collect();
        timers.sort_by_key(|&(visit, index)| self.visits[visit].timers[index].place);
        timers
    }

    fn each_timer(&mut self, change: impl Fn(&mut Running)) {
        self.timers().into_iter().for_each(|(visit, index)| change(&mut self.visits[visit].timers[index]));
    }

    /// Leaves out the timers whose place is in `resting`.
    pub(super) fn next_timer(&self, resting: &[(usize, usize)]) -> Option<(Duration, Id, usize)> {
        let timed = self.timers().into_iter().filter_map(|(visit, index)| {
            let running = &self.visits[visit].timers[index];
            Some((
                Duration::from_millis(
                    running.left.filter(|_| !running.timer.in_ticks && !resting.contains(&running.place))?,
                ),
                visit,
                index,
            ))
        });
        timed.min_by_key(|&(left, ..)| left)
    }

    pub(super) fn advance(&mut self, dt: Duration) {
        self.subtree(0).into_iter().for_each(|visit| self.visits[visit].elapsed += dt);
        self.advance_deadlines(dt);
        self.each_timer(|running| {
            running.left = running
                .left
                .map(|left| if running.timer.in_ticks { left } else { left.saturating_sub(dt.as_millis() as u64) })
        });
    }

    pub(super) fn pass(&mut self, dt: Duration) {
        self.count_tick_for_deadlines();
        self.follow_up(Self::catch_up);
        if self.is_done(0) {
            return;
        }
        self.start_timers_from_a_status();
        self.update(dt);
        self.move_clocks(dt);
        self.try_pending_timers();

        let guards = self.counted("guard");
        self.has_waited |= self.round() || self.counted("guard") > guards;
        self.expire_by_ticks();
        self.try_tick_rows(dt);
    }

    pub(super) fn update(&mut self, dt: Duration) {
        let bindings = Bindings { dt, ..Bindings::default() };
        self.follow_up(|interpreter| {
            let active = interpreter.active_states();
            for visit in interpreter.subtree(0) {
                interpreter.run_hooks(Hook::Update, Scene { bindings, ahead: dt, ..Scene::new(visit, &active) });
            }
            interpreter.count_tick();
        });
    }

    pub(super) fn try_tick_rows(&mut self, dt: Duration) {
        let bindings = Bindings { dt, ..Bindings::default() };
        if !self.is_done(0) {
            self.follow_up(|interpreter| {
                let found = interpreter.search(Offer { bindings, ..Offer::default() });
                found.firing.into_iter().for_each(|row| interpreter.fire(row));
            });
        }
    }

    fn move_clocks(&mut self, dt: Duration) {
        let (mut left, mut have_had_a_beat) = (dt, Vec::new());
        loop {
            let deadline = self.next_deadline().filter(|&(wait, _)| wait <= left);
            let limit = deadline.map_or(left, |(wait, _)| wait);
            if let Some((wait, visit, index)) = self.next_timer(&have_had_a_beat).filter(|&(wait, ..)| wait <= limit) {
                left -= wait;
                self.advance(wait);
                let running = &self.visits[visit].timers[index];
                have_had_a_beat.extend((running.timer.length == 0).then_some(running.place));
                self.try_timer(visit, index);
            } else if let Some((wait, place)) = deadline {
                left -= wait;
                self.advance(wait);
                self.expire(place, "defer for: expires in time");
            } else {
                break;
            }
        }
        if !self.is_done(0) {
            self.advance(left);
        }
    }

    fn try_pending_timers(&mut self) {
        self.each_timer(|running| {
            running.is_overdue = false;
            running.is_in_this_third_step = running.is_pending && !running.began_waiting_in_this_tick
        });
        while let Some((visit, index)) =
            self.timers().into_iter().find(|&(visit, index)| self.visits[visit].timers[index].is_in_this_third_step)
        {
            self.try_timer(visit, index);
        }
    }

    fn count_tick(&mut self) {
        self.subtree(0).into_iter().for_each(|visit| self.visits[visit].ticks += 1);
        self.each_timer(|running| {
            running.forget_this_tick();
            if running.timer.in_ticks {
                running.left = running.left.map(|left| left - 1);
                if running.left == Some(0) {
                    running.is_pending = true;
                    running.left = running.timer.repeats.then_some(running.timer.length.into());
                }
            }
        });
    }

    pub(super) fn try_timer(&mut self, visit: Id, index: usize) {
        let timer = self.visits[visit].timers[index].timer;
        let spend = |interpreter: &mut Self, has_fired: bool| {
            let waits = !has_fired && !timer.repeats;
            interpreter.has_waited |= waits;
            let running = &mut interpreter.visits[visit].timers[index];
            (running.is_pending, running.began_waiting_in_this_tick) = (waits, waits);
            running.is_in_this_third_step = false;
            if !timer.in_ticks {
                running.left = timer.repeats.then_some(timer.length.into());
            }
        };
        self.follow_up(|interpreter| interpreter.give_turn(visit, &Trigger::Timer(timer), spend));
    }
}
