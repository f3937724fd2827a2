//! Leaving, saving and entering states.

use super::code::{Failed, Given, Scene};
use super::search::Match;
use super::transitions::Transition;
use super::{Id, Interpreter, Signal, Visit};
use crate::chart::*;
use crate::values::Token;

impl Interpreter<'_> {
    pub(super) fn fire(&mut self, row: Match) {
        if let Ok(arm) = self.commit_to(&row) {
            let transition = self.take_arm(row, arm);
            self.announce(&transition);
        }
    }

    /// Chooses the row's arm. Unless that fails, the row has fired.
    pub(super) fn commit_to(&mut self, matched: &Match) -> Result<usize, Failed> {
        let (row, before) = (&self.chart.rows[matched.row], self.active_states());
        self.used.push(matched.row);
        let arm = self.choose_arm(row, Scene::of(matched, &before))?;
        self.firings += 1;
        self.trace.push(format!("row {} from S{}", matched.row, self.visits[matched.source].state));
        self.count_if(row.trigger == Trigger::AnyEvent, "trigger *: fires");
        self.count_if(row.codes().any(|code| code.sights.contains(&Sight::Dt)), "tick(dt): fires");
        let is_from_a_leaf = self.declared(matched.source).children.is_empty();
        self.count_if(row.trigger == Trigger::Done && is_from_a_leaf, "leaf + done: fires");
        Ok(arm)
    }

    pub(super) fn take_arm(&mut self, matched: Match, arm: usize) -> Transition {
        let (row, before) = (&self.chart.rows[matched.row], self.active_states());
        let (jump, effect) = &row.arms[arm];
        let effects = [(effect, "error: in an arm's action"), (&row.effect, "error: in a row's action")];
        let trigger =
            matched.bindings.message.map_or_else(|| self.chart.trigger_name(row), |it| format!("E{}", it.event));
        let transition = self.transition(Scene::of(&matched, &before), jump, &effects, matched.token, true);
        for (ways, states) in self.ways.iter_mut().zip([&transition.entered, &transition.left]) {
            ways.extend(states.iter().map(|&state| (state, matched.row)));
        }
        Transition { row: Some((matched.row, trigger)), ..transition }
    }

    /// Each effect comes with what its error counts as. `won` is the token that an attempt has bound.
    pub(super) fn transition(
        &mut self,
        scene: Scene,
        jump: &Jump,
        effects: &[(&Effect, &'static str)],
        mut won: Option<Token>,
        is_recorded: bool,
    ) -> Transition {
        let (source, before, state_before) = (scene.source, scene.active, self.active_leaves()[0]);
        let old = self.in_the_way(source, jump);
        let transition = self.departure(source, old);
        let saves = matches!(jump, Jump::Push(to) if !self.restarts(source, to.state));
        let destination = if let Jump::Go(to) | Jump::Push(to) = jump { Some(to) } else { None };
        let entered = destination.map(|to| self.outermost_entered(to.state));

        self.is_midway = old.is_some();
        if let Some(old) = old {
            self.record_history(old);
            if saves {
                self.suspend(old, before)
            } else {
                self.exit(old, before)
            }
            if let (Jump::Go(_), Some(entered)) = (jump, entered)
                && entered != self.visits[old].state
            {
                self.discard_for(self.visits[old].parent, entered, before);
            }
        }

        let mut given = Given::new();
        for named in destination.map(Destination::all).unwrap_or_default() {
            given.extend(named.argument.as_ref().map(|argument| match argument {
                Argument::Fresh => (named.state, self.world.token()),
                Argument::Found => (named.state, self.world.token_for(&scene.bindings.found)),
                Argument::Won => (named.state, won.take().unwrap()),
                Argument::Moved(name) => {
                    let owner = self.owner(source, name);
                    (named.state, self.visits[owner].token.take().unwrap())
                }
            }));
        }
        effects.iter().for_each(|(effect, failure)| self.perform(effect, scene, &mut given, failure));

        let Some(old) = old else { return transition };
        let parent = self.visits[old].parent;
        if saves {
            self.visits[parent].saved.push(old)
        } else {
            self.drop_data(old)
        }
        let new = match destination.zip(entered) {
            Some((destination, entered)) => self.lay_out(parent, entered, destination),
            None => self.visits[parent].saved.pop().unwrap(),
        };
        *self.visits[parent].children.iter_mut().find(|child| **child == old).unwrap() = new;
        if let Some(capacity) = self.chart.history.filter(|_| is_recorded && self.active_leaves()[0] != state_before) {
            self.recent.push(state_before);
            self.recent.drain(..self.recent.len().saturating_sub(capacity));
        }
        self.arrive(new, |interpreter| match destination {
            Some(_) => interpreter.enter(new, &mut given),
            None => interpreter.resume(new),
        });
        if self.is_done(0) {
            self.drop_kept();
        }
        self.is_midway = false;
        Transition { entered: self.states_in(new), ..transition }
    }

    fn record_history(&mut self, left: Id) {
        for id in self.subtree(left) {
            let visit = &self.visits[id];
            if let Some(&child) = visit.saved.first().or(visit.children.first()) {
                self.last_child.insert(visit.state, self.visits[child].state);
            }
        }
    }

    pub(super) fn exit(&mut self, visit: Id, before: &[usize]) {
        self.visits[visit].children.clone().into_iter().rev().for_each(|child| self.exit(child, before));
        self.discard(visit, 0, before);
        self.run_hooks(Hook::Exit, Scene::new(visit, before));
    }

    fn suspend(&mut self, saved: Id, before: &[usize]) {
        for visit in self.subtree(saved).into_iter().rev() {
            self.run_hooks(Hook::Suspend, Scene::new(visit, before));
            self.visits[visit].timers.iter_mut().for_each(|timer| timer.forget_this_tick());
        }
    }

    fn resume(&mut self, saved: Id) {
        let after = self.active_states();
        self.subtree(saved).into_iter().for_each(|visit| self.run_hooks(Hook::Resume, Scene::new(visit, &after)));
    }

    fn discard(&mut self, parent: Id, keep: usize, before: &[usize]) {
        for saved in self.visits[parent].saved.split_off(keep).into_iter().rev() {
            self.exit(saved, before);
            self.drop_data(saved);
        }
    }

    fn discard_for(&mut self, parent: Id, entered: usize, before: &[usize]) {
        let oldest_copy = self.visits[parent].saved.iter().position(|&saved| self.visits[saved].state == entered);
        if let Some(keep) = if self.can_pop(entered, &mut Vec::new()) { oldest_copy } else { Some(0) } {
            self.discard(parent, keep, before);
        }
    }

    fn can_pop(&self, child: usize, tried: &mut Vec<usize>) -> bool {
        let (chart, parent) = (self.chart, self.chart.parent(child));
        if tried.contains(&child) || parent == ROOT && chart.states[child].is_final {
            return false;
        }
        tried.push(child);
        let is_near = |&source: &usize| chart.contains(child, source) || chart.contains(source, child);
        let rows =
            chart.rows.iter().filter(|row| chart.members(row).iter().any(is_near) && !chart.excludes(row, child));
        rows.flat_map(|row| row.arms.iter().map(move |(jump, _)| (row, jump))).any(|(row, jump)| match jump {
            // From further out, it would use another stack.
            Jump::Pop => chart.members(row).iter().any(|source| is_near(source) && chart.contains(parent, *source)),
            Jump::Go(to) => chart.states[parent]
                .children
                .iter()
                .any(|&sibling| chart.contains(sibling, to.state) && self.can_pop(sibling, tried)),
            Jump::Stay | Jump::Push(_) | Jump::Reject(_) | Jump::Defer(_) => false,
        })
    }

    fn drop_data(&mut self, left: Id) {
        self.subtree(left).into_iter().for_each(|visit| self.visits[visit].token = None);
    }

    /// Makes the visits for `state` and all that is entered with it, without running anything.
    pub(super) fn lay_out(&mut self, parent: Id, state: usize, destination: &Destination) -> Id {
        let (chart, named) = (self.chart, destination.all());
        if let Some(recall) = named.iter().find(|named| named.state == state).and_then(|named| named.recall) {
            let recalled = self.lay_out_by(parent, state, &|interpreter, outer| {
                interpreter.last_child.get(&outer).copied().filter(|_| outer == state || recall == Recall::Deep)
            });
            return if self.is_done(recalled) { self.lay_out_by(parent, state, &|_, _| None) } else { recalled };
        }
        let wanted = chart.states[state]
            .children
            .iter()
            .find(|&&child| named.iter().any(|named| chart.contains(child, named.state)));
        let visit = self.add_visit(parent, state);
        self.visits[visit].children = self
            .children_entered(state, wanted.copied())
            .into_iter()
            .map(|child| self.lay_out(visit, child, destination))
            .collect();
        visit
    }

    fn lay_out_by(&mut self, parent: Id, state: usize, choose: &dyn Fn(&Self, usize) -> Option<usize>) -> Id {
        let visit = self.add_visit(parent, state);
        self.visits[visit].children = self
            .children_entered(state, choose(self, state))
            .into_iter()
            .map(|child| self.lay_out_by(visit, child, choose))
            .collect();
        visit
    }

    fn add_visit(&mut self, parent: Id, state: usize) -> Id {
        self.visits.push(Visit { state, parent, ..Visit::default() });
        self.visits.len() - 1
    }

    fn children_entered(&self, state: usize, wanted: Option<usize>) -> Vec<usize> {
        let State { children, is_parallel, .. } = &self.chart.states[state];
        if *is_parallel { children.clone() } else { wanted.or(children.first().copied()).into_iter().collect() }
    }

    pub(super) fn enter(&mut self, outermost: Id, given: &mut Given) {
        let after = self.active_states();
        for visit in self.subtree(outermost) {
            let state = self.visits[visit].state;
            self.states_entered.insert(state);
            self.visits[visit].token =
                self.declared(visit).datum.as_ref().map(|_| given.remove(&state).unwrap_or_else(|| self.world.token()));
            self.run_hooks(Hook::Enter, Scene::new(visit, &after));
            self.start_timers(visit);
        }
    }

    /// Runs `hooks`, and queues `done` for the leaves in `arrived`, and each state that they have made done.
    pub(super) fn arrive(&mut self, arrived: Id, hooks: impl FnOnce(&mut Self)) {
        let (mut done, states) = (Vec::new(), self.states_in(arrived));
        self.trace.extend(states.iter().map(|state| format!("enter S{state}")));
        self.world.arrivals.borrow_mut().extend(states);
        self.collect_done(0, &self.subtree(arrived), &mut done);
        done.retain(|&state| self.chart.rows.iter().any(|row| self.chart.is_done_row_of(row, state)));
        self.owed.extend(&done);
        hooks(self);
        self.queue.extend(done.into_iter().map(Signal::Done));
    }

    /// Returns whether `visit` is a final state among `arrived`, or is done because of one.
    fn collect_done(&self, visit: Id, arrived: &[Id], done: &mut Vec<usize>) -> bool {
        let is_new_final = |visit: Id| arrived.contains(&visit) && self.declared(visit).is_final;
        let (state, mut has_cause) = (self.visits[visit].state, false);
        for &child in &self.visits[visit].children {
            has_cause |=
                self.collect_done(child, arrived, done) && (self.declared(visit).is_parallel || is_new_final(child));
        }
        let is_newly_done = has_cause && self.is_done(visit);
        let is_new_leaf = arrived.contains(&visit) && self.chart.is_open_leaf(state);
        done.extend((is_newly_done || is_new_leaf).then_some(state));
        is_newly_done || is_new_final(visit)
    }
}
