//! How often the checks exercise each part of the language.

use std::io::Write;

use fsm_reference::{Chart, Cut, ROOT, Row, Tally};

use crate::check::{Table, checked};

/// What the ordinary tables must exercise between them. The rest of the tally is for longer runs.
const ESSENTIALS: &[&str] = &[
    "async",
    "serde",
    "drive",
    "status: rebuilt",
    "if let: holds",
    "try let: passes",
    "try: on an event",
    "try: on a timer",
    "try: on done",
    "try: on a hook",
    "tick(dt): fires",
    "leaf + done: fires",
    "trigger *: fires",
    "reject: rejects",
    "error: from reject",
    "error: from new",
    "error: in an event's attempt",
    "error: in a scrutinee",
    "error: in a row's action",
    "error: in enter",
    "defer: a kept event is taken",
    "defer: no room for the caller's event",
    "defer: a round skips a closed region",
    "defer: an error ends a round",
    "defer: a save with kept events",
    "defer for: expires in time",
    "defer for: expires in ticks",
    "transition: runs",
];

pub fn add(total: &mut Tally, more: Tally) {
    more.into_iter().for_each(|(what, times)| *total.entry(what).or_default() += times);
}

/// Adds one table's tally to the file that `FSM_TALLY` names, if it is set.
pub fn record(seed: u64, tally: &Tally) {
    if let Some(path) = std::env::var_os("FSM_TALLY") {
        let lines: String = tally.iter().map(|(what, times)| format!("{times}\t{what}\t{seed}\n")).collect();
        std::fs::File::options().append(true).create(true).open(path).unwrap().write_all(lines.as_bytes()).unwrap();
    }
}

pub fn assert_essentials(tables: &[&Table]) {
    let mut total = Tally::new();
    tables.iter().for_each(|table| add(&mut total, checked(table).clone()));
    let missing = Vec::from_iter(ESSENTIALS.iter().filter(|&what| total.get(what).is_none_or(|&times| times == 0)));
    assert!(missing.is_empty(), "no table exercises {missing:?}; choose other seeds in `build/agreement.rs`");
}

/// What the parts of `host` have.
pub fn of_parts(chart: &Chart, host: &Cut) -> Tally {
    let parts = &host.all()[1..];
    let count = |fits: &dyn Fn(&Cut) -> bool| parts.iter().filter(|part| fits(part)).count();
    let rows = |fits: &dyn Fn(&Row) -> bool| {
        host.parts.iter().flat_map(|part| &chart.rows[part.rows.clone()]).filter(|row| fits(row)).count()
    };
    let counts = [
        ("parts", parts.len()),
        ("parts: with `as`", count(&|part| part.is_prefixed)),
        ("parts: with `in`", host.parts.iter().filter(|part| !part.is_prefixed && part.parent != ROOT).count()),
        ("parts: without states", count(&|part| part.roots.is_empty())),
        ("parts: within parts", parts.len() - host.parts.len()),
        ("parts: their rows", rows(&|_| true)),
        ("parts: their rows with `if let`", rows(&|row| row.guard.as_ref().is_some_and(|guard| guard.binds))),
        ("parts: their rows with `try`", rows(&|row| row.attempt.is_some())),
        ("parts: their rows with `match`", rows(&|row| row.scrutinee.is_some())),
        ("parts: their rows that defer", rows(&Row::defers)),
    ];
    counts.into_iter().map(|(what, count)| (what, count as _)).collect()
}
