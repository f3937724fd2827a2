//! The prover against a plain search, on one generated table in each test. `docs/testing.md` says how to run more.

mod check;
mod exhaustive;
mod playbook;
#[macro_use]
mod player;

include!(concat!(env!("OUT_DIR"), "/proofs.rs"));
