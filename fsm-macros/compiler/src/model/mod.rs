//! The table with its names resolved. This stage does not know what a row does.

mod declare;
mod failures;
mod misuse;
mod parts;
mod payloads;
mod resolve;
mod table;
mod tree;
mod unknown;

#[cfg(test)]
mod tests;

pub use failures::cannot_fail;
pub use resolve::build;
pub use table::{
    Arm, Destination, Effect, EventId, Jump, Model, Namespace, PLAIN, Raise, Row, Rule, Source, Tag, Target, Trigger,
    Use, reads_clock,
};
pub use tree::{ROOT, StateId, Tree};
