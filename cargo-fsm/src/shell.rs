//! All that the user is told: messages as rustc and cargo show them, diffs, and progress.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::Style;
use anyhow::{Context, Result};
use clap_cargo::style::{ERROR, GOOD, HEADER, LITERAL};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use similar::TextDiff;
use unicode_width::UnicodeWidthStr;

use crate::source::Place;

/// Without a terminal, long work says this often how far it is.
const PATIENCE: Duration = Duration::from_secs(2);
/// After this, a diff is still right, but may not be the shortest.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// Something wrong at a place in a file.
#[derive(Clone)]
pub struct Message {
    pub is_error: bool,
    pub text: String,
    pub place: Place,
}

impl Message {
    pub fn error(place: Place, text: impl Into<String>) -> Self {
        Self { is_error: true, text: text.into(), place }
    }

    pub fn warning(place: Place, text: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(place, text) }
    }

    fn rendered(&self) -> String {
        let (level, Place { file, range }) = (if self.is_error { Level::ERROR } else { Level::WARNING }, &self.place);
        // The renderer reads all the source that it is given, so it gets just these lines.
        let (first_line, lines) = file.lines_around(range);
        let marked = AnnotationKind::Primary.span(range.start - lines.start..range.end - lines.start);
        let snippet = Snippet::source(&file.text[lines]).line_start(first_line).path(&file.name).annotation(marked);
        Renderer::styled().render(&[level.primary_title(&self.text).element(snippet)]) + "\n"
    }
}

pub struct Shell {
    is_quiet: bool,
    is_verbose: bool,
    has_failed: Cell<bool>,
    /// A file that is in several targets has its mistakes once.
    shown: RefCell<HashSet<(String, String)>>,
    bar: RefCell<ProgressBar>,
    last_heard: Cell<Instant>,
}

impl Shell {
    pub fn new(is_quiet: bool, is_verbose: bool) -> Self {
        let (has_failed, shown) = Default::default();
        let (bar, last_heard) = (RefCell::new(ProgressBar::hidden()), Cell::new(Instant::now()));
        Self { is_quiet, is_verbose, has_failed, shown, bar, last_heard }
    }

    pub fn exit_code(&self) -> ExitCode {
        self.end_work();
        ExitCode::from(u8::from(self.has_failed.get()))
    }

    fn say(&self, text: &str) {
        self.last_heard.set(Instant::now());
        self.bar.borrow().suspend(|| _ = writeln!(anstream::stderr(), "{text}"));
    }

    pub fn report(&self, message: &Message) {
        self.has_failed.set(self.has_failed.get() || message.is_error);
        if self.shown.borrow_mut().insert((message.place.with_column(), message.text.clone())) {
            self.say(&message.rendered());
        }
    }

    pub fn error(&self, error: &anyhow::Error) {
        self.has_failed.set(true);
        self.say(&Renderer::styled().render(&[Group::with_title(Level::ERROR.primary_title(format!("{error:#}")))]));
    }

    pub fn warn(&self, text: &str) {
        self.say(&Renderer::styled().render(&[Group::with_title(Level::WARNING.primary_title(text))]));
    }

    pub fn status(&self, verb: &str, what: &str) {
        if !self.is_quiet {
            self.say(&format!("{HEADER}{verb:>12}{HEADER:#} {what}"));
        }
    }

    /// Announces `count` calls of `step`.
    pub fn begin_work(&self, verb: &'static str, count: usize) {
        self.end_work();
        let bar = if self.is_quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        bar.set_length(count as u64);
        let template = "{prefix:>12.cyan.bold} [{bar:25}] {pos}/{len}: {wide_msg}";
        let style = ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ");
        self.bar.replace(bar.with_style(style).with_prefix(verb).with_finish(ProgressFinish::AndClear));
    }

    pub fn step(&self, what: &str) {
        let bar = self.bar.borrow().clone();
        bar.set_message(what.to_owned());
        bar.inc(1);
        if self.is_verbose || bar.is_hidden() && self.last_heard.get().elapsed() > PATIENCE {
            self.status(&bar.prefix(), &format!("{what} ({}/{})", bar.position(), bar.length().unwrap_or(0)));
        }
    }

    pub fn end_work(&self) {
        self.bar.replace(ProgressBar::hidden()).finish_and_clear();
    }

    /// Writes these very bytes to standard output.
    pub fn output(&self, text: &str) -> Result<()> {
        self.write(&mut std::io::stdout(), text)
    }

    /// Shows how a file would change, which fails the command.
    pub fn diff(&self, name: &str, old: &str, new: &str) -> Result<()> {
        self.has_failed.set(true);
        let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
        let plain = diff.unified_diff().header(name, name).to_string();
        let coloured = plain.split_inclusive('\n').map(|line| {
            let styles = [("@", LITERAL), ("-", ERROR), ("+", GOOD)];
            let style = styles.iter().find(|(mark, _)| line.starts_with(mark)).map_or(Style::new(), |it| it.1);
            format!("{style}{line}{style:#}")
        });
        self.write(&mut anstream::stdout(), &coloured.collect::<String>())
    }

    fn write(&self, stream: &mut dyn Write, text: &str) -> Result<()> {
        match self.bar.borrow().suspend(|| stream.write_all(text.as_bytes()).and_then(|()| stream.flush())) {
            // As with `| head`.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write to standard output"),
        }
    }
}

/// A line for each row, with its cells in columns.
pub fn aligned<const N: usize>(rows: &[[String; N]]) -> impl Iterator<Item = String> {
    let widths: [_; N] = std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    rows.iter().map(move |row| {
        let cells = row.iter().zip(widths).map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()));
        cells.collect::<String>().trim_end().to_owned()
    })
}

/// "1 table", "2 tables".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
