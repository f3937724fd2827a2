//! `fmt`, case by case.

use crate::project::{DOOR, Project};

pub const UNTIDY: &str = include_str!("../samples/untidy.txt");

fn formatted_with(settings: &str, text: &str) -> String {
    let project = Project::with_library(text);
    project.write("rustfmt.toml", settings);
    project.fsm("fmt").passed();
    project.fsm("fmt --check").passed();
    project.read("src/lib.rs")
}

fn formatted(text: &str) -> String {
    formatted_with("", text)
}

fn table(lines: &str) -> String {
    format!("fsm_core::fsm! {{\n{}}}\n", String::from_iter(lines.lines().map(|line| format!("    {line}\n"))))
}

#[test]
fn the_style() {
    insta::assert_snapshot!(formatted(UNTIDY));
}

#[test]
fn the_style_where_it_is_narrow_and_has_tabs() {
    insta::assert_snapshot!(formatted_with("max_width = 60\nhard_tabs = true\ntab_spaces = 2", UNTIDY));
}

#[test]
fn a_row_is_broken_only_past_the_width() {
    for (width, expected) in [
        (50, "Idle + Tap if *n > 1 => Paying do 钱包.pay(1);"),
        (49, "Idle + Tap if *n > 1 => Paying\n    do 钱包.pay(1);"),
        (33, "Idle + Tap if *n > 1\n    => Paying do 钱包.pay(1);"),
    ] {
        let text = table("Idle + Tap\nif *n > 1\n=> Paying\ndo 钱包\n.pay(1)");
        assert_eq!(formatted_with(&format!("max_width = {width}"), &text), table(expected));
    }
}

#[test]
fn the_lines_of_a_block_are_rustfmt_s_and_do_not_count() {
    let body = "let found=list.iter().filter(|item|item.is_ready()).map(|item|item.weight).max();\
                if let Some(w)=found{log(w,\"a long text that takes the call past its width\",Level::Warning)}\
                match found{Some(0)=>return,_=>{}}";
    let project = Project::with_library(&format!("fn f() {{ {{ {body} }} }}"));
    project.cargo("fmt").passed();
    let expected = project.read("src/lib.rs").replace("fn f() {\n    {", "fsm_core::fsm! {\n    A + Go => B do {");
    assert_eq!(formatted(&table(&format!("A + Go => B do {{ {body} }}"))), expected.replace("    }\n}", "    };\n}"));
}

#[test]
fn a_timer_keeps_the_tokens_that_a_save_knows_it_by() {
    let rows = "A + after(wait(|n| { n },((1)))) do run(|n| { n },((1)));\nA + after(wait(|n|n,(1),)) => B;";
    let expected = "A + after(wait(|n| { n }, ((1)))) do run(|n| n, (1));\nA + after(wait(|n| n, (1))) => B;";
    assert_eq!(formatted(&table(rows)), table(expected));
}

#[test]
fn files_stay_as_windows_editors_save_them() {
    let untidy = "// 注释\n\tfsm_core::fsm! {\n\tstates\t站立,B; // c\n\t站立+Go do f(\"a\n\tb\")\n\t}\n// end";
    let tidy = "// 注释\n\tfsm_core::fsm! {\n\t\tstates 站立, B; // c\n\t\t站立 + Go do f(\"a\n\tb\");\n\t}\n// end";
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(formatted_with("hard_tabs = true", &saved(untidy)), saved(tidy));
    let mixed = "// a\n// b\r\nfsm!{states A}\n// c\r\nfsm!{states A}\r\n";
    assert_eq!(formatted(mixed), "// a\n// b\r\nfsm!{\n    states A;\n}\n// c\r\nfsm!{\r\n    states A;\r\n}\r\n");
}

#[test]
fn a_table_that_does_not_parse_is_reported_and_the_others_are_formatted() {
    let broken = table("states A,B;\nA + Go -> B") + &table("states A,B;\nA + Go do body. ;");
    let project = Project::with_library(&(broken.clone() + &table("states A,B")));
    project.fsm("fmt").failed_with(&["expected `=>`, found `->`\n --> src/lib.rs:3:12", "until its Rust can be read"]);
    assert_eq!(project.read("src/lib.rs"), broken + &table("states A, B;"));
}

#[test]
fn tables_with_fragments_or_a_skip_are_left_alone() {
    let kept = "macro_rules! a { ($s:ident) => { fsm! { states  $s } }; }
#[rustfmt::skip]\nfsm! { states  A }
#[rustfmt::skip::macros(fsm)]\nfn f() -> [u8; 1] { fsm! { states  A } }
fn g() { #[rustfmt::skip] let x = if a { 1 } else { fsm! { states  A } 2 }; }
const TEXT: &str = stringify!(fsm! { states  A });\n";
    let macro_with = |table: &str| format!("macro_rules! b {{\n    () => {{\n        fsm! {table}\n    }};\n}}\n");
    let tidy = macro_with("{\n            states A;\n        }");
    assert_eq!(formatted(&(kept.to_owned() + &macro_with("{ states  A }"))), kept.to_owned() + &tidy);
    assert_eq!(formatted_with("disable_all_formatting = true", UNTIDY), UNTIDY);
}

#[test]
fn every_module_is_formatted_whatever_its_cfg_and_no_lock_file_is_made() {
    let project = Project::of(include_str!("../samples/shop.files"));
    std::fs::remove_file(project.path("Cargo.lock")).unwrap();
    assert!(project.fsm("fmt --check game/shared/knight.rs").failed_with(&[]).out.contains("if *hp > 1"));
    project.fsm("fmt").passed();
    for file in ["src/fair.rs", "src/rules/mod.rs", "src/lib.rs", "src/bin/editor.rs", "tests/common/mod.rs"] {
        assert!(!project.read(&format!("game/{file}")).contains("; states"), "{file}");
    }
    assert!(project.read("game/shared/knight.rs").contains("if *hp > 1"));
    assert!(project.read("game/src/levels/洞穴.rs").contains("光明;\n);"));
    assert_eq!(project.names_in(""), ["Cargo.toml", "cheater", "game", "kit"]);
}

#[test]
fn check_prints_a_diff_and_writes_nothing() {
    let untidy = DOOR.replace("Closed + Push", "Closed+Push");
    let project = Project::with_library(&untidy);
    let diff = project.fsm("fmt --check").failed_with(&[]).out;
    assert!(diff.starts_with("--- src/lib.rs\n+++ src/lib.rs\n@@ -3,6 +3,6 @@\n"), "{diff}");
    assert!(diff.contains("\n-    Closed+Push => Open;\n+    Closed + Push => Open;\n"), "{diff}");
    assert_eq!(project.read("src/lib.rs"), untidy);
}

#[test]
fn stdin_gives_the_whole_text_back_even_while_it_is_half_typed() {
    let project = Project::with_library("");
    project.write("far/rustfmt.toml", "tab_spaces = 2");
    let text = "fn half( { let }) \nuse fsm_core::fsm as table;\ntable! { states A }";
    let indented = |indent: &str| text.replace(" states A ", &format!("\n{indent}states A;\n"));
    assert_eq!(project.fsm_in("", "fmt --stdin", text).passed(), indented("    "));
    assert_eq!(project.fsm_in("", "fmt --stdin far/unsaved.rs", text).passed(), indented("  "));
    assert_eq!(project.fsm_in("", "fmt --stdin", "fsm! { \"").failed_with(&["<stdin>:1:8"]).out, "fsm! { \"");
    assert!(project.fsm_in("", "fmt --stdin --check", text).failed_with(&[]).out.starts_with("--- <stdin>"));
}

#[test]
fn for_an_editor_rustfmt_formats_the_rest() {
    let project = Project::with_library("");
    let tidy = "async fn f() {\n    fsm! {\n        states A;\n    }\n}\n";
    assert_eq!(project.fsm_in("src", "fmt --stdin --rustfmt", "async fn f( ){fsm!{states A}}").passed(), tidy);
    // rustfmt alone would indent the string, and drop the mark and each CR.
    let text = format!("\u{feff}{}", tidy.replace("states A", "A + Go do say(\"two\nlines\")").replace('\n', "\r\n"));
    let formatted = project.fsm_in("src", "fmt --stdin --rustfmt", &text).passed();
    assert!(
        formatted.starts_with("\u{feff}async fn f() {\r\n") && formatted.contains("\"two\r\nlines\""),
        "{formatted}"
    );
    assert_eq!(
        project.fsm_in("src", "fmt --stdin --rustfmt", "fn f").failed_with(&["rustfmt has refused"]).out,
        "fn f"
    );
}

#[test]
fn the_edition_of_the_package_decides_what_its_rust_is() {
    let project = Project::with_library(&table("A + Go do rng.gen( )"));
    project.write("Cargo.toml", project.read("Cargo.toml").replace("2024", "2021"));
    project.fsm("fmt src/lib.rs").passed();
    assert_eq!(project.read("src/lib.rs"), table("A + Go do rng.gen();"));
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode_and_its_links_and_a_read_only_one_its_text() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::with_library("mod link;\nmod locked;");
    for (file, mode) in [("real.rs", 0o754), ("src/locked.rs", 0o444)] {
        project.write(file, table("states  A"));
        set_permissions(project.path(file), Permissions::from_mode(mode)).unwrap();
    }
    symlink("../real.rs", project.path("src/link.rs")).unwrap();
    project.fsm("fmt").failed_with(&["locked.rs: it is read-only"]);
    assert_eq!([project.read("real.rs"), project.read("src/locked.rs")], [table("states A;"), table("states  A")]);
    assert_eq!(project.path("real.rs").metadata().unwrap().permissions().mode() & 0o777, 0o754);
    assert!(project.path("src/link.rs").is_symlink());
    assert_eq!(project.names_in("src"), ["lib.rs", "link.rs", "locked.rs"]);
}

/// In place of rustfmt, this changes a number, a comment and a timer, and tidies one call.
#[cfg(unix)]
#[test]
fn what_a_faulty_rustfmt_would_change_is_kept() {
    use std::os::unix::fs::PermissionsExt;

    let rows = "A + Go do pay(41);\nA + Go do pay(1 /* cents */);\nA + after(wait(7, 0)) do tidy( );";
    let project = Project::with_library(&table(rows));
    project.write("faulty", "#!/bin/sh\nrustfmt \"$@\" | sed 's/(41)/(42)/; s/cents/euros/; s/(7, 0)/(7, (0))/'\n");
    std::fs::set_permissions(project.path("faulty"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_cargo-fsm"));
    command.args(["fsm", "fmt"]).current_dir(project.path("")).env("RUSTFMT", project.path("faulty"));
    assert!(command.status().unwrap().success());
    assert_eq!(project.read("src/lib.rs"), table(&rows.replace("( )", "()")));
}

#[test]
fn what_rustfmt_would_give_another_meaning_is_kept() {
    let rows = table("A + Go try { loop { break false }; } => B;\nA + Go do say(stringify!(((1))));");
    assert_eq!(formatted(&rows), rows);
}

#[test]
fn other_settings_of_rustfmt_give_a_table_that_stays() {
    for settings in [
        "use_small_heuristics = 'Off'",
        "match_arm_leading_pipes = 'Always'\nmatch_block_trailing_comma = true",
        "chain_width = 20\nfn_call_width = 20\nfn_params_layout = 'Vertical'",
        "newline_style = 'Windows'\nuse_field_init_shorthand = true\nuse_try_shorthand = true\nstyle_edition = '2015'",
    ] {
        let text = formatted_with(settings, UNTIDY);
        assert!(text.contains("+ Pay { cents, .. } | Scan(") && text.contains("if let Some(x) = till"), "{text}");
    }
}

#[test]
fn lists_and_comments_keep_their_shape() {
    let wide =
        "states A, P { /* initial */ Idle, Walking, Running, Jumping, Falling, Air { Rising, Gliding, Diving } };";
    assert!(formatted(&table(wide)).lines().all(|line| line.len() <= 100));
    let (untidy, tidy) = ("states P {\nA },\nfinal B;", "states P {\n    A,\n}, final B;");
    assert_eq!(formatted(&table(untidy)), table(tidy));
    let (untidy, tidy) =
        ("A+Go=>B;  // one\n          // two\n// three", "A + Go => B; // one\n             // two\n// three");
    assert_eq!(formatted(&table(untidy)), table(tidy));
    assert_eq!(formatted(&table("pub ( in\ncrate :: a ) machine")), table("pub(in crate::a) machine;"));
    let arms = "fn f() { match x { #[rustfmt::skip] 1 => 2, _ => { fsm! { states  A } } } }";
    assert!(formatted(arms).contains("states A;"));
}
