//! One test for each generated table. `docs/testing.md` says how to run more of them.

// What is used depends on the tables.
#![allow(dead_code, unused_macros)]

mod check;
#[macro_use]
mod glue;
mod interruptions;
mod patched;
mod scripts;
mod split_ticks;
mod statuses;
mod subject;
mod tally;

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
