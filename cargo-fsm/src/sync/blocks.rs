//! The marked blocks of a Markdown file.

use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use clap::Parser as _;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::cli::Export;
use crate::shell::Message;
use crate::source::{Place, SourceFile};

pub const END: &str = "<!-- cargo fsm end -->";
pub const FORM: &str = "a block starts with a line such as `<!-- cargo fsm export Hero --format mermaid -->`";

#[derive(clap::Parser)]
#[command(no_binary_name = true, disable_help_flag = true, disable_help_subcommand = true)]
enum Marker {
    Export(Export),
    End,
}

pub struct Block {
    pub export: Export,
    pub start: Place,
    /// The lines between its markers.
    pub inside: Range<usize>,
}

/// What follows `<!-- cargo fsm`, if `line` starts so.
fn words_of_marker(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix("<!--")?.trim_start().strip_prefix("cargo fsm ")
}

/// The place of each marker. One in a listing or within another comment is only text.
fn markers(file: &Rc<SourceFile>) -> Result<Vec<(Marker, Place)>, Message> {
    let (mut markers, mut is_text) = (Vec::new(), false);
    for (event, range) in Parser::new_ext(&file.text, Options::ENABLE_TABLES).into_offset_iter() {
        let written = file.text[range.clone()].trim_end();
        let (words, place) = (words_of_marker(written), file.place(range.start..range.start + written.len()));
        let marker = match (event, words) {
            (Event::Start(Tag::HtmlBlock), _) if words.is_none() || !written.contains('\n') => {
                let start = written.trim_start().to_lowercase();
                is_text =
                    words.is_none() && ["<!--", "<pre", "<script", "<textarea"].iter().any(|it| start.starts_with(it));
                continue;
            }
            (Event::Html(_), Some(_)) if is_text => continue,
            (Event::Html(_), Some(words)) if words.ends_with("-->") && words.matches("-->").count() == 1 => {
                marker(words.trim_end_matches("-->"))
            }
            (Event::Start(Tag::HtmlBlock) | Event::Html(_) | Event::InlineHtml(_), Some(_)) => {
                Err(anyhow!("a marker needs one whole line to itself"))
            }
            _ => continue,
        };
        markers.push((marker.map_err(|error| Message::error(place.clone(), format!("{error}\nhelp: {FORM}")))?, place));
    }
    Ok(markers)
}

pub fn blocks(file: &Rc<SourceFile>) -> Result<Vec<Block>, Message> {
    let (mut blocks, mut open) = (Vec::new(), None);
    let unended = |start| Message::error(start, format!("this block has no end\nhelp: add the line `{END}`"));
    for (marker, place) in markers(file)? {
        match (marker, open.take()) {
            (Marker::Export(_), Some((_, start))) => return Err(unended(start)),
            (Marker::Export(export), None) => open = Some((export, place)),
            (Marker::End, None) => return Err(Message::error(place, format!("this ends no block\nhelp: {FORM}"))),
            (Marker::End, Some((export, start))) => {
                let inside = file.lines_around(&start.range).1.end + 1..file.line_start(place.range.start);
                // The end that it seems to have is then another block's, with the user's text in between.
                if file.text[inside.clone()]
                    .lines()
                    .any(|line| words_of_marker(line.trim_start_matches(['>', ' '])).is_some())
                {
                    return Err(Message::error(
                        start,
                        "a listing in this block is not closed, and hides the block's end",
                    ));
                }
                blocks.push(Block { export, start, inside });
            }
        }
    }
    open.map_or(Ok(blocks), |(_, start)| Err(unended(start)))
}

fn marker(words: &str) -> Result<Marker> {
    Marker::try_parse_from(shlex::split(words).context("a quotation mark has no partner")?).map_err(|error| {
        let text = error.render().to_string();
        let is_flag = error.kind() == clap::error::ErrorKind::UnknownArgument;
        let help = if is_flag {
            "\nhelp: a marker takes `--format` and `--out`; give other flags to `cargo fsm sync`"
        } else {
            ""
        };
        anyhow!("{}{help}", text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default().trim_end())
    })
}
