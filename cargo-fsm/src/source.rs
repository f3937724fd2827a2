//! A text file as rustc reads it, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use proc_macro2::{LexError, Span, TokenStream};

use crate::shell::Message;

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Brackets within brackets, which bounds recursion over a file's tokens.
const DEEPEST: usize = 1_000;

pub struct SourceFile {
    /// Without links and `..`, so that it tells files apart.
    pub path: PathBuf,
    /// As `file!()` gives it.
    pub name: String,
    pub original: String,
    /// Without a byte-order mark, and with LF for each CRLF. All ranges are in this.
    pub text: String,
    line_starts: Vec<usize>,
    /// The places in `text` of the LFs that were CRLFs.
    shortened: Vec<usize>,
}

#[derive(Clone)]
pub struct Place {
    pub file: Rc<SourceFile>,
    pub range: Range<usize>,
}

impl SourceFile {
    /// It is named from `root`, if it lies in that.
    pub fn read(path: &Path, root: &Path) -> Result<Rc<Self>> {
        let name = path.strip_prefix(root).unwrap_or(path).display().to_string();
        let read = || Ok::<_, std::io::Error>((path.canonicalize()?, std::fs::read_to_string(path)?));
        let (path, original) = read().with_context(|| format!("cannot read {name}"))?;
        Ok(Self::new(path, name, original))
    }

    pub fn new(path: PathBuf, name: String, original: String) -> Rc<Self> {
        let body = original.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&original);
        let shortened = body.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before).collect();
        let text = body.replace("\r\n", "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Rc::new(Self { path, name, original, text, line_starts, shortened })
    }

    pub fn place(self: &Rc<Self>, range: Range<usize>) -> Place {
        Place { file: self.clone(), range }
    }

    pub fn place_of(self: &Rc<Self>, span: Span) -> Place {
        self.place(span.byte_range())
    }

    pub fn tokens(self: &Rc<Self>) -> Result<TokenStream, Message> {
        let has_shebang = self.text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('['));
        let text = if has_shebang { &format!("//{}", self.text[2..].replacen(['/', '!'], " ", 1)) } else { &self.text };
        let tokens = text.parse().map_err(|error: LexError| {
            let message = "this file cannot be read as Rust: a bracket, a string or a comment has no partner, \
                           or a character is out of place";
            Message::error(self.place_of(error.span()), message)
        })?;
        match fsm_compiler::rust::tokens::nested_deeper_than(&tokens, DEEPEST) {
            Some(span) => {
                Err(Message::error(self.place_of(span), format!("brackets are nested more than {DEEPEST} deep here")))
            }
            None => Ok(tokens),
        }
    }

    /// From 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.line_starts[self.line_at(offset) - 1]
    }

    /// The whole lines that `range` lies on, after the number of the first.
    pub fn lines_around(&self, range: &Range<usize>) -> (usize, Range<usize>) {
        let end = self.line_starts.get(self.line_at(range.end)).map_or(self.text.len(), |next| next - 1);
        (self.line_at(range.start), self.line_start(range.start)..end)
    }

    fn mark(&self) -> &str {
        if self.original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" }
    }

    fn original_offset(&self, offset: usize) -> usize {
        self.mark().len() + offset + self.shortened.partition_point(|&at| at < offset)
    }

    /// That of the line at `offset`, or else of the line above.
    fn line_end_at(&self, offset: usize) -> &str {
        let next_line = self.line_starts.get(self.line_at(offset)).or(self.line_starts.last());
        if next_line.is_some_and(|&at| at > 0 && self.shortened.binary_search(&(at - 1)).is_ok()) {
            "\r\n"
        } else {
            "\n"
        }
    }

    /// `text` with this file's byte-order mark and first line end.
    pub fn saved_alike(&self, text: &str) -> String {
        self.mark().to_owned() + &text.trim_start_matches(BYTE_ORDER_MARK).replace('\n', self.line_end_at(0))
    }

    /// The original, with each range replaced. They are in order. A new text gets the line end of its first line.
    pub fn edited(&self, edits: &[(Range<usize>, String)]) -> String {
        let (mut edited, mut copied) = (String::new(), 0);
        for (range, new) in edits.iter().filter(|(range, new)| self.text[range.clone()] != *new) {
            edited += &self.original[copied..self.original_offset(range.start)];
            edited += &new.replace('\n', self.line_end_at(range.start));
            copied = self.original_offset(range.end);
        }
        edited + &self.original[copied..]
    }
}

impl Place {
    pub fn line(&self) -> usize {
        self.file.line_at(self.range.start)
    }

    pub fn with_column(&self) -> String {
        let before = &self.file.text[self.file.line_start(self.range.start)..self.range.start];
        format!("{self}:{}", before.chars().count() + 1)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.range == other.range && self.file.path == other.file.path
    }

    /// Where a finding is within this macro call. One about tokens that the compiler has made is at the whole call.
    pub fn of_finding(&self, place: fsm_compiler::Place) -> Self {
        let (start, end) = (place.start.byte_range().start, place.end.byte_range().end);
        let is_inside = self.range.start < start && start < end && end <= self.range.end;
        if is_inside { self.file.place(start..end) } else { self.clone() }
    }

    /// For a macro call: up to its `!`.
    pub fn head(&self) -> Self {
        let length = self.file.text[self.range.clone()].find('!').map_or(self.range.len(), |at| at + 1);
        self.file.place(self.range.start..self.range.start + length)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.name, self.line())
    }
}
