//! `tests/browser` gives the other exports to Graphviz and Mermaid themselves.

use fsm_tests::awkward_text::{Awkward, GUARDS};
use pulldown_cmark::{Event, Options, Parser, TagEnd};

#[test]
fn markdown_shows_awkward_text_as_written() {
    let (markdown, mut cells) = (Awkward::TABLE.markdown().to_string(), vec![String::new()]);
    for event in Parser::new_ext(&markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Text(text) => *cells.last_mut().unwrap() += &text,
            Event::InlineHtml(html) if &*html == "<br>" => cells.last_mut().unwrap().push('\n'),
            Event::End(TagEnd::TableCell | TagEnd::Item) => cells.push(String::new()),
            Event::Start(_) | Event::End(_) => {}
            other => panic!("{other:?} is not plain text"),
        }
    }
    for text in GUARDS.into_iter().chain(["text == \"two\nlines\"", "Pipes | \"quotes\" and `code`,\non two lines."]) {
        assert!(cells.iter().any(|cell| cell == text), "{text} is not among {cells:#?}");
    }
}

#[test]
fn the_exports_of_the_hero() {
    let table = fsm_tests::table_of(fsm_tests::samples::MOST_AT_ONCE);
    insta::assert_snapshot!(format!("{}\n{}\n{}", table.markdown(), table.mermaid(), table.dot()));
}
