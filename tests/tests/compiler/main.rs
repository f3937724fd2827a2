//! The macro called as a function: on damaged and huge tables, and for what it writes.

mod advice;
mod expansions;
mod exports;
mod geometry;
mod limits;
mod manual;
mod ordered;
mod robustness;

fn messages(table: &str) -> Vec<String> {
    fsm_compiler::expand(table).unwrap().reports.into_iter().map(|report| report.message).collect()
}
