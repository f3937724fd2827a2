//! All that a machine can do, as a graph for the handbook's page to walk.
//!
//! The reader makes one call at a time, in which at most one timer or deadline comes, and answers for the user's code.

mod book;
mod builder;
mod reader;
mod wording;

pub use book::{Button, ButtonKind, Excess, Line, LineKind, Playbook, Point, Prompt, View, Way};
pub use builder::playbook;
