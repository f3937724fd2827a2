//! A second opinion on what a table does. It shares no code with the macro.
//!
//! [`generate`] makes a [`Chart`] from a seed. Its text goes through the real macro, the
//! [`Interpreter`] runs the chart itself, and both write to a [`World`].

mod chart;
mod generate;
mod interpreter;
pub mod patches;
pub mod repair;
mod text;
mod world;

pub use chart::*;
pub use generate::{Step, generate, script};
pub use interpreter::Interpreter;
pub use world::{Interruption, Token, World, interruptible};
