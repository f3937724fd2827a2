//! What is kept about one instance. Every list here is bounded, and `docs/inspector.md` states the bounds.

use std::boxed::Box;
use std::collections::VecDeque;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use serde::Serialize;

use crate::__private::{Fate, Progress};

const RECORDS: usize = 16;
const DETAILED_RECORDS: usize = 1_024;
const SAMPLES: usize = 600;

/// Microseconds since recording began.
pub type Moment = u64;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
pub enum Happening {
    Seen,
    Fired { row: u16, event: Option<u16> },
    Rejected { event: u16, reason: Why, raised: bool },
    Kept { event: u16, fate: Fate },
    Jumped,
    Restarted,
    Ended,
}

/// [`Reason`](crate::Reason), which has no public serialized form.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    NoRow,
    Guard,
    StackFull,
    StackEmpty,
    Finished,
    Reject,
    QueueFull,
}

#[derive(Clone, Serialize)]
pub struct Record {
    pub at: Moment,
    #[serde(flatten)]
    pub what: Happening,
    /// A rejection that repeats is one record.
    pub times: u32,
    /// The active leaves afterwards.
    pub leaves: Box<[u16]>,
    pub states: Option<Snapshot>,
}

/// The active and saved states, in the order of a save.
pub type Snapshot = Arc<Vec<StateSnapshot>>;

#[derive(Serialize)]
pub struct StateSnapshot {
    pub state: usize,
    pub saved: bool,
    /// Seconds and ticks.
    pub clock: Option<(f64, u32)>,
    pub timers: Vec<Progress>,
    /// `None` for data that is not `Debug`.
    pub data: Vec<Option<String>>,
}

#[derive(Clone, Serialize)]
pub struct Sample {
    pub at: Moment,
    pub states: Snapshot,
}

#[derive(Default)]
pub struct Log {
    pub name: Option<String>,
    pub records: VecDeque<Record>,
    /// How many older records there were.
    pub dropped: u64,
    pub samples: VecDeque<Sample>,
}

impl Log {
    pub fn add(&mut self, record: Record, is_detailed: bool) {
        if let Some(last) = self.records.back_mut()
            && matches!(record.what, Happening::Rejected { .. })
            && last.what == record.what
            && record.at.saturating_sub(last.at) < 1_000_000
        {
            last.times = last.times.saturating_add(1);
            return;
        }
        self.keep_newest(if is_detailed { DETAILED_RECORDS } else { RECORDS } - 1);
        self.records.push_back(record);
    }

    pub fn add_sample(&mut self, sample: Sample) {
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(sample);
    }

    fn keep_newest(&mut self, count: usize) {
        while self.records.len() > count {
            self.records.pop_front();
            self.dropped += 1;
        }
    }

    pub fn forget_details(&mut self) {
        self.keep_newest(RECORDS);
        self.records.shrink_to(RECORDS);
        self.records.iter_mut().for_each(|record| record.states = None);
        self.samples = VecDeque::new();
    }

    pub fn has_ended(&self) -> bool {
        self.records.back().is_some_and(|record| record.what == Happening::Ended)
    }
}
