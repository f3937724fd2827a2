//! The macro called as a function: on damaged and huge tables, and for what it writes.

mod advice;
mod differential;
mod expansions;
mod exports;
mod geometry;
mod layers;
mod limits;
mod manual;
mod robustness;
mod steps;

fn messages(table: &str) -> Vec<String> {
    fsm_tests::compiled::expand(table).reports.into_iter().map(|report| report.message).collect()
}
