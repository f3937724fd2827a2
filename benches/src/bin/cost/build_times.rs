//! CPU time and memory of builds.

use std::fmt::Display;

use fsm_benches::dialects::{Dialect, NAMES};
use fsm_benches::graph::Graph;

use crate::large;
use crate::scratch::{Scratch, Spent};

const LONG_BUILD_TURNS: usize = 3;
/// Noise is a larger share of a short build, and more turns cost little.
const SHORT_BUILD_TURNS: usize = 11;

/// The median of `turns` turns for each of `cases`.
pub fn medians<T>(turns: usize, cases: &[T], measure: impl Fn(&T) -> Spent) -> Vec<Spent> {
    let turns = Vec::from_iter((0..turns).map(|_| Vec::from_iter(cases.iter().map(&measure))));
    let median = |case: usize| {
        let mut samples = Vec::from_iter(turns.iter().map(|turn| turn[case]));
        samples.sort_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds));
        samples[samples.len() / 2]
    };
    (0..cases.len()).map(median).collect()
}

fn compare(title: &str, names: &[&str], measure: impl Fn(&str) -> Spent) {
    let spent = medians(LONG_BUILD_TURNS, names, |name| measure(name));
    println!("\n| {title} | CPU | Peak memory | As a multiple of ours |\n| --- | --- | --- | --- |");
    for (name, Spent { cpu_seconds, peak_megabytes }) in names.iter().zip(&spent) {
        println!(
            "| {name} | {cpu_seconds:.1} s | {peak_megabytes:.0} MB | {:.2}× |",
            cpu_seconds / spent[0].cpu_seconds
        );
    }
}

pub fn clean() {
    compare("Clean build of the smallest table", &NAMES[1..], |name| {
        let (scratch, source) = (Scratch::new(name), Dialect::of(name, &Graph::smallest()).library());
        scratch.cargo(&["clean"], &source);
        scratch.cargo(&["build"], &source)
    });
}

pub fn large() {
    // Its macro panics on a table of this size.
    let names = Vec::from_iter(NAMES[1..].iter().copied().filter(|&name| name != "hsmc"));
    compare("`cargo check` of 1,000 states and 10,000 rows", &names, |name| {
        Scratch::new(name).rebuild(&["check"], &Dialect::of(name, &Graph::full(1_000, 10)).library())
    });
}

/// `table` with an `error` line, and a new kind of row in place of most.
fn with_newer_rows(table: &str) -> String {
    let (states, rows) = table.split_once('\n').expect("the states have the first line");
    let rows = rows.lines().enumerate().map(|(index, row)| {
        let (head, target) = row.split_once(" => ").expect("each row has a target");
        let number = format!("std::hint::black_box({index}_u32)");
        match index % 10 {
            1 | 2 => format!("{head} try u8::try_from({number})? > 1 => {target}\n"),
            3 | 4 => format!("{head} if let Some(half) = {number}.checked_div(2) && half > 1 => {target}\n"),
            5 => format!("{head} => reject;\n"),
            6 => format!("{head} => defer;\n"),
            _ => format!("{row}\n"),
        }
    });
    format!("error std::num::TryFromIntError; {states}\n{}", String::from_iter(rows))
}

pub fn growth() {
    let shapes = [
        ("flat", [100, 1_000].map(|states| large::flat(states, 10))),
        ("nested", [100, 1_000].map(|states| large::nested(states, 10))),
        ("parallel", [10, 100].map(|regions| large::parallel(regions, 10, 10))),
        ("guards, `try`, `reject` and `defer`", [100, 1_000].map(|states| with_newer_rows(&large::flat(states, 10)))),
    ];
    println!("\n| From 1,000 rows to 10,000 | CPU | Growth | Peak memory | Growth |\n| --- | --- | --- | --- | --- |");
    for (shape, tables) in shapes {
        for command in [&["check"][..], &["build", "--release"]] {
            let spent = medians(LONG_BUILD_TURNS, &tables, |table| {
                let step = "#[inline(never)] pub fn step(it: &mut Machine, event: Event) { _ = it.handle(event); }";
                Scratch::new("fsm-core").rebuild(command, &format!("fsm_core::fsm! {{ pub machine; {table} }} {step}"))
            });
            let [cpu, memory] =
                [|it: Spent| it.cpu_seconds, |it: Spent| it.peak_megabytes].map(|of| [of(spent[0]), of(spent[1])]);
            print!("| {shape}, `{}` | {:.1} → {:.1} s | {:.1}× ", command.join(" "), cpu[0], cpu[1], cpu[1] / cpu[0]);
            println!("| {:.0} → {:.0} MB | {:.1}× |", memory[0], memory[1], memory[1] / memory[0]);
        }
    }
}

fn compare_checks(title: &str, sources: &[(impl Display, String)]) {
    let scratch = &Scratch::new("fsm-core");
    compare_checks_in(title, &Vec::from_iter(sources.iter().map(|(name, source)| (name, scratch, source.as_str()))));
}

/// What `cargo check` of each source costs in its crate, and that as a multiple of the first.
pub fn compare_checks_in(title: &str, cases: &[(impl Display, &Scratch, &str)]) {
    let spent = medians(SHORT_BUILD_TURNS, cases, |(_, scratch, source)| scratch.rebuild(&["check"], source));
    let counts = Vec::from_iter(cases.iter().map(|(_, scratch, source)| scratch.instructions_to_check(source)));
    println!("\n| {title} | CPU | Ratio | Instructions | Ratio |\n| --- | --- | --- | --- | --- |");
    for (((name, ..), Spent { cpu_seconds, .. }), count) in cases.iter().zip(&spent).zip(&counts) {
        print!("| {name} | {cpu_seconds:.2} s | {:.2}× ", cpu_seconds / spent[0].cpu_seconds);
        println!("| {:.1} million | {:.3}× |", count / 1e6, count / counts[0]);
    }
}

/// The tables are those of the race, which checks that they agree.
pub fn parts() {
    let shared = include_str!("../../parts/shared.rs");
    let (world, _parts) = shared.split_once("fsm_core::fsm!").expect("the parts come last");
    let library = |shared: &str, table: &str| {
        let tables = large::each(20, "\n", |index| format!("pub mod enemy{index} {{ {table} }}"));
        format!("pub mod shared {{ {shared} }}\n{tables}")
    };
    let sources = [
        ("Written out", library(world, include_str!("../../parts/written_out.rs"))),
        ("With parts", library(shared, include_str!("../../parts/with_parts.rs"))),
    ];
    compare_checks("`cargo check` of 20 hosts", &sources);
}

/// Every condition holds, so the machine is the same however many there are.
pub fn conditions() {
    let table = large::flat(32, 4);
    let (states, rows) = table.split_once('\n').expect("the states have the first line");
    let sources = [0, 8, 16, 32, 64].map(|count| {
        let rows = rows.lines().enumerate().map(|(index, row)| match index < count {
            true => format!("#[cfg(not(feature = \"off{index}\"))] {row}\n"),
            false => format!("{row}\n"),
        });
        (count, format!("fsm_core::fsm! {{ pub machine; {states} {} }}", String::from_iter(rows)))
    });
    compare_checks("Distinct conditions", &sources);
}

pub fn rules() {
    let hero = include_str!("../../../../examples/src/hero.rs").replace("//!", "//");
    let is_rule = |line: &&str| ["never ", "can reach "].iter().any(|lead| line.trim_start().starts_with(lead));
    let without = String::from_iter(hero.split_inclusive('\n').filter(|line| !is_rule(line)));
    compare_checks("The hero", &[("No rules", without), ("Five rules", hero)]);

    let library = |table: String| format!("fsm_core::fsm! {{ pub machine; {table} }}");
    let sources = [
        ("No rule", library(large::rings(12, false))),
        ("A rule about two", library(large::rings(12, false) + "can reach R0S3 | R7S3;")),
    ];
    compare_checks("Twelve regions of four states", &sources);
}
