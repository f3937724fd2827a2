//! The four steps of a tick.

use std::time::Duration;

use super::code::Scene;
use super::{Id, Interpreter};
use crate::chart::*;

pub struct Running {
    timer: Timer,
    /// The first of its rows, and the member's place in that row.
    place: (usize, usize),
    /// Milliseconds or ticks; `None` for an `after` that is over or waits.
    left: Option<u64>,
    /// Due by its count, or waiting.
    is_pending: bool,
    began_waiting_in_this_tick: bool,
    is_in_this_third_step: bool,
}

impl Running {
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
            let can_fire = |other: &Row| {
                other.trigger == row.trigger && chart.members(other).contains(&state) && !chart.excludes(other, state)
            };
            if chart.rows.iter().any(can_fire)
                && self.visits[visit].timers.iter().all(|running| running.timer != *timer)
            {
                let length = if timer.is_expression { self.world.count(timer.length) } else { timer.length };
                let (place, left) = ((index, member), Some(length.into()));
                self.visits[visit].timers.push(Running {
                    timer: *timer,
                    place,
                    left,
                    is_pending: false,
                    began_waiting_in_this_tick: false,
                    is_in_this_third_step: false,
                });
            }
        }
    }

    /// Those of the active states, in table order, each as a visit and an index into its timers.
    fn timers(&self) -> Vec<(Id, usize)> {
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

    fn advance(&mut self, dt: Duration) {
        self.subtree(0).into_iter().for_each(|visit| self.visits[visit].elapsed += dt);
        self.each_timer(|running| {
            running.left = running
                .left
                .map(|left| if running.timer.in_ticks { left } else { left.saturating_sub(dt.as_millis() as u64) })
        });
    }

    /// Returns whether a row fired.
    pub fn tick(&mut self, dt: Duration) -> bool {
        if self.is_done(0) {
            return false;
        }
        let mut fired = self.catch_up();
        if self.is_done(0) {
            return fired;
        }
        let active = self.active_states();
        for visit in self.subtree(0) {
            self.run_hooks(Hook::Update, Scene { dt, ..Scene::new(visit, &active, 0) });
        }
        self.count_tick();
        fired |= self.drain();

        let (mut left, mut have_had_a_beat) = (dt, Vec::new());
        while let Some((wait, visit, index)) = self.next_timer(&have_had_a_beat).filter(|&(wait, ..)| wait <= left) {
            left -= wait;
            self.advance(wait);
            let running = &self.visits[visit].timers[index];
            have_had_a_beat.extend((running.timer.length == 0).then_some(running.place));
            fired |= self.try_timer(visit, index);
        }
        if !self.is_done(0) {
            self.advance(left);
        }

        self.each_timer(|running| {
            running.is_in_this_third_step = running.is_pending && !running.began_waiting_in_this_tick
        });
        while let Some((visit, index)) =
            self.timers().into_iter().find(|&(visit, index)| self.visits[visit].timers[index].is_in_this_third_step)
        {
            fired |= self.try_timer(visit, index);
        }

        fired |= self.react(|row| row.trigger == Trigger::Tick, 0).is_ok();
        self.drain() || fired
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

    fn try_timer(&mut self, visit: Id, index: usize) -> bool {
        let timer = self.visits[visit].timers[index].timer;
        let row = self.first_match(visit, &Trigger::Timer(timer));
        let waits = row.is_none() && !timer.repeats;
        let spend = |interpreter: &mut Self| {
            let running = &mut interpreter.visits[visit].timers[index];
            (running.is_pending, running.began_waiting_in_this_tick) = (waits, waits);
            running.is_in_this_third_step = false;
            if !timer.in_ticks {
                running.left = timer.repeats.then_some(timer.length.into());
            }
        };
        self.has_waited |= waits;
        match row {
            Some(row) => self.fire_due(row, visit, spend),
            None => spend(self),
        }
        self.drain() || row.is_some()
    }
}
