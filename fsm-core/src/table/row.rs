use core::fmt;

use super::record::Record;
use super::{EventInfo, StateInfo};

/// A row or hook of a [`Table`](super::Table). Its text has the table's tokens, evenly spaced.
#[derive(Clone, Copy)]
pub struct RowInfo(pub(super) Record, pub(super) usize);

/// The bit of a row's kind which says that its record ends in an attempt.
const HAS_ATTEMPT: usize = 8;

/// What makes a row fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TriggerKind {
    /// One or more events, or `*`.
    Event,
    /// `after(…)` or `every(…)`.
    Timer,
    /// `tick`.
    Tick,
    /// `done`.
    Done,
    /// `enter`, `exit`, `suspend`, `resume`, `update` or `transition`.
    Hook,
}

impl RowInfo {
    /// Its place in [`Table::rows`](super::Table::rows), from 0.
    #[must_use]
    pub const fn index(self) -> usize {
        self.1
    }

    /// The file in which it is written, as `file!()` gives it. For a row of a part, that is the part's file.
    #[must_use]
    pub fn file(self) -> &'static str {
        self.0.table.places.map_or("", |places| places.files.get(self.1).unwrap_or(&places.file))
    }

    /// The line on which it starts, as `line!()` gives it.
    #[must_use]
    pub fn line(self) -> u32 {
        self.0.table.places.map_or(0, |places| places.lines[self.1])
    }

    /// The text before `+`, such as `* except Dead`.
    #[must_use]
    pub fn source(self) -> &'static str {
        self.0.text(0)
    }

    /// The trigger or hook, such as `Hit(damage)` or `after(2s)`.
    #[must_use]
    pub fn trigger(self) -> &'static str {
        self.0.text(1)
    }

    /// The text after `if`.
    #[must_use]
    pub fn guard(self) -> Option<&'static str> {
        self.0.optional_text(2)
    }

    /// The text after `try`.
    #[must_use]
    pub fn attempt(self) -> Option<&'static str> {
        (self.0.number(7) & HAS_ATTEMPT != 0).then(|| self.0.text(12))
    }

    /// The text after `=>`, such as `push Pause`.
    #[must_use]
    pub fn target(self) -> Option<&'static str> {
        self.0.optional_text(3)
    }

    /// The text after `do`.
    #[must_use]
    pub fn action(self) -> Option<&'static str> {
        self.0.optional_text(4)
    }

    /// The text after each `raise`.
    #[must_use]
    pub fn raises(self) -> impl ExactSizeIterator<Item = &'static str> + Clone {
        self.0.texts(5)
    }

    /// Its doc comment.
    #[must_use]
    pub fn doc(self) -> &'static str {
        self.0.text(6)
    }

    /// What kind of trigger it has.
    #[must_use]
    pub fn trigger_kind(self) -> TriggerKind {
        use TriggerKind::{Done, Event, Hook, Tick, Timer};
        [Event, Timer, Tick, Done, Hook][self.0.number(7) & !HAS_ATTEMPT]
    }

    /// The states that it starts from, with tags expanded. For `*`, the top-level states.
    #[must_use]
    pub fn sources(self) -> impl ExactSizeIterator<Item = StateInfo> + Clone {
        self.0.states(8)
    }

    /// The states after `except`, with tags expanded.
    #[must_use]
    pub fn excepted(self) -> impl ExactSizeIterator<Item = StateInfo> + Clone {
        self.0.states(9)
    }

    /// The events that trigger it.
    #[must_use]
    pub fn events(self) -> impl ExactSizeIterator<Item = EventInfo> + Clone {
        self.0.numbers(10).map(move |index| self.0.table.event_at(index))
    }

    /// The innermost states that its target names, over all arms. None for `stay`, `pop`, `reject` and `defer`.
    #[must_use]
    pub fn targets(self) -> impl ExactSizeIterator<Item = StateInfo> + Clone {
        self.0.states(11)
    }
}

/// The row in the table's own syntax, without its `;`.
impl fmt::Display for RowInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} + {}", self.source(), self.trigger())?;
        for (keyword, part) in
            [("if", self.guard()), ("try", self.attempt()), ("=>", self.target()), ("do", self.action())]
        {
            if let Some(part) = part {
                write!(f, " {keyword} {part}")?;
            }
        }
        self.raises().try_for_each(|event| write!(f, " raise {event}"))
    }
}

impl fmt::Debug for RowInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
