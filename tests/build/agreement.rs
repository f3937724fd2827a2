//! Writes the tables for `FSM_TABLES` seeds from `FSM_FIRST_SEED` on, each with the glue that drives it.

use std::collections::BTreeSet;
use std::fmt::Write;

use fsm_reference::{Chart, repair};

use crate::compiled::{self, Expansion};

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    std::env::var(name).map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

pub fn tables() -> String {
    let (first, count) = (setting("FSM_FIRST_SEED", 0), setting("FSM_TABLES", 8));
    let seeds = first..first + count;

    seeds.clone().map(module).chain(seeds.filter(|seed| seed % 2 == 0).map(patch_module)).collect()
}

fn patch_module(seed: u64) -> String {
    let patch = fsm_reference::patches::patch(seed);
    format!(
        "mod patch_{seed} {{
mod old {{ fsm_core::fsm! {{\n{}}} }}
mod new {{ fsm_core::fsm! {{\n{}}} }}
#[test]
fn keeps_its_saves() {{
    crate::patched::with_room(|| {{
        crate::patched::check::<_, _, new::Machine>({seed}, old::Machine::new, old::Machine::handle, old::Machine::tick);
    }});
}}
}}\n",
        patch.old.text(),
        patch.new.text(),
    )
}

/// Options that must not change what a table does, and whether the machine is `async`.
/// Most tables have none, since serde in three formats is slow to compile.
fn flavour(seed: u64) -> (&'static str, bool) {
    match seed % 8 {
        2 => ("serde,", true),
        6 => ("serde, trace, inspect,", false),
        _ => ("", false),
    }
}

fn module(seed: u64) -> String {
    let mut chart = fsm_reference::generate(seed);
    let mut cut_rows = Vec::new();
    let (mut dead_rows, mut dead_states) = (BTreeSet::new(), BTreeSet::new());
    // The generator cannot see cycles, so the rows that the compiler blames for one are cut.
    let (text, Expansion { reports, tokens }) = loop {
        let text = chart.text("", false);
        let expansion = compiled::expand(&text);
        let Some(error) = expansion.reports.iter().find(|report| report.lint.is_none()) else {
            break (text, expansion);
        };
        assert!(error.message.contains("can lead to itself"), "seed {seed} is valid, but gets {error:?}\n{text}");
        cut_rows.push(chart.row_on_line(error.line).unwrap());
        repair::cut(&mut chart, &cut_rows[cut_rows.len() - 1..]);
    };
    for report in reports {
        if report.message.contains("can never fire") {
            dead_rows.extend(chart.row_on_line(report.line));
        } else if report.lint == Some("unreachable") {
            dead_states.insert(text[report.bytes][1..].parse::<usize>().unwrap());
        }
    }
    let (options, is_async) = flavour(seed);
    format!(
        "#[allow(unused_variables)]
        mod seed_{seed} {{
use super::*;
fsm_core::fsm! {{\n{}}}
{}
#[test]
fn agrees() {{ check::<Machine>({seed}, &{cut_rows:?}, &Findings {{ dead_rows: &{:?}, dead_states: &{:?} }}); }}
}}\n",
        chart.text(&format!("{options} allow(shadowed, unreachable, dead_end, unused, reenter, spent)"), is_async),
        subject(&chart, &tokens.to_string().replace(' ', ""), options, is_async),
        Vec::from_iter(dead_rows),
        Vec::from_iter(dead_states),
    )
}

/// Calls just the methods that `expansion`, given without spaces, has.
/// The test then checks that none was missing.
fn subject(chart: &Chart, expansion: &str, flavour: &str, is_async: bool) -> String {
    let (mut events, mut calls, mut queries, mut options) =
        (String::new(), String::new(), String::new(), String::new());
    for (event, &has_payload) in chart.payloads.iter().enumerate() {
        write!(events, "Event::E{event}{}, ", if has_payload { "(n)" } else { "" }).unwrap();
        for leaf in chart.leaves().into_iter().filter(|&leaf| has_method(expansion, leaf, event)) {
            write!(calls, "{leaf} {event} S{leaf}.e{event}({}), ", if has_payload { "n, w" } else { "w" }).unwrap();
        }
    }
    let data: BTreeSet<&String> = chart.states.iter().filter_map(|state| Some(&state.datum.as_ref()?.name)).collect();
    data.into_iter().for_each(|name| write!(queries, "{name} ").unwrap());
    let pushes = expansion.contains("pubfnstack");
    for (option, is_on) in [
        ("clock", chart.clock),
        ("force", chart.force),
        ("history", chart.history.is_some()),
        ("stack", pushes),
        ("serde", flavour.contains("serde")),
        ("inspect", flavour.contains("inspect")),
    ] {
        write!(options, "{option} [{}] ", if is_on { "on" } else { "" }).unwrap();
    }
    let finish = if is_async { "subject::poll_once" } else { "std::convert::identity" };
    format!("use {finish} as finish;\nsubject! {{ n w events [{events}] calls [{calls}] data [{queries}] {options} }}")
}

fn has_method(expansion: &str, leaf: usize, event: usize) -> bool {
    let methods =
        expansion.split(&format!(">>machine::S{leaf}<M>{{")).nth(1).and_then(|rest| rest.split("impl<").next());
    methods.is_some_and(|methods| methods.contains(&format!("pubfne{event}(")))
}
