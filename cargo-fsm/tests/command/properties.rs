//! `fmt` on generated tables and the samples, with comments and white space scattered in.

use fastrand::Rng;

use crate::formatting::UNTIDY;
use crate::project::{Project, repository};
use crate::scatter::{scattered, tokens};

/// `FSM_FORMATTED` sets another number, for each of the settings.
const TABLES: u64 = 40;

fn samples() -> Vec<String> {
    let paths = repository().join("tests/samples").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths = Vec::from_iter(paths);
    paths.sort();
    let texts = Vec::from_iter(paths.iter().map(|path| std::fs::read_to_string(path).unwrap()));
    // In any macro call, rustfmt mistakes a string of just two lines, or one whose last line is indented less than the
    // table.
    let untidy = UNTIDY[UNTIDY.find("fsm!{").unwrap() + 5..UNTIDY.find("\n}\n").unwrap()]
        .replace("two\n", "two\nor more\n        ");
    texts.iter().flat_map(|text| text.split("\n---\n")).chain([&*untidy; 4]).map(str::to_owned).collect()
}

/// What rustfmt may add or remove is left out.
fn words(text: &str) -> Vec<String> {
    let words = tokens(text).into_iter().map(|(range, _)| text[range].replace('\r', ""));
    words.filter(|word| !["(", ")", "{", "}", ",", ";"].contains(&word.as_str())).collect()
}

fn comments(text: &str) -> Vec<&str> {
    text.split('№').skip(1).step_by(2).collect()
}

/// What the compiler makes of the table in a file: each step of each move, and its timers.
fn meaning(file: &str) -> Option<String> {
    let start = file.find("fsm! {").unwrap() + 6;
    let table = &file[start..file.rfind("} // The end.").unwrap()];
    let steps = fsm_compiler::steps(table.replace('\r', "").parse().unwrap())?;
    let is_timer = |line: &&str| line.contains(" + after(") || line.contains(" + every(");
    let timers =
        steps.lines().filter(is_timer).map(|line| line.split(" if ").next().unwrap().split(" try ").next().unwrap());
    let timers = timers.map(|line| line.split(" => ").next().unwrap().split(" do ").next().unwrap());
    Some(String::from_iter(timers) + &steps.replace(['(', ')', '{', '}', ',', ';', ' '], ""))
}

fn holds_with(settings: &str, first_seed: u64) {
    let count = std::env::var("FSM_FORMATTED").map_or(TABLES, |count| count.parse().unwrap());
    let (samples, seeds) = (samples(), first_seed..first_seed + count);
    let files = Vec::from_iter(seeds.map(|seed| {
        let random = &mut Rng::with_seed(seed);
        let table = match seed % 2 {
            0 => fsm_reference::generate_small(seed).text("", random.bool()),
            _ => random.choice(&samples).unwrap().clone(),
        };
        let (table, depth) =
            (scattered(&table, random.choice([5, 30, 200, usize::MAX]).unwrap(), random), random.usize(..3));
        let text =
            format!("{}fsm_core::fsm! {{ {table} }} // The end.\n{}", "mod m {\n".repeat(depth), "}\n".repeat(depth));
        (
            format!("src/t{seed}.rs"),
            if random.usize(..4) == 0 { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text },
        )
    }));
    let project =
        Project::with_library(&String::from_iter((first_seed..first_seed + count).map(|it| format!("mod t{it};\n"))));
    project.write("rustfmt.toml", settings);
    files.iter().for_each(|(path, text)| project.write(path, text));

    project.cargo("fmt").passed();
    let before = Vec::from_iter(files.iter().map(|(path, _)| project.read(path)));
    project.fsm("fmt").passed();
    let mut meanings = 0;
    for ((path, _), old) in files.iter().zip(&before) {
        let new = project.read(path);
        assert!(new != *old && new.starts_with('\u{feff}') == old.starts_with('\u{feff}'), "{path}");
        assert_eq!(
            new.matches("\r\n").count(),
            if old.contains('\r') { new.matches('\n').count() } else { 0 },
            "{path}"
        );
        let [old, new] = [old, &new].map(|text| text.trim_start_matches('\u{feff}'));
        assert_eq!(comments(old), comments(new), "{path}");
        assert_eq!(words(old), words(new), "{path}");
        assert_eq!(meaning(old), meaning(new).inspect(|_| meanings += 1), "{path}");
    }
    assert!(meanings > count / 2);
    project.fsm("fmt --check").passed();
    project.cargo("fmt --check").passed();
}

#[test]
fn with_rustfmt_s_defaults() {
    holds_with("", 0);
}

#[test]
fn with_our_own_settings() {
    holds_with(include_str!("../../../rustfmt.toml"), 1_000_000);
}

#[test]
fn with_tabs_and_little_room() {
    holds_with("max_width = 64\nhard_tabs = true\ntab_spaces = 3", 2_000_000);
}
