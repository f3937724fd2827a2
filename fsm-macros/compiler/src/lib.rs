//! The compiler behind `fsm_core::fsm!`: tokens in; findings, code and pictures out.
//!
//! This API serves the project's own macro, tests and tools. **It is outside the compatibility promise**, and can
//! change in any release. Depend on `fsm-core` instead.
//!
//! `docs/architecture.md` in the repository is the map of the stages.

mod analyse;
mod check;
mod diagram;
mod emit;
mod escape;
mod expand;
mod findings;
pub mod layout;
mod lean;
mod limits;
mod lower;
mod model;
mod ordered;
mod pipeline;
mod prove;
pub mod rust;
mod spelling;
pub mod syntax;
#[cfg(test)]
mod testing;
#[cfg(feature = "tool")]
pub mod tool;
mod views;

pub use emit::Reader;
pub use findings::{Finding, Findings, Lint, Place};
pub use pipeline::{Compiled, compile, expand};
pub use views::{Probe, Proof, layouts, probes, proofs, steps, svg, ways};
