//! Seeded random walks, and the shrinking of one that fails.

use std::vec::Vec;

use fastrand::Rng;

use super::machine::Explorable;
use super::report::{Extent, Outcome};
use super::trial::{Fault, Trial};

/// Each walk gives each step one of these weights. With even ones, few walks would leave a timer alone for long.
const WEIGHTS: [usize; 4] = [0, 1, 4, 16];

pub fn walk<M: Explorable, C>(trial: &Trial<'_, M, C>, seed: u64, walks: usize, length: usize) -> Outcome {
    let (mut rng, mut visited) = (Rng::with_seed(seed), 0);
    for _ in 0..walks {
        let weighted = (0..trial.steps.len()).flat_map(|step| core::iter::repeat_n(step, WEIGHTS[rng.usize(..4)]));
        let mut pool = Vec::from_iter(weighted);
        if pool.is_empty() {
            pool.extend(0..trial.steps.len());
        }
        let mut run = Vec::from_iter((0..length).filter_map(|_| rng.choice(&pool).copied()));
        let Some((count, fault)) = trial.first_fault(&run) else {
            visited += run.len();
            continue;
        };
        run.truncate(count);
        let fault = shrink(trial, &mut run, fault);
        return Outcome {
            extent: Extent::Failure,
            failure: Some(trial.failure(&run, fault)),
            visited: visited + count,
            promises: Vec::new(),
        };
    }
    Outcome { extent: Extent::Sample { seed, walks }, failure: None, visited, promises: Vec::new() }
}

/// Takes out stretches of steps, and puts one step in place of several, while the run fails in the same way.
fn shrink<M: Explorable, C>(trial: &Trial<'_, M, C>, run: &mut Vec<usize>, mut fault: Fault) -> Fault {
    loop {
        let before = run.len();
        let halves = core::iter::successors(Some(before), |&width| (width > 8).then_some(width / 2));
        for width in halves.chain((1..=8).rev()) {
            let mut start = 0;
            while start + width <= run.len() {
                let stand_ins = (0..trial.steps.len()).filter(|_| (2..=4).contains(&width)).map(Some);
                let shorter = [None].into_iter().chain(stand_ins).find_map(|stand_in| {
                    let mut shorter = run.clone();
                    shorter.splice(start..start + width, stand_in);
                    let (count, found) = trial.first_fault(&shorter).filter(|(_, found)| found.kind == fault.kind)?;
                    shorter.truncate(count);
                    Some((shorter, found))
                });
                match shorter {
                    Some(shorter) => (*run, fault) = shorter,
                    None => start += width.div_ceil(8),
                }
            }
        }
        if run.len() == before {
            return fault;
        }
    }
}
