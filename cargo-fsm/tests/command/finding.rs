//! `list` and `export` see what the build has.

use serde_json::{Value, json};

use crate::project::{DOOR, Project};

const SHOP: &str = include_str!("../samples/shop.files");

fn listed(project: &Project, flags: &str) -> Vec<String> {
    let list = project.fsm(&format!("list {flags}")).passed();
    list.lines().map(|line| line.split_whitespace().nth(1).unwrap().to_owned()).collect()
}

fn exported(project: &Project, arguments: &str) -> Value {
    serde_json::from_str(&project.fsm(&format!("export --format json {arguments}")).passed()).unwrap()
}

fn state_names(project: &Project, arguments: &str) -> Vec<String> {
    let document = exported(project, arguments);
    document["states"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn exports_have_the_bytes_of_the_compiled_machines() {
    let project = Project::of(SHOP);
    // rustc reads a file as Windows saves it in the same way, even within a string.
    let knight = project.read("game/shared/knight.rs");
    project.write("game/shared/knight.rs", format!("\u{feff}{}", knight.replace('\n', "\r\n")));
    for flags in ["-p game", "-p game --features cheats"] {
        let shown = project.cargo(&format!("run --quiet {flags}")).passed();
        assert_eq!(shown.split_terminator('\x01').count(), 5);
        for machine in shown.split_terminator('\x01') {
            let [name, exports @ .., rows] = &Vec::from_iter(machine.split('\0'))[..] else { panic!("{machine}") };
            let name = if *name == "Rules" { "rules::Rules" } else { name };
            for (format, own) in ["svg", "mermaid", "dot", "markdown"].into_iter().zip(exports) {
                assert_eq!(project.fsm(&format!("export {name} --format {format} {flags}")).passed(), *own);
            }
            let document = exported(&project, &format!("{name} {flags}"));
            let text = |row: &Value, key: &str| row[key].as_str().unwrap().to_owned();
            let ours = document["rows"].as_array().unwrap().iter();
            let ours = ours.map(|row| format!("{} at {}:{}\n", text(row, "text"), text(row, "file"), row["line"]));
            assert_eq!(String::from_iter(ours), *rows);
        }
    }
}

#[test]
fn the_json_has_rules_parts_files_and_lines() {
    let text = Project::of(SHOP).fsm("export Knight --format json -p game").passed();
    insta::assert_snapshot!(text);
}

#[test]
fn every_target_is_searched_and_a_shared_file_counts_once() {
    let project = Project::of(SHOP);
    let usual = [
        "game::knight::Knight",
        "game::rules::Rules",
        "game::stages::cave::洞穴",
        "game::Mode",
        "game::main::Machine",
        "demo::Rules",
        "one::common::Shared",
        "one::plays::Player",
    ];
    assert_eq!(listed(&project, "-p game"), usual);
    let added = |flags: &str| Vec::from_iter(listed(&project, flags).into_iter().filter(|it| !usual.contains(&&**it)));
    assert_eq!(added("-p game -F cheats"), ["editor::Editor"]);
    assert_eq!(added("-p game --cfg test"), ["game::tests::Unit"]);
    assert_eq!(added("--manifest-path game/Cargo.toml"), [""; 0]);
    assert_eq!(listed(&project, "-p game-kit").len(), 4);
    assert_eq!(project.fsm_in("kit/src/deep", "list", "").passed().lines().count(), 4);
}

#[test]
fn conditions_are_those_of_the_build() {
    let project = Project::of(SHOP);
    assert_eq!(state_names(&project, "rules::Rules -p game")[0], "Fair");
    // As in `cargo build --workspace`, another member turns the feature on.
    assert_eq!(state_names(&project, "rules::Rules")[0], "Unfair");
    assert_eq!(state_names(&project, "Mode")[0], "Debug");
    assert_eq!(state_names(&project, "Mode --release")[0], "Release");
    project.write("Cargo.toml", project.read("Cargo.toml") + "[profile.release]\ndebug-assertions = true\n");
    assert_eq!(state_names(&project, "Mode --release")[0], "Debug");
    project.write("Cargo.toml", project.read("Cargo.toml") + "[profile.dev.package.game]\ndebug-assertions = false\n");
    assert_eq!(state_names(&project, "Mode")[0], "Release");
    project.write(".cargo/config.toml", "[profile.release]\ndebug-assertions = false\n");
    assert_eq!(state_names(&project, "Mode --release")[0], "Release");

    let table = "fsm_core::fsm! { #[fsm(allow(unreachable, dead_end))] states A, #[cfg(windows)] W, #[cfg(demo)] D; }";
    let project = Project::with_library(table);
    assert_eq!(state_names(&project, "Machine --target x86_64-pc-windows-gnu"), ["A", "W"]);
    project.write(".cargo/config.toml", "[build]\nrustflags = [\"--cfg\", \"demo\"]\n");
    assert_eq!(state_names(&project, "Machine --target thumbv6m-none-eabi"), ["A", "D"]);
}

#[test]
fn all_adds_the_dependencies_that_have_a_path() {
    let project = Project::of(SHOP);
    project
        .write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"cheater\"]\nexclude = [\"game\", \"kit\"]\n");
    // Without a table of its own, a package gets those of its dependencies.
    assert_eq!(listed(&project, "").len(), 8);
    project.write(
        "cheater/Cargo.toml",
        project.read("cheater/Cargo.toml") + "machines = { package = \"game-kit\", path = \"../kit\" }",
    );
    project.write("cheater/src/lib.rs", "machines::prelude::table! {\n    use machines::prelude::Attack;\n}");
    assert_eq!(listed(&project, ""), ["cheater::Machine"]);
    assert_eq!(listed(&project, "--all").len(), 9);
    assert_eq!(exported(&project, "Knight")["package"], "game");
    assert_eq!(state_names(&project, "Rules -p game")[0], "Unfair");
    project.fsm("fmt --check").passed();
    assert!(project.fsm("fmt --check --all").out.contains("+++ game/src/fair.rs"));
}

#[test]
fn an_unknown_or_ambiguous_name_lists_the_candidates() {
    let project = Project::of(SHOP);
    let outcome = project.fsm("export Rules --format dot -p game");
    outcome.failed_with(&["ambiguous", "game::rules::Rules  game/src/fair.rs:1", "demo::Rules"]);
    let outcome = project.fsm("export Knigth --format dot -p game");
    outcome.failed_with(&[
        "there are:\n         game::knight::Knight",
        "`editor` is left out without `--features cheats`",
    ]);
    for name in ["demo::Rules", "examples/demo.rs:1", "demo.rs"] {
        assert_eq!(exported(&project, name)["path"], "demo::Rules");
    }
    project.fsm("list -p gmae").failed_with(&["`gmae` is not a member"]);
}

#[test]
fn out_writes_the_same_bytes_in_the_format_of_its_extension() {
    let project = Project::with_library(DOOR);
    assert_eq!(project.fsm("export Door --out new/door.mmd").passed(), "");
    assert_eq!(project.read("new/door.mmd"), project.fsm("export Door --format mermaid").passed());
    project.fsm("export Door --out door.png").failed_with(&["give `--format`"]);
    assert_eq!(project.fsm("export Door").code, 2);
}

#[test]
fn a_part_without_states_has_rows_and_no_picture() {
    let project = Project::with_library("fsm_core::fsm! { pub part Logged; * + Ping do println!(); }");
    let document = exported(&project, "Logged");
    assert_eq!((&document["states"], &document["rows"][0]["sources"]), (&json!([]), &json!([])));
    project.fsm("export Logged --format svg").failed_with(&["no states of its own"]);
}

#[test]
fn what_only_a_build_knows_is_reported_and_not_drawn() {
    let project = Project::with_library(&format!(
        "macro_rules! enemy {{ ($name:ident) => {{ fsm_core::fsm! {{ pub part $name; states A; }} }}; }}
macro_rules! bat {{ () => {{ enemy!(Bat); }}; }}
bat!();
wrap! {{ fsm_core::fsm! {{ machine Wrapped; states A; }} }}
include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));
fsm_core::fsm! {{ machine Host; use Bat; }}
fsm_core::fsm! {{ machine Probed; states A, #[cfg(has_gpu)] final B; #[cfg(has_gpu)] A + Go => B; A + Stay => A }}
#[cfg(any(has_gpu, true))]
{DOOR}"
    ));
    project.write("build.rs", "fn main() {}");
    let outcome = project.fsm("list").said(&[
        "the table that `bat!` makes is left out",
        "src/lib.rs:3:1",
        "`wrap!` decides what becomes of it\n --> src/lib.rs:4:19",
        "only a build knows this file, so any tables in it are left out\n --> src/lib.rs:5:1",
        "the part `Bat` is not imported, or is among what only a build can see\n --> src/lib.rs:6:36",
        "build script may set `has_gpu`",
    ]);
    assert_eq!(
        outcome.passed().split_whitespace().filter(|word| word.contains("::")).collect::<Vec<_>>(),
        ["game::Door"]
    );
    for name in ["Bat", "Wrapped", "Host", "Probed"] {
        assert_eq!(project.fsm(&format!("export {name} --format dot")).failed_with(&["left out"]).out, "");
    }
    assert_eq!(state_names(&project, "Probed --cfg has_gpu"), ["A", "B"]);
    assert_eq!(state_names(&project, "Probed --cfg 'not(has_gpu)'"), ["A"]);
}

#[test]
fn another_macro_of_the_same_name_is_not_taken_for_ours() {
    let text = "macro_rules! fsm { ($($any:tt)*) => {}; }\nfsm! { states  A; }\n";
    let project = Project::with_library(text);
    assert_eq!(listed(&project, ""), [""; 0]);
    project.fsm("fmt --check").passed();
    project.write("src/lib.rs", format!("mod other;\n{text}"));
    project.write("src/other.rs", "use fsm_core::fsm;\nfsm! { states  A; }");
    assert_eq!(project.fsm("fmt --check").out.matches("+++ ").count(), 1);
}

#[test]
fn rings_of_imports_parts_and_modules_end() {
    let project = Project::with_library(
        "mod a { pub use super::b::*; pub use super::b::Ring; fsm_core::fsm! { pub part A; use B; } }
mod b { pub use super::a::*; pub use super::a::Ring; fsm_core::fsm! { pub part B; use A; } }
fsm_core::fsm! { use a::Ring; }",
    );
    project.fsm("list").failed_with(&["uses itself", "cannot find the part `a::Ring`"]);
    project.write("src/lib.rs", "#[path = \"lib.rs\"] mod again;");
    project.fsm("list").said(&["src/lib.rs leads to itself"]);
}

#[test]
fn a_path_leads_to_the_part_that_rustc_takes() {
    let part =
        |visibility: &str, state: &str| format!("fsm_core::fsm! {{ {visibility} part P; states final {state}; }}");
    let (right, wrong, host) = (part("pub", "Right"), part("pub", "Wrong"), "fsm_core::fsm! { machine Host; use P; }");
    let narrow = part("pub(in crate::x)", "Wrong");
    for (edition, text) in [
        ("2024", format!("mod x {{ pub mod a {{ {narrow} }} }} mod b {{ {right} }} use x::a::*; use b::*; {host}")),
        ("2024", format!("mod a {{ {wrong} }} mod b {{ {right} }} use a::*; use b::P; {host}")),
        ("2024", format!("mod a {{ pub fn P() {{}} }} mod b {{ {right} }} use a::P; use b::P; {host}")),
        ("2024", format!("mod x {{ pub mod off {{ {right} }} }} mod off; use x::*; use off::P; {host}")),
        ("2024", format!("{wrong} fn f() {{ {right} {{ {host} }} }}")),
        (
            "2015",
            format!("extern crate fsm_core; mod a {{ {right} }} mod h {{ mod a {{ {wrong} }} use a::P; {host} }}"),
        ),
    ] {
        let project = Project::with_library(&text);
        project.write("Cargo.toml", project.read("Cargo.toml").replace("2024", edition));
        project.write("src/off.rs", "#![cfg(false)]");
        assert_eq!(state_names(&project, "Host"), ["Right"], "{text}");
    }
}

#[test]
fn no_table_is_passed_over_in_silence() {
    for text in [
        "macro_rules! d { ($($n:ident)*) => { $(mod $n;)* }; } d!(x);",
        "macro_rules! d { () => { include!(\"x.rs\"); }; } d!();",
        "wrap! { mod x; }",
        "macro_rules! w { () => { fsm_core::fsm! { states A; } }; } use w as v; v!();",
        "call!(fsm_core::fsm);",
        "cfg_select! { true => { fn f(_: &Fn(u8)) {} } }",
        "cfg_select! { windows => 1, _ => { fsm_core::fsm! { states A; } } }",
        "fsm_core::fsm! { states final A, #[cfg(feature = \"undeclared\")] B; }",
    ] {
        let project = Project::with_library(text);
        project.write("build.rs", "fn main() {}");
        assert_eq!(project.fsm("list").said(&["left out", "--> src/lib.rs:1:"]).passed(), "", "{text}");
    }
    let project = Project::with_library(&format!(
        "impl S {{ fn f(_: [u8; {{ {DOOR} 1 }}]) {{}} }} const X: u8 = include!(\"x.rs\");"
    ));
    project.write("src/x.rs", format!("{{ {DOOR} 1 }}"));
    assert_eq!(listed(&project, ""), ["game::S::f::Door", "game::Door"]);
}
