//! What the manual shows beyond its Rust examples, which are doctests.

use std::fs;

use fsm_tests::{files_in, repository, samples};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

#[test]
fn the_pictures_are_of_the_tables_that_readers_see() {
    for (file, table) in [
        ("README.md", samples::COMBO),
        ("examples/src/bin/combo.rs", samples::COMBO),
        ("examples/src/hero.rs", samples::HERO),
    ] {
        let text = fs::read_to_string(repository().join(file)).unwrap();
        let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.starts_with("#[cfg_attr")).collect();
        let wanted: Vec<&str> = table.lines().map(str::trim).chain(["}"]).collect();
        assert!(lines.windows(wanted.len()).any(|lines| lines == wanted), "{file} differs from its sample");
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for page in [files_in(".", "md"), files_in("docs", "md")].concat() {
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
                let path = dest_url.split('#').next().unwrap();
                assert!(
                    path.contains("://") || page.with_file_name(path).exists() || path.is_empty(),
                    "{path} in {page:?}"
                );
            }
        }
    }
}

/// Each `diff` block there is a table before and after its fix, and the heading above it quotes the message.
#[test]
fn each_finding_gets_the_message_shown_and_its_fix_works() {
    let page = fs::read_to_string(repository().join("docs/findings.md")).unwrap();
    let (mut heading, mut checked) = ("", 0);
    for (event, range) in Parser::new(&page).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. }) => heading = page[range].trim_matches(['#', ' ', '\n']),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) if &*language == "diff" => {
                let without = |sign: char| {
                    let lines = page[range.clone()].lines().filter(|line| !line.starts_with([sign, '`']));
                    lines.map(|line| &line[1..]).collect::<Vec<_>>().join("\n")
                };
                let before = crate::messages(&without('+'));
                assert!(before.first().is_some_and(|message| message.starts_with(heading)), "{heading}: {before:?}");
                assert_eq!(crate::messages(&without('-')), [""; 0], "{heading}");
                checked += 1;
            }
            _ => {}
        }
    }
    assert!(checked > 20);
}
