//! A second opinion on what a table does. It shares no code with the macro.
//!
//! [`generate`] makes a [`Chart`] from a seed. Its text goes through the real macro, the
//! [`Interpreter`] runs the chart itself, and both write to a [`World`].

mod chart;
mod cuts;
mod generate;
mod interpreter;
mod maze;
pub mod patches;
pub mod repair;
mod rules;
mod tape;
mod text;
mod values;
mod world;

pub use chart::*;
pub use cuts::{Cut, cut};
pub use generate::{Step, generate, generate_loose, generate_small, script};
pub use interpreter::{Call, Interpreter, Move, Phase, Tally, Verdict};
pub use maze::{Maze, Replay};
pub use rules::{Rule, ruled, rules};
pub use tape::Tape;
pub use text::{prefixed_names, renamed, without_prefixes};
pub use values::{Parcel, Token};
pub use world::{Fault, Interruption, Outcome, Slip, World, interruptible};
