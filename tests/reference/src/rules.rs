//! Seeded rules, and the charts that they are about.

use std::fmt;

use fastrand::Rng;

use crate::chart::*;
use crate::generate::{generate, generate_loose, generate_small};
use crate::tape::REPEATS;

/// Each list holds alternatives.
#[derive(Clone, Debug)]
pub enum Rule {
    Together(Vec<Vec<usize>>),
    Before(Vec<usize>, Vec<usize>),
    After(Vec<usize>, Vec<usize>),
    Reach(Vec<usize>),
}

impl Rule {
    pub fn is_broken_by_ending_in(&self, active: &[usize]) -> bool {
        matches!(self, Self::Together(lists) if lists.iter().all(|list| list.iter().any(|it| active.contains(it))))
    }

    /// Enters `state`, and says whether that breaks it. `has_come` is whether one of its second list has been entered.
    pub fn is_broken_by_entering(&self, state: usize, has_come: &mut bool) -> bool {
        let (Self::Before(first, second) | Self::After(first, second)) = self else { return false };
        let is_broken = first.contains(&state) && *has_come == matches!(self, Self::After(..));
        *has_come |= second.contains(&state);
        is_broken
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |list: &Vec<usize>| Vec::from_iter(list.iter().map(|state| format!("S{state}"))).join(" | ");
        match self {
            Self::Together(lists) => write!(f, "never {};", Vec::from_iter(lists.iter().map(names)).join(" & ")),
            Self::Before(first, second) => write!(f, "never {} before {};", names(first), names(second)),
            Self::After(first, second) => write!(f, "never {} after {};", names(first), names(second)),
            Self::Reach(goals) => write!(f, "can reach {};", names(goals)),
        }
    }
}

/// Four of each kind. Most name states that are `reached`, since other rules hold or fail for plain reasons.
pub fn rules(chart: &Chart, reached: &[usize], seed: u64) -> Vec<Rule> {
    let (rng, all) = (&mut Rng::with_seed(seed), Vec::from_iter(1..chart.states.len()));
    let mut list = |beside: Option<usize>| {
        let mut pool = if rng.u32(..8) == 0 { all.clone() } else { reached.to_vec() };
        let is_beside = |&state: &usize| beside.is_some_and(|other| chart.in_different_regions(state, other));
        if pool.iter().any(is_beside) {
            pool.retain(is_beside);
        }
        let count = 1 + usize::from(rng.u32(..5) == 0);
        rng.choose_multiple(pool, count)
    };
    let kinds = (0..16).map(|index| match (index % 4, list(None)) {
        (0, only) if index == 0 || !chart.states.iter().any(|state| state.is_parallel) => Rule::Together(vec![only]),
        (0, first) => Rule::Together(vec![list(Some(first[0])), first]),
        (1, first) => Rule::Before(first, list(None)),
        (2, first) => Rule::After(first, list(None)),
        (_, goals) => Rule::Reach(goals),
    });
    kinds.collect()
}

/// A chart without data, whose stacks and kept events are few enough for a plain search.
pub fn ruled(seed: u64) -> Chart {
    let mut chart = [generate_small, generate_loose, generate_loose, generate][(seed / 10 % 4) as usize](seed);
    let small = |size: Option<usize>| Some(size.unwrap_or(2).min(2 + seed as usize % 2));
    (chart.stack, chart.defer) = (small(chart.stack), small(chart.defer));
    (chart.has_parcels, chart.is_audited, chart.force, chart.history) = (false, false, false, None);
    chart.states.iter_mut().for_each(|state| state.datum = None);
    let defers = chart.rows.iter().any(Row::defers);
    for (index, row) in chart.rows.iter_mut().enumerate() {
        row.codes_mut().for_each(|code| code.sights.clear());
        // Each guard doubles the search, and these could only end a round.
        if matches!(row.trigger, Trigger::Hooks(_)) && row.effect.raises.is_empty() && !(defers && index % 3 == 0) {
            (row.guard, row.attempt) = (None, None);
            row.codes_mut().for_each(|code| code.failure = None);
        }
        // The prover cannot know that `()` always passes.
        row.attempt.iter_mut().for_each(|attempt| attempt.gives = Gain::Bool);
        for (jump, _) in &mut row.arms {
            if let Jump::Go(destination) | Jump::Push(destination) = jump {
                drop_arguments(destination);
            }
        }
        // A row is known to be hidden by an earlier one with the same pattern.
        if let Trigger::Events(_, Pattern::Below(limit)) = &mut row.trigger {
            *limit = index as u32 + 1;
        }
    }
    chart
}

fn drop_arguments(destination: &mut Destination) {
    destination.argument = None;
    destination.inner.iter_mut().for_each(drop_arguments);
}

impl Chart {
    /// The same with all that a proof leaves open on the world's tape: patterns become guards, and times expressions.
    pub fn taped(&self) -> Self {
        let mut chart = self.clone();
        for (index, row) in chart.rows.iter_mut().enumerate() {
            match &mut row.trigger {
                Trigger::Events(_, pattern @ Pattern::Below(_)) => {
                    *pattern = Pattern::Bare;
                    let code = Code { id: 10_000 + index, sights: Vec::new(), failure: None };
                    row.guard.get_or_insert(Guard { code, binds: false });
                }
                Trigger::Timer(Timer { repeats, in_ticks, is_expression, length }) => {
                    // Rows share a timer if they did before.
                    *length = 4 * *length + 2 * u32::from(*in_ticks) + u32::from(*is_expression);
                    *length += if *repeats { REPEATS } else { 0 };
                    (*in_ticks, *is_expression) = (false, true);
                }
                _ => {}
            }
            if let Jump::Defer(Some(deadline)) = &mut row.arms[0].0 {
                deadline.is_expression = true;
            }
        }
        chart
    }
}
