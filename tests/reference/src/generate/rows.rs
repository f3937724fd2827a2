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
    let names = chart.lineage(members[0]).into_iter().filter_map(|state| Some(chart.states[state].datum.clone()?.name));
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
        let (source, except) = (self.source(&trigger)?, self.except());
        let mut row =
            Row { source, except, trigger, guard: None, scrutinee: None, arms: Vec::new(), effect: Effect::default() };
        let members = Some(self.chart.members(&row)).filter(|members| !members.is_empty())?;
        let data = visible_data(&self.chart, &members);
        row.guard = self
            .maybe(Feature::Guards, if row.trigger == Trigger::Tick { 90 } else { 40 })
            .then(|| self.code(&row.trigger, &data));
        if matches!(row.trigger, Trigger::Hooks(_)) {
            row.arms.push((Jump::Stay, Effect::default()));
            row.effect = Effect { action: Some(self.code(&row.trigger, &data)), raises: self.raises(&row.trigger, 12) };
            return Some(row);
        }

        let is_match = self.maybe(Feature::Matches, 15);
        row.scrutinee = is_match.then(|| self.code(&row.trigger, &data));
        let mut left_for_row = data.clone();
        for _ in 0..if is_match { self.rng.usize(2..4) } else { 1 } {
            let jump = self.jump(&members, &data, is_match)?;
            let (moved, given) = moved_and_given(&self.chart, &jump);
            let mut seen: Vec<String> =
                data.iter().filter(|name| !moved.contains(name) && !given.contains(name)).cloned().collect();
            left_for_row.retain(|name| seen.contains(name));
            seen.extend(given);
            let effect = if is_match { self.effect(&row.trigger, &seen) } else { Effect::default() };
            row.arms.push((jump, effect));
            if !is_match {
                left_for_row = seen;
            }
        }
        row.effect = self.effect(&row.trigger, &left_for_row);
        let only_stays = row.arms.iter().all(|(jump, _)| matches!(jump, Jump::Stay));
        (row.trigger != Trigger::Tick || !only_stays).then_some(row)
    }

    fn trigger(&mut self) -> Trigger {
        use Hook::{Enter, Exit, Resume, Suspend, Update};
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
        if self.maybe(Feature::Finals, 15) {
            return Trigger::Done;
        }
        let count = if self.maybe(Feature::Lists, 15) { 2 } else { 1 };
        let events = self.rng.choose_multiple(0..self.chart.payloads.len(), count);
        let patterns = [Pattern::Bare, Pattern::Binding, Pattern::Below(self.rng.u32(1..4))];
        let have_payloads = events.iter().all(|&event| self.chart.payloads[event]) && self.has(Feature::Guards);
        Trigger::Events(events, patterns[if have_payloads { self.rng.usize(..3) } else { 0 }])
    }

    fn source(&mut self, trigger: &Trigger) -> Option<Source> {
        if *trigger != Trigger::Done && self.chance(12) {
            return Some(Source::Any);
        }
        if *trigger != Trigger::Done && !self.chart.tags.is_empty() && self.chance(12) {
            return Some(Source::Tag(self.rng.usize(..self.chart.tags.len())));
        }
        let count = if self.maybe(Feature::Lists, 25) { self.rng.usize(2..4) } else { 1 };
        let states = self.states_where(count, |chart, state| match trigger {
            Trigger::Hooks(_) => true,
            Trigger::Done => can_be_done(chart, state),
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
        let has_stack = |member: usize| {
            let mut jumps = self.chart.rows.iter().flat_map(|row| &row.arms);
            jumps.any(
                |(jump, _)| matches!(jump, Jump::Push(to) if self.chart.contains(self.chart.parent(to.state), member)),
            )
        };
        if !is_arm && members.iter().all(|&member| has_stack(member)) && self.chance(35) {
            return Some(Jump::Pop);
        }
        // Mostly nearby, or a run would seldom stay in a region for long.
        let scope = if self.chance(55) { self.chart.parent(members[0]) } else { ROOT };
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

    fn effect(&mut self, trigger: &Trigger, data: &[String]) -> Effect {
        Effect {
            action: self.maybe(Feature::Actions, 60).then(|| self.code(trigger, data)),
            raises: self.raises(trigger, 25),
        }
    }

    /// A row raises only events after its own, which avoids most cycles.
    fn raises(&mut self, trigger: &Trigger, percent: u32) -> Vec<(usize, u32)> {
        let first = match trigger {
            Trigger::Events(events, _) => events.iter().max().map_or(0, |last| last + 1),
            Trigger::Hooks(_) | Trigger::Done => self.chart.payloads.len() - 2,
            _ => 0,
        };
        let mut raises = Vec::new();
        while first < self.chart.payloads.len() && raises.len() < 2 && self.maybe(Feature::Raises, percent) {
            raises.push((self.rng.usize(first..self.chart.payloads.len()), self.rng.u32(..4)));
        }
        raises
    }

    fn code(&mut self, trigger: &Trigger, data: &[String]) -> Code {
        let offers = [
            (Sight::State, true),
            (Sight::Active, true),
            (Sight::Elapsed, self.chart.clock),
            (Sight::Ticks, self.has(Feature::TickCounts)),
            (Sight::Previous, self.chart.history.is_some()),
            (Sight::Alive, self.has(Feature::Data) && *trigger == Trigger::Hooks(vec![Hook::Enter])),
        ];
        let mut sights: Vec<Sight> = offers
            .into_iter()
            .filter(|(_, is_offered)| *is_offered && self.chance(35))
            .map(|(sight, _)| sight)
            .collect();
        sights.extend(data.iter().filter(|_| self.chance(60)).cloned().map(Sight::Datum));
        sights.extend(matches!(trigger, Trigger::Events(_, Pattern::Binding)).then_some(Sight::Payload));
        self.codes_made += 1;
        Code { id: self.codes_made, sights }
    }
}
