//! The breadth-first search.

use std::boxed::Box;
use std::collections::{HashSet, VecDeque};
use std::vec;
use std::vec::Vec;

use super::keys::Key;
use super::machine::Explorable;
use super::recorder::Recording;
use super::report::{Extent, Outcome};
use super::trial::{Fault, Trial};

/// The default horizon, in ticks. To reach it leaves a search incomplete.
const HORIZON: u32 = 256;

pub struct Bounds {
    pub situations: usize,
    pub depth: usize,
    pub horizon: Option<u32>,
    pub lacks_ticks: bool,
}

pub fn search<M: Explorable + Clone, C: Clone>(
    trial: &Trial<'_, M, C>,
    bounds: &Bounds,
    write_context: &dyn Fn(&C, &mut Key),
    recording: &Recording,
) -> Outcome {
    // Only once an invariant has read a clock is it known to matter, and then situations were merged that differ.
    loop {
        let mut search = Search {
            trial,
            key: Key::new(read_clocks::<M>(recording), bounds.horizon.unwrap_or(HORIZON)),
            write_context,
            seen: HashSet::new(),
            ways: Vec::new(),
            pending: VecDeque::new(),
        };
        let (extent, failure) = match search.run(bounds, recording) {
            Ok(None) => continue,
            Ok(Some(extent)) => (extent, None),
            Err((run, fault)) => (Extent::Failure, Some(trial.failure(&run, fault))),
        };
        let promises = [("`horizon`", search.key.past_horizon.is_some()), ("`assume`", !trial.assumptions.is_empty())];
        let promises = promises.into_iter().filter_map(|(name, is_used)| is_used.then_some(name)).collect();
        return Outcome { extent, failure, visited: search.seen.len(), promises };
    }
}

/// By state.
fn read_clocks<M: Explorable>(recording: &Recording) -> Vec<bool> {
    let (description, table) = (M::__description(), M::TABLE);
    let mut is_read = vec![false; table.states().len() + 1];
    description.read_clocks.iter().for_each(|&state| is_read[state] = true);
    let leaves = (1..).zip(table.states()).filter(|(_, state)| state.is_leaf());
    recording.with(|record| {
        record.has_new_read = false;
        leaves.zip(&record.read_clocks).for_each(|((state, _), &is_asked)| is_read[state] |= is_asked);
    });
    is_read
}

struct Search<'s, 'a, M, C> {
    trial: &'s Trial<'a, M, C>,
    key: Key,
    write_context: &'s dyn Fn(&C, &mut Key),
    seen: HashSet<Box<[u8]>>,
    /// For each situation but the first: the one before it, and the step from there.
    ways: Vec<(usize, usize)>,
    /// Each with its depth, in the order of `ways`.
    pending: VecDeque<(usize, M, C)>,
}

impl<M: Explorable + Clone, C: Clone> Search<'_, '_, M, C> {
    /// `None` if it has to start again.
    fn run(&mut self, bounds: &Bounds, recording: &Recording) -> Result<Option<Extent>, (Vec<usize>, Fault)> {
        let (trial, (mut here, mut is_too_deep)) = (self.trial, (0, false));
        let (machine, context) = trial.begin().map_err(|fault| (Vec::new(), fault))?;
        self.is_new(&machine, &context);
        self.add(0, machine, context);
        while let Some((depth, machine, context)) = self.pending.pop_front() {
            is_too_deep |= depth == bounds.depth;
            for step in (0..trial.steps.len()).filter(|_| depth < bounds.depth) {
                let (mut machine, mut context) = (machine.clone(), context.clone());
                // A key may leave out what an invariant looks at, so even a known situation is checked.
                let result = trial.take(step, &mut machine, &mut context);
                if recording.with(|record| record.has_new_read) {
                    return Ok(None);
                }
                if result.map_err(|fault| (self.run_to(here, step), fault))? && self.is_new(&machine, &context) {
                    if self.seen.len() == bounds.situations {
                        return Ok(Some(Extent::Limit));
                    }
                    self.ways.push((here, step));
                    self.add(depth + 1, machine, context);
                }
            }
            here += 1;
        }
        Ok(Some(match self.key.past_horizon.filter(|_| bounds.horizon.is_none()) {
            _ if is_too_deep => Extent::Depth,
            Some(state) => Extent::Horizon { state, ticks: HORIZON },
            None if bounds.lacks_ticks => Extent::NoTicks,
            None => Extent::Complete,
        }))
    }

    /// Leaves its key in `key`.
    fn is_new(&mut self, machine: &M, context: &C) -> bool {
        self.key.bytes.clear();
        machine.__write_key(&mut self.key);
        (self.write_context)(context, &mut self.key);
        if let Some(ty) = self.key.opaque {
            panic!(
                "`{}` holds a `{ty}`, which is neither `Hash` nor `Debug`, so a search cannot tell its situations \
                 apart; derive one of those, or use `walk`; for a generic type, put the bound on the `machine` line",
                M::TABLE.name()
            );
        }
        !self.seen.contains(&self.key.bytes[..])
    }

    fn add(&mut self, depth: usize, machine: M, context: C) {
        self.seen.insert(self.key.bytes[..].into());
        self.pending.push_back((depth, machine, context));
    }

    fn run_to(&self, situation: usize, last: usize) -> Vec<usize> {
        let ways =
            core::iter::successors(Some((situation, last)), |&(later, _)| Some(self.ways[later.checked_sub(1)?]));
        let mut run = Vec::from_iter(ways.map(|(_, step)| step));
        run.reverse();
        run
    }
}
