//! Has rustfmt format pieces of Rust. Each is wrapped in a function that gives it the room that it has in its row.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use anyhow::Result;
use fsm_compiler::rust::tokens::list;
use proc_macro2::TokenTree;

use super::comments::comments_in;
use super::indent::Style;
use super::nodes::{Piece, PieceKind};
use super::rustfmt::Rustfmt;
use super::sameness::essence;

/// With fewer pieces than this, a second process costs more than it saves.
const FEWEST_IN_A_SHARE: usize = 200;

/// Where a piece starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Room {
    /// That of its line.
    pub indent: usize,
    /// The columns that the rest of the line takes.
    pub taken: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Request {
    kind: PieceKind,
    text: String,
    /// Without any, it is broken only where a block or a comment needs that.
    room: Option<Room>,
}

/// The answers so far. What is asked for and is not there is guessed, and comes with the next `run`.
pub struct Formatted<'r> {
    rustfmt: &'r Rustfmt,
    answers: HashMap<Request, String>,
    /// Each with its essence.
    wanted: RefCell<HashMap<Request, String>>,
    guesses: Cell<usize>,
}

impl<'r> Formatted<'r> {
    pub fn new(rustfmt: &'r Rustfmt) -> Self {
        Self { rustfmt, answers: HashMap::new(), wanted: RefCell::default(), guesses: Cell::new(0) }
    }

    pub fn style(&self) -> Style {
        self.rustfmt.style
    }

    pub fn guesses(&self) -> usize {
        self.guesses.get()
    }

    pub fn flat<'a>(&'a self, piece: &'a Piece) -> &'a str {
        self.answer(piece, &piece.text, None)
    }

    /// `moved` gives the indent that each later line would have if it were left as it is.
    pub fn placed(&self, piece: &Piece, room: Room, moved: impl Fn(usize) -> usize) -> String {
        // rustfmt leaves alone what it cannot fit. That keeps its author's lines, or else is at least evenly spaced.
        let (flat, is_one_line) = (self.flat(piece), |text: &str| !text.contains('\n'));
        let text = if is_one_line(&piece.text) && is_one_line(flat) { flat } else { &piece.text };
        self.answer(piece, &self.style().shifted_rust(text, |old| moved(old).max(room.indent)), Some(room)).to_owned()
    }

    fn answer<'a>(&'a self, piece: &Piece, text: &'a str, room: Option<Room>) -> &'a str {
        if piece.is_one_word {
            return text;
        }
        let request = Request { kind: piece.kind, text: text.to_owned(), room };
        self.answers.get(&request).map_or_else(
            || {
                self.wanted.borrow_mut().insert(request.clone(), piece.essence.clone());
                self.guesses.set(self.guesses.get() + 1);
                text
            },
            String::as_str,
        )
    }

    pub fn run(&mut self) -> Result<()> {
        let rustfmt = self.rustfmt;
        let (flat, placed): (Vec<_>, Vec<_>) = self.wanted.take().into_iter().partition(|(it, _)| it.room.is_none());
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let shares =
            [&flat, &placed].into_iter().flat_map(|all| all.chunks(all.len().div_ceil(cores).max(FEWEST_IN_A_SHARE)));
        let shares = Vec::from_iter(shares);
        let results = std::thread::scope(|scope| {
            let threads = Vec::from_iter(shares.iter().map(|share| scope.spawn(|| format_all(rustfmt, share))));
            threads
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect::<Result<Vec<_>>>()
        })?;
        for ((request, essence), answer) in shares.into_iter().flatten().zip(results.into_iter().flatten()) {
            let is_faithful = |answer: &String| *answer == request.text || request.is_kept_in(answer, essence);
            let answer = answer.filter(is_faithful).or_else(|| request.evenly_spaced().filter(is_faithful));
            self.answers.insert(request.clone(), answer.unwrap_or_else(|| request.text.clone()));
        }
        Ok(())
    }
}

/// All have a room, or none has. What rustfmt refuses is found by halving.
fn format_all(rustfmt: &Rustfmt, requests: &[(Request, String)]) -> Result<Vec<Option<String>>> {
    let mut head = "fn __piece".to_owned();
    while requests.iter().any(|(request, _)| request.text.contains(&head[3..])) {
        head.push('_');
    }
    let text = requests.iter().map(|(request, _)| format!("{head}() {{\n{}\n}}\n", request.wrapped(rustfmt.style)));
    let output = rustfmt.format(&text.collect::<String>(), requests[0].0.room.is_none())?.unwrap_or_default();
    let sections = Vec::from_iter(output.split(&head).skip(1));
    match requests.split_at(requests.len() / 2) {
        _ if sections.len() == requests.len() => {
            Ok(requests.iter().zip(sections).map(|((request, _), it)| request.unwrapped(it, rustfmt.style)).collect())
        }
        ([], _) => Ok(vec![None]),
        (first, second) => Ok([format_all(rustfmt, first)?, format_all(rustfmt, second)?].concat()),
    }
}

impl Request {
    fn indent(&self) -> usize {
        self.room.map_or(0, |room| room.indent)
    }

    /// What stands before and after it. rustfmt never breaks after a `*`, so those can take up columns.
    fn frame(&self) -> (String, &'static str) {
        let taken = self.room.map_or(1, |room| room.taken.max(1));
        match self.kind {
            PieceKind::Expression | PieceKind::Time if self.text.starts_with("..") => ("x".repeat(taken), ";"),
            PieceKind::Expression | PieceKind::Time => ("*".repeat(taken), ";"),
            PieceKind::Pattern => ("match x {".to_owned(), "=> {}}"),
            PieceKind::Type => ("let _:".to_owned(), ";"),
            PieceKind::Generics => ("struct S".to_owned(), ";"),
            PieceKind::Predicate => ("fn f() where".to_owned(), "{}"),
            PieceKind::Attribute => (String::new(), "struct S;"),
        }
    }

    /// The blocks around its frame, counting the function's, and the levels that the frame adds.
    fn depth(&self, style: Style) -> (usize, usize) {
        let own = usize::from(matches!(self.kind, PieceKind::Pattern | PieceKind::Predicate));
        (self.indent().div_ceil(style.tab_spaces).saturating_sub(own).max(1), own)
    }

    fn wrapped(&self, style: Style) -> String {
        let ((before, after), (blocks, own)) = (self.frame(), self.depth(style));
        let gap = if before.ends_with(['*', 'x']) { "" } else { " " };
        let text = style.shifted_rust(&self.text, |old| old + (blocks + own) * style.tab_spaces - self.indent());
        format!("{}{before}{gap}{text}{gap}{after}{}", "{\n".repeat(blocks - 1), "\n}".repeat(blocks - 1))
    }

    /// `section` starts after the function's name.
    fn unwrapped(&self, section: &str, style: Style) -> Option<String> {
        let ((before, after), (blocks, own)) = (self.frame(), self.depth(style));
        let mut text = section;
        for wanted in format!("(){}{before}", "{".repeat(blocks)).chars().filter(|it| *it != ' ') {
            text = text.trim_start().strip_prefix(wanted)?;
        }
        for wanted in format!("{after}{}", "}".repeat(blocks)).chars().rev().filter(|it| *it != ' ') {
            text = text.trim_end().trim_end_matches(|it| it == ',' && wanted == '}').strip_suffix(wanted)?;
        }
        // With `match_arm_leading_pipes`, the frame has given it one.
        let text = text.trim().strip_prefix("| ").filter(|_| self.kind == PieceKind::Pattern).unwrap_or(text);
        let (text, wrapping) = (text.trim().trim_end_matches(','), (blocks + own) * style.tab_spaces);
        Some(style.shifted_rust(text, |old| old.saturating_sub(wrapping) + self.indent()))
    }

    fn is_kept_in(&self, answer: &str, own_essence: &str) -> bool {
        let read = |text: &str| {
            let source = format!("({text}\n)");
            let TokenTree::Group(group) = list(source.parse().ok()?).pop()? else { return None };
            Some((group.stream(), comments_in(&source, group.stream(), 0..source.len())))
        };
        read(answer).zip(read(&self.text)).is_some_and(|((tokens, comments), (_, own_comments))| {
            comments == own_comments && essence(self.kind, tokens).is_ok_and(|it| it == own_essence)
        })
    }

    /// For a timer whose tokens rustfmt would change.
    fn evenly_spaced(&self) -> Option<String> {
        let tokens = self.text.parse().ok().filter(|_| self.kind == PieceKind::Time && !self.text.contains('\n'))?;
        Some(fsm_compiler::rust::text(&list(tokens)))
    }
}
