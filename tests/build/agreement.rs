//! Writes the tables for `FSM_TABLES` seeds from `FSM_FIRST_SEED` on, each with the glue that drives it.
//! With `FSM_LEAN=1` they are smaller, fewer of them are saved, and none is patched. With `FSM_CUT=1` each is cut
//! into a host and parts, and half of them get `cfg`s.

use std::collections::BTreeSet;
use std::fmt::Write;

use fsm_reference::{Chart, prefixed_names, renamed};

use crate::compiled::Expansion;
use crate::seeds::{ALLOWED, Repaired, repaired, setting};

/// Chosen so that they exercise all that `tally.rs` lists as essential.
const ORDINARY_SEEDS: [u64; 9] = [3, 8, 14, 18, 21, 22, 24, 25, 31];

/// These are cut into parts.
const ORDINARY_CUTS: [u64; 4] = [100, 102, 106, 107];

pub fn tables() -> String {
    let (first, is_lean) = (setting("FSM_FIRST_SEED").unwrap_or(0), setting("FSM_LEAN") == Some(1));
    let Some(count) = setting("FSM_TABLES").filter(|_| setting("FSM_RULES") != Some(1)) else {
        return ordinary_tables();
    };
    let (seeds, is_cut) = (first..first + count, setting("FSM_CUT") == Some(1));
    let patches = seeds.clone().filter(|seed| !is_lean && !is_cut && seed % 2 == 0).map(patch_module);
    seeds.map(|seed| module(seed, is_lean, is_cut)).chain(patches).collect()
}

fn ordinary_tables() -> String {
    let tables = ORDINARY_SEEDS.map(|seed| format!("&seed_{seed}::TABLE")).join(", ");
    let test = format!("#[test]\nfn the_tables_exercise_the_language() {{ tally::assert_essentials(&[{tables}]); }}\n");
    let cut = ORDINARY_CUTS.map(|seed| module(seed, true, true)).concat();
    ORDINARY_SEEDS.map(|seed| module(seed, false, false)).concat()
        + &cut
        + &[0, 2, 4, 6].map(patch_module).concat()
        + &test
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

/// Options that must not change what a table does, and `async`. Few tables have serde, which is slow to compile.
fn options(seed: u64, chart: &Chart, is_lean: bool) -> Vec<&'static str> {
    let mut options = match seed % if is_lean { 32 } else { 8 } {
        2 => vec!["serde", "async"],
        6 if is_lean => vec!["serde"],
        6 => vec!["serde", "trace", "inspect"],
        11 | 19 | 23 => vec!["async"],
        _ => Vec::new(),
    };
    options.extend((seed % 11 == 3).then_some("explore"));
    options.extend((seed % 3 == 1).then_some("status"));
    options.extend((seed % 7 < 3 && !chart.has_error && !options.contains(&"async")).then_some("drive"));
    options
}

fn module(seed: u64, is_lean: bool, is_cut: bool) -> String {
    let mut chart = if is_lean { fsm_reference::generate_small(seed) } else { fsm_reference::generate(seed) };
    let host = is_cut.then(|| fsm_reference::cut(&mut chart, seed));
    let options = options(seed, &chart, is_lean);
    // A status can start a machine in a state that no row leads to, and so open a cycle.
    let status = if options.contains(&"status") { "status" } else { "" };
    let (mut dead_rows, mut dead_states) = (BTreeSet::new(), BTreeSet::new());
    let Repaired { cut_rows, text, expansion: Expansion { reports, tokens } } = match repaired(&mut chart, status, seed)
    {
        Ok(repaired) => repaired,
        Err(failing_test) => return failing_test,
    };
    for report in reports {
        if report.message.contains("can never fire") {
            dead_rows.extend(chart.row_on_line(report.line));
        } else if report.lint == Some("unreachable") {
            dead_states.insert(text[report.bytes][1..].parse::<usize>().unwrap());
        }
    }
    let attribute: String = options.iter().filter(|&&it| it != "async").map(|option| format!("{option}, ")).collect();
    let is_async = options.contains(&"async");
    let table = match &host {
        None => format!("fsm_core::fsm! {{\n{}}}", chart.text(&(attribute + ALLOWED), is_async)),
        Some(host) => chart.text_in_parts(host, &attribute, ALLOWED, is_async, seed),
    };
    // The typed methods are those of the table written out, so the one in parts must have them all.
    let glue = chart.helpers_text() + &subject(&chart, &tokens.to_string().replace(' ', ""), &options, is_lean);
    let glue = host.map_or(glue.clone(), |host| renamed(&glue, &prefixed_names(&chart, &host)));
    format!(
        "#[allow(unused_variables, unused_imports, unused_parens, clippy::question_mark, clippy::unit_arg)]
mod seed_{seed} {{
{table}
{glue}
pub static TABLE: crate::check::Table = crate::check::Table {{
    seed: {seed}, is_small: {is_lean}, is_in_parts: {is_cut},
    cut_rows: &{cut_rows:?}, dead_rows: &{:?}, dead_states: &{:?},
    options: &{options:?}, maker: &Machines, tally: std::sync::OnceLock::new(),
}};
#[test]
fn agrees() {{ crate::check::check(&TABLE); }}
}}\n",
        Vec::from_iter(dead_rows),
        Vec::from_iter(dead_states),
    )
}

/// Calls just the methods that `expansion`, given without spaces, has.
/// The test then checks that none was missing.
fn subject(chart: &Chart, expansion: &str, options: &[&str], is_lean: bool) -> String {
    let (mut events, mut calls, mut switches) = (String::new(), String::new(), String::new());
    for (event, &has_payload) in chart.payloads.iter().enumerate() {
        write!(events, "{event} Event::{}, ", chart.event_text(event, "n", "parcels.parcel()")).unwrap();
        let payload = match (has_payload, chart.has_parcels) {
            (false, _) => "",
            (true, false) => "n, ",
            (true, true) => "n, w.parcel(), ",
        };
        for leaf in chart.leaves().into_iter().filter(|&leaf| has_method(expansion, leaf, event)) {
            write!(calls, "{leaf} {event} S{leaf}.e{event}({payload}w), ").unwrap();
        }
    }
    let data: BTreeSet<&str> = chart.states.iter().filter_map(|state| Some(&state.datum.as_ref()?.name[..])).collect();
    let variant = |state: usize| format!("S{state} {{ {} }} ", chart.data_around(state).join(" "));
    let reload = match (options.contains(&"serde"), is_lean) {
        (false, _) => "",
        (true, false) => "reloaded",
        (true, true) => "reloaded_from_json",
    };
    for (switch, is_on) in [
        ("awaits", options.contains(&"async")),
        ("error", chart.has_error),
        ("clock", chart.keeps_time()),
        ("force", chart.force),
        ("history", chart.history.is_some()),
        ("stack", expansion.contains("pubfnstack")),
        ("defer", expansion.contains("fnclear_deferred")),
        ("inspect", options.contains(&"inspect")),
        ("status", options.contains(&"status")),
        ("drive", options.contains(&"drive")),
    ] {
        write!(switches, "{switch} [{}] ", if is_on { "on" } else { "" }).unwrap();
    }
    format!(
        "subject! {{ n w parcels events [{events}] calls [{calls}] first S{} data [{}] variants [{}]
        reload [{reload}] {switches} }}",
        chart.leaves()[0],
        Vec::from_iter(data).join(" "),
        String::from_iter(chart.status_variants().into_iter().map(variant)),
    )
}

fn has_method(expansion: &str, leaf: usize, event: usize) -> bool {
    let methods =
        expansion.split(&format!(">>machine::S{leaf}<M>{{")).nth(1).and_then(|rest| rest.split("impl<").next());
    methods.is_some_and(|methods| methods.contains(&format!("pubfne{event}(")))
}
