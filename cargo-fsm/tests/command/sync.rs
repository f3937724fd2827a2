//! `sync`.

use crate::project::{DOOR, Project};

const END: &str = "<!-- cargo fsm end -->\n";

fn start(arguments: &str) -> String {
    format!("<!-- cargo fsm export Door {arguments} -->\n")
}

#[test]
fn blocks_are_filled_and_check_notices_when_they_go_stale() {
    let (project, mermaid, markdown) =
        (Project::with_library(DOOR), start("--format mermaid"), start("--format markdown"));
    let listing = format!("```\n{mermaid}only an example\n{END}```\n<pre>\n{mermaid}another\n{END}</pre>\n\n");
    let readme =
        |first: &str, second: &str| format!("# Door\n{mermaid}{first}{END}\n{listing}{markdown}{second}{END}The end");
    project.write("README.md", readme("old\n", ""));
    assert!(project.fsm("sync --check").failed_with(&[]).out.contains("\n-old\n+```mermaid\n"));
    assert_eq!(project.read("README.md"), readme("old\n", ""));

    project.fsm("sync").said(&["Updated 2 blocks in README.md"]).passed();
    let [diagram, table] =
        ["mermaid", "markdown"].map(|it| project.fsm(&format!("export Door --format {it}")).passed());
    assert_eq!(project.read("README.md"), readme(&format!("```mermaid\n{diagram}```\n"), &format!("\n{table}\n")));
    project.fsm("sync --check").passed();
    project.write("src/lib.rs", DOOR.replace("3s", "4s"));
    project.fsm("sync --check").failed_with(&[]);
}

#[test]
fn a_picture_goes_into_its_own_file() {
    let (project, start) = (Project::with_library(DOOR), start("--out 'my pictures/door.svg'"));
    project.write("docs/door.md", format!("{start}{END}"));
    project.fsm("sync").passed();
    assert_eq!(project.read("docs/door.md"), format!("{start}![State diagram of Door](<my pictures/door.svg>)\n{END}"));
    assert_eq!(project.read("docs/my pictures/door.svg"), project.fsm("export Door --format svg").passed());
    project.write("src/lib.rs", DOOR.replace("3s", "4s"));
    project.fsm("sync --check").failed_with(&["door.svg is stale", "docs/door.md:1:1"]);
    project.fsm("sync").passed();
    assert!(project.read("docs/my pictures/door.svg").contains("4s"));
}

#[test]
fn a_marker_cannot_have_another_file_written() {
    let project = Project::with_library(DOOR);
    project.write("logo.svg", "<svg/>");
    for (out, reason) in [
        ("logo.svg", "is not a picture of a table"),
        ("src/lib.rs", "must be an .svg file in"),
        ("../outside.svg", "must be an .svg file in"),
        ("new/../../outside.svg", "must be an .svg file in"),
    ] {
        project.write("README.md", start(&format!("--format svg --out {out}")) + END);
        project.fsm("sync").failed_with(&[reason]);
    }
    assert_eq!((project.read("logo.svg").as_str(), project.read("src/lib.rs").as_str()), ("<svg/>", DOOR));
}

#[test]
fn a_block_keeps_its_line_ends_and_its_place_in_a_list_or_a_quotation() {
    let project = Project::with_library(DOOR);
    let start = start("--format dot");
    project.write("README.md", format!("\u{feff}> - Look:\n>\n>   {start}>   {END}").replace('\n', "\r\n"));
    project.fsm("sync").passed();
    let text = project.read("README.md");
    assert!(text.starts_with('\u{feff}') && text.contains("\r\n>   ```dot\r\n>   digraph"), "{text}");
    assert!(
        text.split_inclusive('\n').skip(2).all(|line| line.starts_with(">   ") && line.ends_with("\r\n")),
        "{text}"
    );
    project.fsm("sync --check").passed();
}

#[test]
fn a_wrong_marker_is_reported_and_nothing_is_lost() {
    let (project, good) = (Project::with_library(DOOR), start("--format dot"));
    for (text, reason) in [
        (format!("{good}My text.\n"), "this block has no end"),
        (format!("{good}My text.\n\n{good}{END}"), "this block has no end"),
        (format!("My text.\n\n{END}"), "this ends no block"),
        (format!("{}My text.\n{END}", start("--format png")), "invalid value 'png'"),
        (format!("{}My text.\n{END}", start("--format svg")), "add `--out Door.svg`"),
        (format!("{}My text.\n{END}", good.replace("Door", "Gate")), "no machine or part is called `Gate`"),
        (format!("See {good}My text.\n{END}"), "one whole line to itself"),
        (format!("{}My text.\n{END}", good.replace("<!-- ", "<!--\n")), "one whole line to itself"),
        (format!("{}My text.\n{END}", start("--format dot -p game")), "give other flags to `cargo fsm sync`"),
        (
            format!("{good}```dot\n{END}\nMy text.\n\n{good}```dot\n```\n{END}"),
            "is not closed, and hides the block's end",
        ),
    ] {
        project.write("README.md", &text);
        project.fsm("sync").failed_with(&[reason, "--> README.md:"]);
        assert_eq!(project.read("README.md"), text);
    }
}

#[test]
fn ignored_folders_and_other_packages_are_not_searched() {
    let (project, block) = (Project::with_library(DOOR), start("--format dot") + END);
    project.write(".gitignore", "notes\n");
    project.write("other/Cargo.toml", "");
    project.write("latin.md", b"caf\xe9");
    ["notes/a.md", "target/a.md", "other/a.md"].iter().for_each(|path| project.write(path, &block));
    project.fsm("sync --check").said(&["no Markdown file has a marked block"]).passed();
    project.fsm("sync --check notes/a.md").failed_with(&[]);
}

#[test]
fn two_tables_cannot_share_a_picture() {
    let project = Project::with_library(&(DOOR.to_owned() + &DOOR.replace("Door", "Gate")));
    let block = start("--out p.svg") + END;
    project.write("README.md", block.repeat(2));
    project.fsm("sync").passed();
    project.write("README.md", block.clone() + &block.replace("Door", "Gate"));
    project.fsm("sync").failed_with(&["the marker at README.md:1 writes another picture into p.svg"]);
    assert!(project.read("p.svg").contains("Door"));
}
