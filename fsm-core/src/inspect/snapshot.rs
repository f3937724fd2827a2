//! A machine's clocks, timers, data, stacks and kept events at one moment.

use core::convert::Infallible;
use core::ops::Range;
use std::boxed::Box;
use std::vec::Vec;

use serde::Serialize;

use super::texts::{Fields, Holder, Payload, Scribe, Text, Value};
use crate::__private::{Deadline, Left, Progress, Spot};

/// Thousands are kept, so nothing in it has room to spare.
#[derive(Serialize)]
pub struct Snapshot {
    /// Each parent, then what it has saved, newest first, then what is active in it.
    states: Box<[StateSnapshot]>,
    /// Oldest first.
    kept: Box<[KeptSnapshot]>,
}

#[derive(Serialize)]
struct StateSnapshot {
    state: u32,
    /// Whether it is on a stack, or inside a state that is.
    saved: bool,
    /// Where it lies on its parent's stack. 1 is the newest.
    place: Option<u16>,
    /// Seconds and ticks.
    clock: Option<(f64, u32)>,
    timers: Box<[Progress]>,
    data: Box<[Text]>,
}

#[derive(Serialize)]
struct KeptSnapshot {
    event: usize,
    payload: Payload,
    deadline: Option<Remaining>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Remaining {
    left: f64,
    in_ticks: bool,
    stands_still: bool,
}

/// What a machine shows itself to.
pub struct Sink<'a> {
    scribe: &'a mut Scribe,
    states: Vec<StateSnapshot>,
    kept: Vec<KeptSnapshot>,
    /// The states inside the outermost saved one that is being walked.
    inside_saved: Range<usize>,
    /// The parents on the way here that have saved something, and how many of those each has shown.
    stacks: Vec<(usize, u16)>,
}

impl<'a> Sink<'a> {
    pub(super) fn new(scribe: &'a mut Scribe) -> Self {
        Self { scribe, states: Vec::new(), kept: Vec::new(), inside_saved: 0..0, stacks: Vec::new() }
    }

    pub(super) fn finish(self) -> Snapshot {
        Snapshot { states: self.states.into(), kept: self.kept.into() }
    }

    pub fn state(&mut self, spot: Spot<'_>, data: &[Value<'_>]) -> Result<(), Infallible> {
        let (state, is_inside_saved) = (spot.state, self.inside_saved.contains(&spot.state));
        if !is_inside_saved {
            self.inside_saved = if spot.is_saved { state + 1..spot.shape().end } else { 0..0 };
        }
        self.stacks.retain(|&(parent, _)| parent <= spot.shape().parent);
        let place = spot.is_saved.then(|| self.next_place(spot.shape().parent));
        let data = data.iter().enumerate().map(|(index, &it)| self.scribe.text(Holder::Datum { state, index }, it));
        self.states.push(StateSnapshot {
            state: state as u32 - 1,
            saved: spot.is_saved || is_inside_saved,
            place,
            clock: spot.clock().map(|clock| (clock.elapsed().as_secs_f64(), clock.ticks())),
            timers: spot.shape().timers.iter().map(|timer| spot.progress(timer)).collect(),
            data: data.collect(),
        });
        Ok(())
    }

    fn next_place(&mut self, parent: usize) -> u16 {
        let place = self.stacks.pop_if(|(last, _)| *last == parent).map_or(1, |(_, shown)| shown + 1);
        self.stacks.push((parent, place));
        place
    }

    pub fn kept(&mut self, event: usize, deadline: Option<Deadline>, fields: &Fields<'_>) {
        let deadline = deadline.map(|Deadline { left, stands_still }| match left {
            Left::Time(left) => Remaining { left: left.as_secs_f64(), in_ticks: false, stands_still },
            Left::Ticks(left) => Remaining { left: left.into(), in_ticks: true, stands_still },
        });
        self.kept.push(KeptSnapshot { event, payload: self.scribe.payload(event, fields), deadline });
    }
}
