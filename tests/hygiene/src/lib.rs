//! This crate passes by compiling, under `cargo clippy` too.

#![no_std]
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused, unreachable_pub, rust_2018_idioms, unused_qualifications, unused_results)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery)]

/// One machine for each way in which code is generated.
pub mod forms;
/// Names of the user's that could collide with ours.
pub mod names;
/// Parts, and hosts of them.
pub mod parts;
