//! The macro called as a function: on damaged and huge tables, and for what it writes.

mod advice;
mod differential;
mod expansions;
mod exports;
mod geometry;
mod layers;
mod limits;
mod manual;
mod parts;
mod robustness;
mod rules;
mod steps;

/// Those of the last table in `tables`.
fn messages(tables: &str) -> Vec<String> {
    fsm_tests::program::Program::last_of(fsm_compiler::Reader::Compiler, tables)
        .reports
        .into_iter()
        .map(|report| report.message)
        .collect()
}
