//! Random rows that the language allows.

use super::{Feature, Generator};
use crate::chart::*;

fn can_be_done(chart: &Chart, state: usize) -> bool {
    let mut children = chart.states[state].children.iter();
    if chart.states[state].is_parallel {
        children.all(|&region| chart.states[region].is_final || can_be_done(chart, region))
    } else {
        children.any(|&child| chart.states[child].is_final)
    }
}

/// The state among `state` and its ancestors that has the datum `name`.
fn owner(chart: &Chart, state: usize, name: &str) -> Option<usize> {
    chart
        .lineage(state)
        .into_iter()
        .find(|&outer| chart.states[outer].datum.as_ref().is_some_and(|datum| datum.name == name))
}

/// The data names that every one of `members` sees.
fn visible_data(chart: &Chart, members: &[usize]) -> Vec<String> {
    let names = chart.data_around(members[0]).into_iter();
    names.filter(|name| members.iter().all(|&member| owner(chart, member, name).is_some())).collect()
}

/// The data names that a jump moves away, and those that it gives to its target.
fn moved_and_given(chart: &Chart, jump: &Jump) -> (Vec<String>, Vec<String>) {
    let (Jump::Go(destination) | Jump::Push(destination)) = jump else { return Default::default() };
    let (mut moved, mut given) = (Vec::new(), Vec::new());
    for named in destination.all() {
        if let Some(Argument::Moved(name)) = &named.argument {
            moved.push(name.clone());
        }
        given.extend(named.argument.as_ref().and(chart.states[named.state].datum.clone()).map(|datum| datum.name));
    }
    (moved, given)
}

impl Generator {
    pub(super) fn row(&mut self) -> Option<Row> {
        let trigger = self.trigger();
        let is_for_the_machine = trigger == Trigger::Hooks(vec![Hook::Transition]);
        let (source, except) =
            if is_for_the_machine { (Source::Any, Vec::new()) } else { (self.source(&trigger)?, self.except()) };
        let (guard, attempt, scrutinee, arms, effect) = Default::default();
        let mut row = Row { source, except, trigger, guard, attempt, scrutinee, arms, effect };
        let members = Some(self.chart.members(&row)).filter(|members| !members.is_empty())?;
        let data = visible_data(&self.chart, &members);
        row.guard = self.guard(&row, &data);
        if let Some(jump) = self.reject_or_defer(&row, &data) {
            row.arms.push((jump, Effect::default()));
            return Some(row);
        }
        row.attempt = self.attempt(&row, &data);
        if matches!(row.trigger, Trigger::Hooks(_)) {
            row.arms.push((Jump::Stay, Effect::default()));
            let action = Some(self.code_that_acts(&row, &data));
            let raises = if is_for_the_machine { Vec::new() } else { self.raises(&row.trigger, 12) };
            row.effect = Effect { action, raises };
            return Some(row);
        }

        let is_match = self.maybe(Feature::Matches, 15);
        row.scrutinee = is_match.then(|| self.code_that_acts(&row, &data));
        let mut left_for_row = data.clone();
        for _ in 0..if is_match { self.rng.usize(2..4) } else { 1 } {
            let mut jump = self.jump(&members, &data, is_match)?;
            self.pass_binding(&mut row, &mut jump);
            let (moved, given) = moved_and_given(&self.chart, &jump);
            let mut seen: Vec<String> =
                data.iter().filter(|name| !moved.contains(name) && !given.contains(name)).cloned().collect();
            left_for_row.retain(|name| seen.contains(name));
            seen.extend(given);
            let effect = if is_match { self.effect(&row, &seen) } else { Effect::default() };
            row.arms.push((jump, effect));
            if !is_match {
                left_for_row = seen;
            }
        }
        row.effect = self.effect(&row, &left_for_row);
        (row.trigger != Trigger::Tick || !row.only_stays() || self.has(Feature::Dt)).then_some(row)
    }

    fn reject_or_defer(&mut self, row: &Row, data: &[String]) -> Option<Jump> {
        if !matches!(row.trigger, Trigger::Events(..) | Trigger::AnyEvent) {
            return None;
        }
        if self.maybe(Feature::Rejects, 12) {
            return Some(Jump::Reject(self.maybe(Feature::Errors, 60).then(|| self.code(row, data))));
        }
        self.maybe(Feature::Defers, 30).then(|| Jump::Defer(self.deadline()))
    }

    fn deadline(&mut self) -> Option<Deadline> {
        self.maybe(Feature::Deadlines, 60).then(|| {
            let (in_ticks, is_expression) = (self.chance(45), self.chance(30));
            let steps = self.rng.u32(u32::from(in_ticks || !is_expression)..4);
            Deadline { in_ticks, is_expression, length: steps * if in_ticks { 1 } else { 10 } }
        })
    }

    /// Lets the target's argument use what the guard or the attempt binds.
    fn pass_binding(&mut self, row: &mut Row, jump: &mut Jump) {
        let (Jump::Go(to) | Jump::Push(to)) = jump else { return };
        if self.chart.states[to.state].datum.is_none() || to.recall.is_some() {
            return;
        }
        let attempt = row.attempt.as_mut().filter(|attempt| attempt.gives == Gain::Number && row.scrutinee.is_none());
        if let Some(attempt) = attempt {
            (attempt.gives, to.argument) = (Gain::Token, Some(Argument::Won));
        } else if row.guard.as_ref().is_some_and(|guard| guard.binds) {
            to.argument = Some(Argument::Found);
        }
    }

    fn trigger(&mut self) -> Trigger {
        use Hook::{Enter, Exit, Resume, Suspend, Update};
        if self.is_crowded && self.chance(50) {
            return self.events();
        }
        if self.maybe(Feature::Transitions, 7) {
            return Trigger::Hooks(vec![Hook::Transition]);
        }
        if self.maybe(Feature::Hooks, 22) {
            let choices: [&[Hook]; 7] =
                [&[Enter], &[Exit], &[Enter], &[Enter, Resume], &[Exit, Suspend], &[Suspend, Resume], &[Update]];
            let count = choices.len() - usize::from(!self.has(Feature::TickCounts));
            return Trigger::Hooks(choices[self.rng.usize(..count)].to_vec());
        }
        if self.maybe(Feature::Timers, 25) {
            let in_ticks = self.maybe(Feature::TickCounts, 35);
            let repeats = self.chance(30);
            let is_zero = repeats && !in_ticks && self.maybe(Feature::TickCounts, 30);
            let length = if is_zero { 0 } else { self.rng.u32(1..4) * if in_ticks { 1 } else { 10 } };
            return Trigger::Timer(Timer { repeats, in_ticks, is_expression: is_zero || self.chance(15), length });
        }
        if self.maybe(Feature::TickCounts, 10) {
            return Trigger::Tick;
        }
        if self.maybe(Feature::Finals, 15) || self.maybe(Feature::LeafDone, 10) {
            return Trigger::Done;
        }
        if self.maybe(Feature::AnyEvent, 12) {
            return Trigger::AnyEvent;
        }
        self.events()
    }

    fn events(&mut self) -> Trigger {
        let count = if self.maybe(Feature::Lists, 15) { 2 } else { 1 };
        let events = self.rng.choose_multiple(0..self.chart.payloads.len(), count);
        let patterns = [Pattern::Bare, Pattern::Binding, Pattern::Below(self.rng.u32(1..4))];
        let have_payloads = events.iter().all(|&event| self.chart.payloads[event]) && self.has(Feature::Guards);
        Trigger::Events(events, patterns[if have_payloads { self.rng.usize(..3) } else { 0 }])
    }

    fn source(&mut self, trigger: &Trigger) -> Option<Source> {
        let is_local = if self.is_loose { *trigger != Trigger::Done } else { matches!(trigger, Trigger::Events(..)) };
        if self.is_crowded && is_local && self.chance(70) {
            let is_in_crowd = |chart: &Chart, state| state > 1 && chart.contains(1, state);
            let state = self.state_where(|chart, state| is_in_crowd(chart, state) && !chart.states[state].is_final)?;
            return Some(Source::List(vec![state]));
        }
        if *trigger != Trigger::Done && self.chance(12) {
            return Some(Source::Any);
        }
        if *trigger != Trigger::Done && !self.chart.tags.is_empty() && self.chance(12) {
            return Some(Source::Tag(self.rng.usize(..self.chart.tags.len())));
        }
        let count = if self.maybe(Feature::Lists, 25) { self.rng.usize(2..4) } else { 1 };
        let takes_leaves = *trigger == Trigger::Done && self.maybe(Feature::LeafDone, 75);
        let states = self.states_where(count, |chart, state| match trigger {
            Trigger::Hooks(_) => true,
            Trigger::Done => can_be_done(chart, state) || takes_leaves && chart.is_open_leaf(state),
            _ => !chart.states[state].is_final,
        });
        (!states.is_empty()).then_some(Source::List(states))
    }

    /// One state that has siblings to stand in for it, so that no timer is ruled out by a sum of exceptions.
    fn except(&mut self) -> Vec<usize> {
        let count = usize::from(self.maybe(Feature::Except, 20));
        self.states_where(count, |chart, state| !chart.is_region(state))
    }

    fn jump(&mut self, members: &[usize], data: &[String], is_arm: bool) -> Option<Jump> {
        if self.chance(12) {
            return Some(Jump::Stay);
        }
        if !is_arm && self.maybe(Feature::Stacks, 25) {
            let child = self.state_where(|chart, state| {
                !chart.is_region(state) && members.iter().all(|&member| chart.contains(chart.parent(state), member))
            })?;
            return Some(Jump::Push(self.destination(child, &mut Vec::new())));
        }
        if !is_arm && members.iter().all(|&member| self.chart.has_stack_around(member)) && self.chance(35) {
            return Some(Jump::Pop);
        }
        // Mostly nearby, or a run would seldom stay in a region for long.
        let region =
            self.chart.regions_around(members[0]).first().copied().filter(|_| self.is_loose && self.chance(90));
        let scope = if let Some(region) = region {
            region
        } else if self.chance(if self.is_crowded { 85 } else { 55 }) {
            self.chart.parent(members[0])
        } else {
            ROOT
        };
        let target = self.state_where(|chart, state| {
            chart.contains(scope, state) && members.iter().all(|&member| !chart.in_different_regions(member, state))
        })?;
        let is_left = |name: &&String| {
            let mut owners = members.iter().filter_map(|&member| owner(&self.chart, member, name));
            owners.all(|owner| owner == target || !self.chart.contains(owner, target))
        };
        let mut movable = data.iter().filter(is_left).cloned().collect();
        Some(Jump::Go(self.destination(target, &mut movable)))
    }

    fn destination(&mut self, state: usize, movable: &mut Vec<String>) -> Destination {
        let mut destination = Destination { state, argument: None, recall: None, inner: Vec::new() };
        let inside: Vec<usize> =
            (state + 1..self.chart.states.len()).filter(|&inner| self.chart.contains(state, inner)).collect();
        let has_defaults =
            inside.iter().all(|&inner| self.chart.states[inner].datum.as_ref().is_none_or(|datum| datum.has_default));
        if !inside.is_empty() && has_defaults && self.maybe(Feature::Recall, 55) {
            destination.recall = self.rng.choice([Recall::Shallow, Recall::Deep]);
            return destination;
        }
        if let Some(datum) = self.chart.states[state].datum.clone()
            && (!datum.has_default || self.chance(50))
        {
            destination.argument = Some(movable.pop().map_or(Argument::Fresh, Argument::Moved));
        }
        while self.chance(30) {
            let is_free = |chart: &Chart, inner: usize| {
                destination.inner.iter().all(|other| chart.in_different_regions(other.state, inner))
            };
            let Some(inner) = self.state_where(|chart, inner| inside.contains(&inner) && is_free(chart, inner)) else {
                break;
            };
            let inner = self.destination(inner, movable);
            destination.inner.push(inner);
        }
        destination
    }

    fn effect(&mut self, row: &Row, data: &[String]) -> Effect {
        Effect {
            action: self.maybe(Feature::Actions, 60).then(|| self.code_that_acts(row, data)),
            raises: self.raises(&row.trigger, 25),
        }
    }

    /// A row raises only events after its own, which avoids most cycles.
    fn raises(&mut self, trigger: &Trigger, percent: u32) -> Vec<(usize, u32)> {
        let first = match trigger {
            Trigger::Events(events, _) => events.iter().max().map_or(0, |last| last + 1),
            Trigger::AnyEvent => self.chart.payloads.len() - 1,
            Trigger::Hooks(_) | Trigger::Done => self.chart.payloads.len() - 2,
            _ => 0,
        };
        let mut raises = Vec::new();
        while first < self.chart.payloads.len() && raises.len() < 2 && self.maybe(Feature::Raises, percent) {
            raises.push((self.rng.usize(first..self.chart.payloads.len()), self.rng.u32(..4)));
        }
        raises
    }
}
