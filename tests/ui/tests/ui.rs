//! `TRYBUILD=overwrite cargo test -p fsm-ui` rewrites the `.stderr` files. Read each one that changes.

use std::fs;
use std::path::PathBuf;

#[test]
fn each_mistake_gets_its_message() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("cases/*/*.rs");
}

#[test]
fn no_message_shows_a_private_name() {
    let list = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = list("cases".into()).flat_map(list).filter(|file| file.extension().is_some_and(|it| it == "stderr"));
    let (bad, good): (Vec<_>, Vec<_>) = files.partition(|file| fs::read_to_string(file).unwrap().contains("__"));
    assert!(bad.is_empty() && good.len() > 200, "{bad:?}");
}
