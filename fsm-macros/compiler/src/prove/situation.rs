//! All that decides what a machine can do next, without its data and its clocks.

use std::ops::Range;

use crate::analyse::Signal;
use crate::lean::Lean;
use crate::lower::{Phase, Position};
use crate::model::{EventId, ROOT, StateId, Tree};
use crate::ordered::Map;

#[derive(Clone)]
pub struct Situation {
    /// By state, so that those of a subtree are a range. Each active state has its `Fact::Active` first.
    pub marks: Vec<Mark>,
    /// The child that each inactive parent remembers, unless that is its first.
    pub remembered: Vec<StateId>,
    /// Oldest first.
    pub kept: Vec<Kept>,
    pub queue: Vec<Signal>,
    pub progress: Progress,
}

#[derive(Clone, Copy)]
pub struct Mark {
    pub state: StateId,
    pub fact: Fact,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    Active,
    /// This one of the plan's timers, an `after`, has fired.
    Spent(usize),
    /// A child that is saved. These come last, and oldest first.
    Saved(Frame),
}

/// The marks of a saved state, as an index into `Frames`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Frame(usize);

#[derive(Clone)]
pub struct Kept {
    pub event: EventId,
    /// The regions that may not see it again.
    pub closed: Vec<StateId>,
    pub deadline: Option<Deadline>,
}

#[derive(Clone, Copy)]
pub struct Deadline {
    pub in_ticks: bool,
    pub stands_still: bool,
}

/// What a rough slice and the whole table agree on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Outline {
    pub active: Vec<StateId>,
    /// Each active parent, once for each state that it has saved.
    pub stacks: Vec<StateId>,
}

/// How far a call has come.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// Those that are still to come.
    pub phases: &'static [Phase],
    /// In a round, the place of the next event to offer.
    pub round: Option<usize>,
    /// Whether a row has fired, so that a round is due.
    pub has_fired: bool,
    /// Whether an error ends this round, or has ended the one before the caller's event.
    pub has_failed: bool,
    /// Whether a timer or a deadline has come in this tick.
    pub has_time_passed: bool,
}

impl Frame {
    /// For a stack that is only counted. It has no marks.
    pub const UNKNOWN: Self = Self(0);
}

/// Each saved state once, so that a situation is cheap to copy and compare however deep its stacks are.
pub struct Frames {
    marks: Vec<Vec<Mark>>,
    known: Map<Vec<u8>, Frame>,
}

impl Frames {
    pub fn new() -> Self {
        Self { marks: vec![Vec::new()], known: Map::new() }
    }

    pub fn of(&mut self, marks: &[Mark]) -> Frame {
        let mut key = Vec::new();
        write_marks(marks, &mut key);
        *self.known.get_or_insert_with(key, || {
            self.marks.push(marks.to_vec());
            Frame(self.marks.len() - 1)
        })
    }

    pub fn marks(&self, frame: Frame) -> &[Mark] {
        &self.marks[frame.0]
    }
}

impl Mark {
    pub fn active(state: StateId) -> Self {
        Self { state, fact: Fact::Active }
    }

    pub fn is_active(&self) -> bool {
        matches!(self.fact, Fact::Active)
    }

    pub fn frame(&self) -> Option<Frame> {
        if let Fact::Saved(frame) = self.fact { Some(frame) } else { None }
    }
}

impl Situation {
    /// Before `new` has entered anything.
    pub fn unstarted() -> Self {
        let (remembered, kept, queue, progress) = Default::default();
        Self { marks: vec![Mark::active(ROOT)], remembered, kept, queue, progress }
    }

    pub fn is_unstarted(&self) -> bool {
        self.marks.len() == 1
    }

    /// Whether it is between two calls.
    pub fn is_at_rest(&self) -> bool {
        self.progress.phases.is_empty() && self.is_settled() && !self.is_unstarted()
    }

    /// Whether all has been done that follows from the last phase or timer.
    pub fn is_settled(&self) -> bool {
        self.queue.is_empty() && self.progress.round.is_none() && !self.progress.has_fired
    }

    /// The place of the first mark of `state` or of a later one. Users build the macro without optimisation, where
    /// this loop is several times as fast as `partition_point`.
    fn place_of(&self, state: usize) -> usize {
        let (marks, mut low, mut high) = (&*self.marks, 0, self.marks.len());
        while low < high {
            let middle = (low + high) / 2;
            if marks[middle].state.0 < state { low = middle + 1 } else { high = middle }
        }
        low
    }

    pub fn is_active(&self, state: StateId) -> bool {
        let place = self.place_of(state.0);
        place < self.marks.len() && self.marks[place].state.0 == state.0
    }

    pub fn range_of(&self, tree: &Tree, position: Position) -> Range<usize> {
        let first = match position {
            Position::Own(state) => state.0,
            Position::ChildOf(parent) => parent.0 + 1,
        };
        self.place_of(first)..self.place_of(tree[position.scope()].end.0)
    }

    /// The marks of `state` itself.
    pub fn own(&self, state: StateId) -> Range<usize> {
        self.place_of(state.0)..self.place_of(state.0 + 1)
    }

    pub fn stack_of(&self, parent: StateId) -> Range<usize> {
        let end = self.place_of(parent.0 + 1);
        let mut start = end;
        while self.marks[start - 1].state.0 == parent.0 && self.marks[start - 1].frame().is_some() {
            start -= 1;
        }
        start..end
    }

    pub fn active(&self) -> Vec<StateId> {
        active_in(&self.marks)
    }

    pub fn outline(&self) -> Outline {
        let saved = self.marks.iter().filter(|mark| mark.frame().is_some());
        Outline { active: self.active(), stacks: saved.map(|mark| mark.state).gather() }
    }

    /// Bytes that differ for any two situations.
    pub fn key(&self) -> Vec<u8> {
        let Progress { phases, round, has_fired, has_failed, has_time_passed } = self.progress;
        let mut key = Vec::with_capacity(64);
        key.push(has_fired as u8 | (has_failed as u8) << 1 | (has_time_passed as u8) << 2 | (phases.len() as u8) << 3);
        if let [phase, ..] = phases {
            key.push(*phase as u8);
        }
        write(if let Some(place) = round { place + 1 } else { 0 }, &mut key);
        write_marks(&self.marks, &mut key);
        write_states(&self.remembered, &mut key);
        write(self.kept.len(), &mut key);
        for Kept { event, closed, deadline } in &self.kept {
            let deadline = deadline.map_or(0, |it| 4 | usize::from(it.in_ticks) | usize::from(it.stands_still) << 1);
            write(event.0 << 3 | deadline, &mut key);
            write_states(closed, &mut key);
        }
        for signal in &self.queue {
            match *signal {
                Signal::Event(event) => write(event.0 << 1, &mut key),
                Signal::Done(state) => write(state.0 << 1 | 1, &mut key),
            }
        }
        key
    }
}

pub fn active_in(marks: &[Mark]) -> Vec<StateId> {
    let (mut states, mut rest) = (Vec::with_capacity(marks.len()), marks);
    while let [mark, later @ ..] = rest {
        if mark.is_active() {
            states.push(mark.state);
        }
        rest = later;
    }
    states
}

/// Seven bits to a byte.
fn write(mut number: usize, key: &mut Vec<u8>) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}

fn write_states(mut states: &[StateId], key: &mut Vec<u8>) {
    write(states.len(), key);
    while let [state, rest @ ..] = states {
        write(state.0, key);
        states = rest;
    }
}

fn write_marks(mut marks: &[Mark], key: &mut Vec<u8>) {
    write(marks.len(), key);
    while let [mark, rest @ ..] = marks {
        let number = match mark.fact {
            Fact::Active => mark.state.0 << 2,
            Fact::Spent(timer) => timer << 2 | 1,
            Fact::Saved(frame) => frame.0 << 2 | 2,
        };
        write(number, key);
        marks = rest;
    }
}
