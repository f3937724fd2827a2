//! Whether each rule holds on every run.
//!
//! It plays the lowered steps on a *situation*, with each guard going both ways, and so builds the graph of all that
//! can happen. Unlike `analyse`, it goes over the product of regions, so it first leaves out all that a rule cannot
//! depend on.

mod calls;
mod choices;
mod closure;
mod counted;
mod events;
mod graph;
mod hooks;
mod judge;
mod moves;
mod play;
#[cfg(feature = "tool")]
pub mod playbook;
mod probes;
mod run;
mod search;
mod situation;
mod slice;
mod verdicts;

#[cfg(test)]
mod tests;

pub use choices::Answer;
pub use play::Note;
pub use probes::{calls_in_slice, rough_verdict};
pub use run::{Run, RunStep};
pub use verdicts::{Extent, Verdict, verdicts};
