//! What must hold for a row to match, once its source is active and its trigger has come.

use crate::lean::Lean;
use crate::model::{EventId, Jump, Row, Target};
use crate::rust::Pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// No state of its `except` is active.
    Except,
    /// The `Need` of its move is met.
    Stack,
    /// The event fits one of its patterns.
    Payload,
    Guard,
    Attempt,
}

/// What a row does with its trigger once it has matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    Fire,
    /// These two end the search in the row's region, and no more.
    Reject,
    Defer,
}

pub fn response(row: &Row) -> Response {
    match row.target {
        Target::Plain(Jump::Reject(_)) => Response::Reject,
        Target::Plain(Jump::Defer(_)) => Response::Defer,
        Target::Plain(Jump::Stay | Jump::Go(_) | Jump::Push(_) | Jump::Pop) | Target::Match { .. } => Response::Fire,
    }
}

/// Whether an error can keep `row` from firing, and later rows from being tried.
pub fn may_end_in_error(row: &Row) -> bool {
    row.attempt_can_fail() || row.scrutinee_can_fail()
}

/// What the `key` of `Press(key)` is. Only rustc knows whether a constant has that name.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Reading {
    /// For findings and typed signatures.
    #[default]
    NamesBind,
    /// For the code that runs.
    NamesMayBeConstants,
}

/// What is known about the moment at which a row is tried.
#[derive(Clone, Copy, Default)]
pub struct Known {
    pub event: Option<EventId>,
    pub reading: Reading,
    pub is_not_excepted: bool,
    pub stack_allows: bool,
}

impl Known {
    /// For asking about the user's code alone: the pattern for `event`, the guard and the attempt.
    pub fn all_but_code(event: Option<EventId>) -> Self {
        Self { event, reading: Reading::NamesBind, is_not_excepted: true, stack_allows: true }
    }
}

/// The conditions that `row` has, in the order in which they are tested.
pub fn conditions(row: &Row) -> Vec<Condition> {
    let candidates = [
        (Condition::Except, !row.except.is_empty()),
        (Condition::Stack, matches!(&row.target, Target::Plain(jump) if jump.uses_stack()) && !row.is_hook()),
        (Condition::Payload, row.alternatives().iter().any(|written| written.payload.is_some())),
        (Condition::Guard, row.guard.is_some()),
        (Condition::Attempt, row.attempt.is_some()),
    ];
    candidates.into_iter().filter_map(|(condition, is_there)| is_there.then_some(condition)).gather()
}

impl Condition {
    /// Whether `known` is enough to be sure that it holds for `row`.
    pub fn is_sure(self, row: &Row, known: Known) -> bool {
        match self {
            Self::Except => known.is_not_excepted,
            Self::Stack => known.stack_allows,
            Self::Payload => known.event.is_none_or(|event| refutable_patterns(row, event, known.reading).is_none()),
            Self::Guard | Self::Attempt => false,
        }
    }
}

pub fn always_matches(row: &Row, known: Known) -> bool {
    conditions(row).into_iter().all(|condition| condition.is_sure(row, known))
}

/// The patterns that `event` must fit one of, or `None` if any payload will do.
pub fn refutable_patterns(row: &Row, event: EventId, reading: Reading) -> Option<Vec<&Pattern>> {
    let can_fail = |pattern: &&Pattern| match reading {
        Reading::NamesMayBeConstants if row.origin.is_own() => pattern.lone_names().is_none_or(|it| !it.is_empty()),
        Reading::NamesBind | Reading::NamesMayBeConstants => !pattern.is_irrefutable(),
    };
    let patterns = row.alternatives().iter().filter(|pattern| pattern.event.id == event);
    patterns.map(|pattern| pattern.payload.as_ref().filter(can_fail)).collect()
}
