//! One test for each generated table. `docs/testing.md` says how to run more of them.

mod check;
mod interruptions;
mod patched;
#[macro_use]
mod subject;

use check::{Findings, check};
use fsm_reference::{Token, World};
use subject::Subject;

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
