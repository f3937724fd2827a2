//! What is kept about one instance. Every list here is bounded, and `docs/inspector.md` states the bounds.

use std::boxed::Box;
use std::collections::VecDeque;
use std::sync::Arc;

use serde::Serialize;

use super::clock::{self, MILLISECOND};
use super::leaves::Leaves;
use super::record::{Cause, Details, Happening, Moment, Move, Note, Record, Sample};
use super::snapshot::Snapshot;

const PLAIN: Room = Room { moves: 12, rejections: 4, other_notes: 2 };
const DETAILED: Room = Room { moves: 1_024, rejections: 1_024, other_notes: 256 };
const SAMPLES: usize = 600;
pub const BETWEEN_SAMPLES: Moment = 50 * MILLISECOND;
/// A note takes in repeats that follow each other this closely, for this long.
const BETWEEN_REPEATS: Moment = 250 * MILLISECOND;
const REPEATING: Moment = 1_000 * MILLISECOND;
/// This many different notes can take turns and still be counted as repeats.
const TAKING_TURNS: usize = 8;

#[derive(Clone, Copy)]
struct Room {
    moves: usize,
    rejections: usize,
    /// For each topic.
    other_notes: usize,
}

impl Room {
    const fn of(self, topic: Topic) -> usize {
        if let Topic::Rejections = topic { self.rejections } else { self.other_notes }
    }
}

/// Each has a shelf of its own, so that a flood of one pushes out nothing else.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Stays,
    Rejections,
    Attempts,
    Kept,
    Errors,
}

impl Topic {
    pub const ALL: [Self; 5] = [Self::Stays, Self::Rejections, Self::Attempts, Self::Kept, Self::Errors];
}

pub struct Shelf<T> {
    items: VecDeque<T>,
    /// How many older ones there were.
    dropped: u64,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { items: VecDeque::new(), dropped: 0 }
    }
}

impl<T> Shelf<T> {
    fn add(&mut self, item: T, room: usize) {
        self.keep_newest(room - 1);
        let count = self.items.len();
        if count == self.items.capacity() {
            // By itself it would grow past its room.
            self.items.reserve_exact(count.max(4).min(room - count));
        }
        self.items.push_back(item);
    }

    fn keep_newest(&mut self, count: usize) {
        while self.items.len() > count {
            self.items.pop_front();
            self.dropped += 1;
        }
    }

    fn shrink(&mut self, room: usize, forget_details: impl FnMut(&mut T)) {
        self.keep_newest(room);
        self.items.shrink_to(room);
        self.items.iter_mut().for_each(forget_details);
    }

    /// The items from the first that `is_old` does not hold for, and how many there were before that.
    pub fn after(&self, is_old: impl FnMut(&T) -> bool) -> (u64, impl Iterator<Item = &T>) {
        let old = self.items.partition_point(is_old);
        (self.dropped + old as u64, self.items.range(old..))
    }
}

#[derive(Default)]
pub struct Log {
    pub name: Option<Arc<str>>,
    /// When it was last named or has moved.
    pub changed: Moment,
    pub detailed: Option<Box<Detailed>>,
    latest: Moment,
    pub moves: Shelf<Move>,
    notes: [Option<Box<Shelf<Note>>>; Topic::ALL.len()],
}

/// What only an instance with details has.
pub struct Detailed {
    pub since: Moment,
    pub samples: VecDeque<Sample>,
}

impl Log {
    /// The clock is read under the log's lock. So whoever reads the clock and then the log has all that came earlier.
    fn next_moment(&mut self) -> Moment {
        self.latest = clock::now().max(self.latest + 1);
        self.latest
    }

    fn room(&self) -> Room {
        if self.detailed.is_some() { DETAILED } else { PLAIN }
    }

    fn record(&mut self, what: Happening, details: Option<Details>) -> Record {
        Record { at: self.next_moment(), what, details: details.filter(|_| self.detailed.is_some()).map(Arc::new) }
    }

    pub fn set_name(&mut self, name: Arc<str>) {
        (self.name, self.changed) = (Some(name), clock::now());
    }

    pub fn has_ended(&self) -> bool {
        self.moves.items.back().is_some_and(|last| last.record.what == Happening::Ended)
    }

    pub fn notes(&self, topic: Topic) -> Option<&Shelf<Note>> {
        self.notes[topic as usize].as_deref()
    }

    pub fn add_move(&mut self, what: Happening, leaves: Leaves, details: Option<Details>) -> Moment {
        let record = self.record(what, details);
        self.changed = record.at;
        self.moves.add(Move { record, leaves }, self.room().moves);
        self.changed
    }

    pub fn add_note(&mut self, topic: Topic, what: Happening, details: Option<Details>) -> Moment {
        let (record, room) = (self.record(what, details), self.room().of(topic));
        self.notes[topic as usize].get_or_insert_default().add(Note { record, times: 1, lasted: 0 }, room);
        self.latest
    }

    /// Counts this on a recent note of the very same thing in the same states, if there is one.
    pub fn repeat(&mut self, topic: Topic, what: Happening, cause: Option<&Cause>) -> Option<Moment> {
        let moved = self.moves.items.back().map_or(0, |last| last.record.at);
        let recent = self.notes[topic as usize].as_mut()?.items.iter_mut().rev().take(TAKING_TURNS);
        let note = recent.take_while(|note| note.record.at > moved).find(|Note { record, .. }| {
            record.what == what && record.details.as_ref().map(|details| &details.cause) == cause
        })?;
        let now = clock::now().max(note.last_at());
        (now - note.last_at() < BETWEEN_REPEATS && now - note.record.at < REPEATING).then(|| {
            (note.times, note.lasted) = (note.times.saturating_add(1), (now - note.record.at) as u32);
            now
        })
    }

    /// A moment such that no note from before it has changed at `since` or later.
    pub const fn settled_before(since: Moment) -> Moment {
        since.saturating_sub(REPEATING)
    }

    pub fn add_sample(&mut self, snapshot: Snapshot) {
        let at = self.next_moment();
        let Some(Detailed { samples, .. }) = self.detailed.as_deref_mut() else { return };
        // Samples that come quickly replace each other, so that the oldest still lies far back.
        if samples.iter().nth_back(1).is_some_and(|earlier| at - earlier.at < BETWEEN_SAMPLES) {
            samples.pop_back();
        } else if samples.len() == SAMPLES {
            samples.pop_front();
        }
        samples.push_back(Sample { at, snapshot: Arc::new(snapshot) });
    }

    pub fn begin_details(&mut self) {
        self.detailed = Some(Box::new(Detailed { since: clock::now(), samples: VecDeque::new() }));
    }

    pub fn forget_details(&mut self) {
        self.detailed = None;
        self.moves.shrink(PLAIN.moves, |it| it.record.details = None);
        for (topic, shelf) in Topic::ALL.into_iter().zip(&mut self.notes) {
            shelf.iter_mut().for_each(|shelf| shelf.shrink(PLAIN.of(topic), |it| it.record.details = None));
        }
    }
}
