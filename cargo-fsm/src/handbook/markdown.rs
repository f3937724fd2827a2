//! A doc comment as HTML. It can make no markup of its own, and loads nothing.

use maud::{Markup, PreEscaped};
use pulldown_cmark::{BrokenLink, CodeBlockKind, CowStr, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

/// The words on a listing that rustdoc still takes for Rust.
const RUST_WORDS: [&str; 7] = ["", "rust", "ignore", "no_run", "should_panic", "compile_fail", "edition"];

pub fn rendered(comment: &str) -> Markup {
    to_html(events(comment).into_iter())
}

/// Its first paragraph, without a tag around it.
pub fn summary(comment: &str) -> Markup {
    let events = events(comment).into_iter().skip_while(|it| *it != Event::Start(Tag::Paragraph)).skip(1);
    to_html(events.take_while(|it| *it != Event::End(TagEnd::Paragraph)))
}

fn to_html<'c>(events: impl Iterator<Item = Event<'c>>) -> Markup {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    PreEscaped(html)
}

fn events(comment: &str) -> Vec<Event<'_>> {
    // A name in brackets is a link in rustdoc, and just that name here.
    let to_item = |link: BrokenLink| {
        (link.reference.starts_with(|it: char| it == '`' || it.is_uppercase()) && !link.reference.contains(' '))
            .then_some((CowStr::from(""), CowStr::from("")))
    };
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let (mut open_links, mut is_in_rust) = (Vec::new(), false);
    let events = Parser::new_with_broken_link_callback(comment, options, Some(to_item)).filter_map(|event| {
        Some(match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Start(
                Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id },
            ) => {
                let is_safe = link_type == LinkType::Email
                    || ["https://", "http://", "mailto:"].iter().any(|it| dest_url.starts_with(it));
                open_links.push(is_safe);
                is_safe.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))?
            }
            Event::End(TagEnd::Link | TagEnd::Image) => open_links.pop()?.then_some(Event::End(TagEnd::Link))?,
            Event::Start(Tag::Heading { .. }) => {
                Event::Start(Tag::Heading { level: HeadingLevel::H3, id: None, classes: Vec::new(), attrs: Vec::new() })
            }
            Event::End(TagEnd::Heading(_)) => Event::End(TagEnd::Heading(HeadingLevel::H3)),
            Event::Start(Tag::CodeBlock(kind)) => {
                let is_rust = |word: &str| RUST_WORDS.contains(&word.trim_end_matches(char::is_numeric));
                is_in_rust = !matches!(kind, CodeBlockKind::Fenced(words) if !words.split([',', ' ']).all(is_rust));
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))
            }
            Event::End(TagEnd::CodeBlock) => {
                is_in_rust = false;
                event
            }
            Event::Text(code) if is_in_rust => {
                let shown = code
                    .split_inclusive('\n')
                    .filter(|line| line.trim() != "#" && !line.trim_start().starts_with("# "));
                Event::Text(shown.collect::<String>().into())
            }
            other => other,
        })
    });
    events.collect()
}
