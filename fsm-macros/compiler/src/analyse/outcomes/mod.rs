//! Where each typed call can end, read from the table alone.
//!
//! The table is run on a `World`, in which one leaf is known and the other regions are known only
//! roughly. Every guard, refutable pattern and stack check goes both ways.
//!
//! The answers are part of users' types, so even a more exact one would break their programs.

mod apart;
mod calls;
mod replay;
mod search;
mod world;

pub use calls::{Outcome, Outcomes, analyse};
