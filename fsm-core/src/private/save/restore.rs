//! Rebuilds a machine state by state, and fills in what the table has gained since the save.

use serde::de::Error;
use serde::de::value::MapDeserializer;

use super::load::{Load, Opening};
use super::misfit::Misfit;
use super::place::Marks;
use super::timers;
use crate::__private::shape::{children, contains, lineage};
use crate::__private::{Clock, Progress, StateShape, TimerShape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    Absent,
    /// It is active with its defaults, since the table needs it and the save has not listed it.
    Implied,
    Listed,
}

/// Which of several records gives a parent its last child: its own, or one of a state around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Recency {
    Earlier,
    Own,
    Latest,
}

/// How far one state has come.
#[derive(Clone, Copy)]
pub(super) struct Note {
    pub presence: Presence,
    /// Its clock, if an entry for it has been read and waits to be placed.
    pub waiting: Option<Clock>,
    /// The flag of its latest entry.
    pub is_saved: bool,
    pub marks: Marks,
    /// Whether a copy of it has been put on its parent's stack.
    is_on_stack: bool,
    record: Recency,
}

impl Note {
    pub const BLANK: Self = Self {
        presence: Presence::Absent,
        waiting: None,
        is_saved: false,
        marks: Marks::NONE,
        is_on_stack: false,
        record: Recency::Earlier,
    };
}

pub(super) struct Restorer<'a, 'de, M: Load<'de>> {
    pub machine: &'a mut M,
    /// By state.
    pub notes: &'a mut [Note],
    /// The data of the entries that wait, and by id their timers.
    pub kept: M::Kept,
    pub progress: &'a mut [Option<Progress>],
    /// The last entry, if it is a parent.
    pub last_parent: Option<usize>,
    /// The marks of the parents since the last leaf.
    pub pending: Marks,
    pub format: u32,
}

impl<'de, M: Load<'de>> Restorer<'_, 'de, M> {
    pub fn find(name: &str) -> Option<usize> {
        let is_named = |&state: &usize| M::SHAPE[state].name == name || M::SHAPE[state].aliases.contains(&name);
        (1..M::SHAPE.len()).find(is_named)
    }

    pub fn is_present(&self, state: usize) -> bool {
        self.notes[state].presence != Presence::Absent
    }

    pub fn set_clock(&mut self, state: usize, clock: Clock) {
        match (&mut self.notes[state].waiting, M::SHAPE[state].clock) {
            (Some(waiting), _) => *waiting = clock,
            (None, Some(slot)) => self.machine.slots().clocks[slot] = clock,
            (None, None) => {}
        }
    }

    pub fn set_timer<E: Error>(&mut self, state: usize, timer: &TimerShape, progress: Progress) -> Result<(), E> {
        if self.notes[state].waiting.is_none() {
            return self.start_timer(state, timer, progress);
        }
        self.progress[usize::from(timer.id)] = Some(progress);
        Ok(())
    }

    fn start_timer<E: Error>(&mut self, state: usize, timer: &TimerShape, progress: Progress) -> Result<(), E> {
        timers::set(self.machine.slots().timers, timer, progress)
            .ok_or_else(|| E::custom(Misfit::Timer { state: M::SHAPE[state].name, trigger: timer.trigger }))
    }

    /// Makes `state` and its ancestors active, each with its waiting entry if it has one. Nothing is in their way.
    /// `above` is the one of them for which a state has just been saved.
    pub fn open_down_to<E: Error>(&mut self, state: usize, above: Option<usize>) -> Result<(), E> {
        let shape = &M::SHAPE[state];
        if shape.parent != 0 {
            self.open_down_to(shape.parent, above)?;
        }
        let was_present = self.is_present(state);
        if !was_present && !shape.may_be_bottom && above != Some(state) {
            return Err(E::custom(Misfit::NothingBeneath(shape.name)));
        }
        let Some(clock) = self.notes[state].waiting.take() else {
            return if was_present { Ok(()) } else { self.open_by_default(state) };
        };
        self.notes[state].presence = Presence::Listed;
        self.set_clock(state, clock);
        for timer in shape.timers {
            let progress = self.progress[usize::from(timer.id)].take();
            self.start_timer(state, timer, progress.unwrap_or_else(|| timers::fresh(timer)))?;
        }
        // A leaf's data is still to be read.
        self.machine.open_parent(state, &mut self.kept, if was_present { Opening::Again } else { Opening::Anew })
    }

    /// An entry that waits for `state` is for a later copy of it, and is left alone.
    fn open_by_default<E: Error>(&mut self, state: usize) -> Result<(), E> {
        let (shape, nothing) = (&M::SHAPE[state], &mut M::nothing_kept());
        self.notes[state].presence = Presence::Implied;
        if let Some(slot) = shape.clock {
            self.machine.slots().clocks[slot] = Clock::ZERO;
        }
        shape.timers.iter().try_for_each(|timer| self.start_timer(state, timer, timers::fresh(timer)))?;
        self.machine.read_data(state, nothing, MapDeserializer::new(core::iter::empty::<((), ())>()))?;
        self.machine.open_parent(state, nothing, Opening::Anew)
    }

    /// The first active state in `saved` that no rows put on the stack beneath `above`.
    pub fn never_beneath(&self, saved: usize, above: usize) -> Option<usize> {
        (saved..M::SHAPE[saved].end).find(|&state| self.is_present(state) && !M::SHAPE[above].may_cover(state))
    }

    pub fn push<E: Error>(&mut self, saved: usize, above: usize) -> Result<(), E> {
        let shape = &M::SHAPE[saved];
        self.complete(saved, shape.parent)?;
        if let Some(state) = self.never_beneath(saved, above) {
            return Err(E::custom(Misfit::NeverBeneath { saved: M::SHAPE[state].name, above: M::SHAPE[above].name }));
        }
        for note in &mut self.notes[saved..shape.end] {
            (note.presence, note.marks, note.is_on_stack) = (Presence::Absent, Marks::NONE, false);
        }
        self.notes[saved].is_on_stack = true;
        // Any other way into a state discards its saved copies.
        if let StateShape { name, is_pushed: false, .. } = M::SHAPE[above]
            && self.notes[above].is_on_stack
        {
            return Err(E::custom(Misfit::NeverBeneath { saved: name, above: name }));
        }
        self.machine.push_child(shape.parent).then_some(()).ok_or_else(|| E::custom(Misfit::StackFull(shape.name)))
    }

    /// Enters the children that the save lacks under `root`, and puts the leaves into the lanes of `place`.
    pub fn complete<E: Error>(&mut self, root: usize, place: usize) -> Result<(), E> {
        let lanes = &M::SHAPE[place].lanes;
        self.machine.slots().rest[lanes.start..lanes.end - 1].fill(None);
        for (state, shape) in M::SHAPE.iter().enumerate().take(M::SHAPE[root].end).skip(root) {
            if !self.is_present(state) {
                continue;
            }
            let has_child = children(M::SHAPE, state).any(|child| self.is_present(child));
            for child in children(M::SHAPE, state).take(if shape.is_parallel { usize::MAX } else { 1 }) {
                if !self.is_present(child) && (shape.is_parallel || !has_child) {
                    self.open_by_default(child)?;
                }
            }
            if shape.end == state + 1 {
                let (slots, leaf) = (self.machine.slots(), M::LEAVES[shape.leaves.start]);
                match shape.lanes.start.checked_sub(1) {
                    Some(lane) => slots.rest[lane] = Some(leaf),
                    None => *slots.first = leaf,
                }
            }
        }
        Ok(())
    }

    /// `last` may lie deeper in `parent` by now, so each level between gets its record. A record that no longer
    /// applies is forgotten, and `history` then enters the initial child.
    pub fn remember(&mut self, parent: usize, last: usize) {
        if parent == 0 || parent == last || !contains(M::SHAPE, parent, last) {
            return;
        }
        for child in lineage(M::SHAPE, last).take_while(|&state| state != parent) {
            let level = M::SHAPE[child].parent;
            let Some(slot) = M::SHAPE[level].record.filter(|_| M::SHAPE[child].may_be_bottom) else { continue };
            // If `parent` has been left, that was the last time for the levels inside it too.
            let rank = match (level == parent, self.is_present(parent)) {
                (true, _) => Recency::Own,
                (false, true) => Recency::Earlier,
                (false, false) => Recency::Latest,
            };
            if rank >= self.notes[level].record {
                self.notes[level].record = rank;
                let position = children(M::SHAPE, level).take_while(|&sibling| sibling != child).count();
                self.machine.slots().last_child[slot] = position as u16;
            }
        }
    }
}
