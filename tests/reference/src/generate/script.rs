//! Seeded sequences of calls.

use fastrand::Rng;

use crate::chart::*;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// With the payload that it has if it needs one.
    Event(usize, u32),
    /// In milliseconds.
    Tick(u64),
    Force(usize),
    Back,
    Restart,
    ClearDeferred,
    /// `stop`, then `new_in`.
    StartIn(usize),
}

pub fn script(chart: &Chart, seed: u64) -> Vec<Step> {
    let (rng, leaves) = (&mut Rng::with_seed(seed), chart.leaves());
    let steps = (0..60).map(|_| match rng.u32(..100) {
        0..2 => Step::Restart,
        2..4 if chart.force => Step::StartIn(leaves[rng.usize(..leaves.len())]),
        4..10 if chart.force => Step::Force(leaves[rng.usize(..leaves.len())]),
        10..16 if chart.history.is_some() => Step::Back,
        16..45 if chart.keeps_time() => Step::Tick([0, 5, 10, 10, 20, 35, 130][rng.usize(..7)]),
        45 if chart.rows.iter().any(Row::defers) => Step::ClearDeferred,
        _ => Step::Event(rng.usize(..chart.payloads.len()), rng.u32(..4)),
    });
    steps.collect()
}
