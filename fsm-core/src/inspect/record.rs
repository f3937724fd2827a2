//! One thing that has happened to an instance. `page/types.js` has the same shapes.

use std::sync::Arc;
use std::vec::Vec;

use serde::Serialize;

use super::leaves::Leaves;
use super::snapshot::Snapshot;
use super::texts::{Payload, Text};
use crate::__private::Fate;
use crate::Reason;

/// Nanoseconds since recording began. No two records or samples of an instance have the same.
pub type Moment = u64;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
pub enum Happening {
    /// It is found in states that no record has led to.
    Seen,
    Fired {
        row: u16,
        event: Option<u16>,
    },
    Rejected {
        event: u16,
        #[serde(with = "ReasonName")]
        reason: Reason,
        raised: bool,
    },
    Kept {
        event: u16,
        fate: Fate,
    },
    /// By `clear_deferred`.
    Cleared,
    /// The row's attempt did not pass.
    Declined {
        row: u16,
        event: Option<u16>,
    },
    /// The row's code gave an error.
    Failed {
        row: u16,
        clause: Clause,
    },
    Jumped,
    Restarted,
    Ended,
}

/// [`Reason`] has no public serialized form.
#[derive(Serialize)]
#[serde(remote = "Reason", rename_all = "snake_case")]
enum ReasonName {
    NoRow,
    Guard,
    StackFull,
    StackEmpty,
    Finished,
    Reject,
    QueueFull,
}

/// The code of a row that can give an error.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Clause {
    Attempt,
    Scrutinee,
    Action,
    Reject,
}

/// What came of a row that was tried and did not fire.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Excepted,
    Stack,
    Payload,
    Guard,
    /// One function tests both.
    PayloadOrGuard,
    Attempt,
    /// It is a `reject` or a `defer`.
    Matched,
}

/// Why a record is as it is.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Cause {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub payload: Payload,
    pub tried: Vec<(u16, Outcome)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Text>,
}

#[derive(Serialize)]
pub struct Details {
    #[serde(flatten)]
    pub cause: Cause,
    /// There is none in the middle of a row.
    #[serde(flatten)]
    pub snapshot: Option<Snapshot>,
}

#[derive(Clone, Serialize)]
pub struct Record {
    pub at: Moment,
    #[serde(flatten)]
    pub what: Happening,
    #[serde(flatten)]
    pub details: Option<Arc<Details>>,
}

/// A record that says which leaves are active after it.
#[derive(Clone, Serialize)]
pub struct Move {
    #[serde(flatten)]
    pub record: Record,
    pub leaves: Leaves,
}

/// A record of something that has left no state, and its repeats.
#[derive(Clone, Serialize)]
pub struct Note {
    #[serde(flatten)]
    pub record: Record,
    pub times: u32,
    /// Nanoseconds from the first time to the last.
    pub lasted: u32,
}

impl Note {
    pub fn last_at(&self) -> Moment {
        self.record.at + Moment::from(self.lasted)
    }
}

#[derive(Clone, Serialize)]
pub struct Sample {
    pub at: Moment,
    #[serde(flatten)]
    pub snapshot: Arc<Snapshot>,
}
