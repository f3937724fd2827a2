//! What `doc` writes, and where. `tests/browser/handbook.test.js` in the repository's root looks at the pages.

use crate::project::{DOOR, Project};

const ASSETS: [&str; 4] = ["handbook.css", "index.html", "player.js", "search.js"];

fn pages(project: &Project, folder: &str) -> Vec<String> {
    let mut names = project.names_in(folder);
    names.retain(|name| !ASSETS.contains(&name.as_str()) && name != ".fsm-handbook");
    names
}

#[test]
fn only_the_folder_is_written_and_always_with_the_same_bytes() {
    let project = Project::with_library(DOOR);
    project.fsm("doc").said(&["target/fsm-doc/index.html, with 1 machine and 0 parts"]).passed();
    project.fsm("doc --out book/deep").passed();
    assert_eq!(project.names_in(""), ["Cargo.lock", "Cargo.toml", "book", "src", "target"]);
    assert_eq!(project.names_in("target"), ["fsm-doc"]);
    for name in ASSETS.into_iter().chain(["game.Door.html"]) {
        assert_eq!(project.read(&format!("target/fsm-doc/{name}")), project.read(&format!("book/deep/{name}")));
    }
}

#[test]
fn stale_pages_go_and_the_user_s_files_stay() {
    let project = Project::with_library(DOOR);
    project.write("book/notes.html", "mine");
    project.fsm("doc --out book").passed();
    project.write("book/copy.html", project.read("book/game.Door.html"));
    project.write("book/.fsm-handbook", project.read("book/.fsm-handbook") + "notes.html\n../src/lib.rs\n");
    project.write("src/lib.rs", DOOR.replace("Door", "Gate"));
    project.fsm("doc --out book").passed();
    assert_eq!(pages(&project, "book"), ["copy.html", "game.Gate.html", "notes.html"]);
    assert!(project.path("src/lib.rs").exists());
}

#[test]
fn a_file_of_the_user_s_is_not_overwritten() {
    let project = Project::with_library(DOOR);
    project.write("site/index.html", "mine");
    project.fsm("doc --out site").failed_with(&["site/index.html is not from a handbook, so nothing is written"]);
    assert_eq!((project.names_in("site").len(), project.read("site/index.html").as_str()), (1, "mine"));
    project.fsm("doc --out Cargo.toml").failed_with(&["is a file"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_not_followed_out_of_the_folder() {
    let project = Project::with_library(DOOR);
    project.fsm("doc --out first").passed();
    std::fs::create_dir(project.path("second")).unwrap();
    std::os::unix::fs::symlink("../first/index.html", project.path("second/index.html")).unwrap();
    project.fsm("doc --out second").failed_with(&["is not from a handbook"]);
}

#[test]
fn tables_of_one_name_get_a_page_each_and_a_broken_one_is_listed() {
    let twice = format!("fn f() {{ {{ {DOOR} }} {{ {} }} }}", DOOR.replace("Door", "DOOR"));
    let project =
        Project::with_library(&format!("{twice}\nfsm_core::fsm! {{ machine Broken; states A; A + Go => B }}"));
    project.fsm("doc --out book").failed_with(&["with 2 machines"]);
    assert_eq!(pages(&project, "book"), ["game.f.DOOR-2.html", "game.f.Door.html"]);
    assert!(project.read("book/index.html").contains("<code>game::Broken</code>"));
}

#[test]
fn the_parts_of_other_packages_get_pages() {
    let project = Project::of(include_str!("../samples/shop.files"));
    project.fsm("doc -p game --out book").said(&["8 machines and 3 parts"]).passed();
    assert!(project.read("book/game.knight.Knight.html").contains(r#"<a href="game_kit.deep.wind.Wind.html">"#));
    assert!(project.read("book/game_kit.hurting.Hurtable.html").contains(r#"<a href="game.knight.Knight.html">"#));
}

#[test]
fn a_machine_past_the_limit_says_why_it_cannot_be_played() {
    let regions = (0..40).map(|it| format!("R{it} {{ A{it}, B{it} }}, "));
    let rows = (0..40).map(|it| format!("A{it} + E{it} => B{it}; B{it} + E{it} => A{it};"));
    let text = format!(
        "fsm_core::fsm! {{ states parallel P {{ {} }}; {} }}",
        String::from_iter(regions),
        String::from_iter(rows)
    );
    let project = Project::with_library(&text);
    project.fsm("doc --out book").passed();
    let page = project.read("book/game.Machine.html");
    assert!(page.contains("This machine cannot be played: through its regions,") && !page.contains("<script"));
}
