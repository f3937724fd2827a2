//! The one place where the user's `Debug` runs.

use core::fmt::{self, Debug, Display, Write};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::string::String;
use std::sync::atomic::{AtomicBool, Ordering};
use std::vec::Vec;

use serde::Serialize;

use super::clock;
use super::record::Moment;
use crate::newer_std::floor_char_boundary;

/// Of one value's text or of a name, in bytes.
const LONGEST_TEXT: usize = 200;
/// In nanoseconds.
const SLOW: Moment = 100_000;
/// A slow `Debug` rests this many times as long as it has taken.
const REST: Moment = 500;

static HAS_READER: AtomicBool = AtomicBool::new(false);

/// A page has been opened.
pub fn note_reader() {
    HAS_READER.store(true, Ordering::Relaxed);
}

/// What generated code can show of a value.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Debug(&'a dyn Debug),
    NotDebug,
    /// By `no_inspect`.
    Withheld,
}

/// The fields of an event, each with its name or its number.
pub type Fields<'a> = [(&'static str, Value<'a>)];
pub type Payload = Vec<(&'static str, Text)>;

#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Text {
    Written(String),
    NotDebug,
    Missing { missing: Lack },
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Lack {
    Withheld,
    /// The instance has no name, and no page has been opened.
    Unasked,
    Slow,
    Panicked,
}

/// Where a value is held.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Datum { state: usize, index: usize },
    Field { event: usize, index: usize },
    Error,
}

#[derive(Clone, Copy)]
pub enum Trouble {
    /// Once may be chance, such as the thread being put to sleep. After the next time it rests.
    SlowOnce {
        took: Moment,
    },
    Slow {
        took: Moment,
        until: Moment,
    },
    Panicked,
}

/// The values whose `Debug` has given trouble.
pub type Troubles = BTreeMap<Holder, Trouble>;

/// Writes the values of one instance.
#[derive(Default)]
pub struct Scribe {
    pub is_named: bool,
    pub troubles: Troubles,
}

impl Scribe {
    pub fn payload(&mut self, event: usize, fields: &Fields<'_>) -> Payload {
        let fields = fields.iter().enumerate();
        fields.map(|(index, &(label, value))| (label, self.text(Holder::Field { event, index }, value))).collect()
    }

    pub fn text(&mut self, holder: Holder, value: Value<'_>) -> Text {
        let written = match value {
            Value::NotDebug => return Text::NotDebug,
            Value::Withheld => Err(Lack::Withheld),
            Value::Debug(_) if !self.is_named && !HAS_READER.load(Ordering::Relaxed) => Err(Lack::Unasked),
            Value::Debug(value) => self.write(holder, value),
        };
        written.map_or_else(|missing| Text::Missing { missing }, Text::Written)
    }

    fn write(&mut self, holder: Holder, value: &dyn Debug) -> Result<String, Lack> {
        let began = clock::now();
        let took_before = match self.troubles.get(&holder) {
            Some(Trouble::Panicked) => return Err(Lack::Panicked),
            Some(&Trouble::Slow { until, .. }) if began < until => return Err(Lack::Slow),
            Some(&(Trouble::Slow { took, .. } | Trouble::SlowOnce { took })) => Some(took),
            None => None,
        };
        let text = catch_unwind(AssertUnwindSafe(|| shortened(format_args!("{value:?}"))));
        let ended = clock::now();
        let took = ended - began;
        let trouble = match (&text, took_before) {
            (Err(_), _) => Some(Trouble::Panicked),
            _ if took < SLOW => None,
            (_, None) => Some(Trouble::SlowOnce { took }),
            (_, Some(before)) => Some(Trouble::Slow { took, until: ended + REST * took.min(before) }),
        };
        match trouble {
            Some(trouble) => self.troubles.insert(holder, trouble),
            None => self.troubles.remove(&holder),
        };
        text.map_err(|_| Lack::Panicked)
    }
}

/// Stops formatting at the limit.
pub fn shortened(text: impl Display) -> String {
    #[derive(Default)]
    struct Limited {
        text: String,
        is_full: bool,
    }

    impl Write for Limited {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            let fitting = if self.is_full { 0 } else { floor_char_boundary(piece, LONGEST_TEXT - self.text.len()) };
            self.text += &piece[..fitting];
            self.is_full |= fitting < piece.len();
            if self.is_full { Err(fmt::Error) } else { Ok(()) }
        }
    }

    let mut limited = Limited::default();
    if write!(limited, "{text}").is_ok() && !limited.is_full { limited.text } else { limited.text + "…" }
}

/// `(&Shown(value)).__shown()` finds [`IfDebug`] where that applies, and else [`IfNotDebug`].
pub struct Shown<'a, T>(pub &'a T);

pub trait IfDebug<'a> {
    fn __shown(&self) -> Value<'a>;
}

impl<'a, T: Debug> IfDebug<'a> for Shown<'a, T> {
    fn __shown(&self) -> Value<'a> {
        Value::Debug(self.0)
    }
}

pub trait IfNotDebug<'a> {
    fn __shown(&self) -> Value<'a> {
        Value::NotDebug
    }
}

impl<'a, T> IfNotDebug<'a> for &Shown<'a, T> {}
