//! The save format, which `docs/saves.md` describes. Everything in it goes by name.

mod apart;
mod fields;
mod kept;
pub(crate) mod lists;
mod load;
mod misfit;
mod omitted;
mod parts;
mod place;
mod read;
mod restore;
pub(crate) mod time_left;
mod timers;
pub(crate) mod variants;
mod write;

pub use apart::{Apart, SavedApart};
pub use fields::{Named, load_fields, load_tuple, missing};
pub use kept::{WithShape, load_kept};
pub use load::{Load, Opening, Slots};
pub use read::load;
pub use serde::de::Error;
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use variants::{LoadVariant, Variants, load_event, load_name, save_event};
pub use write::{Save, Sink, save};

const NEWEST_FORMAT: u32 = 2;
const MACHINE_FIELDS: &[&str] = &["format", "states", "last_child", "history", "deferred"];
/// Format 1 has this many of them.
const FIELDS_OF_FORMAT_1: usize = 4;
const STATE_FIELDS: &[&str] = &["saved", "clock", "timers", "data"];
/// A `done` that is owed is saved among its state's timers, as one that waits.
const OWED: &str = "done";

#[derive(Serialize, Deserialize)]
#[serde(rename = "Clock", deny_unknown_fields)]
struct SavedClock {
    elapsed: core::time::Duration,
    ticks: u32,
}
