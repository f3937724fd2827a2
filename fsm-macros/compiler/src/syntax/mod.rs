//! Tokens to a table as written. This stage keeps spans and does not know what a name means.

mod attributes;
mod code;
pub mod conditional;
mod cursor;
mod declarations;
mod derives;
mod field_tests;
mod generics;
mod pattern;
mod rows;
mod targets;
pub mod text;
mod time;
pub mod tokens;
mod types;

use proc_macro2::{Ident, Span, TokenStream};

pub use attributes::{Attributes, Options};
pub use code::{Code, format_arguments};
use cursor::Cursor;
pub use derives::Derives;
pub use field_tests::FieldTest;
pub use generics::{Generic, GenericKind, Generics};
pub use pattern::Pattern;
pub use time::{Delay, Timer};
pub use types::Type;

use crate::findings::{Finding, Findings, Place, Result};
use crate::limits;

#[derive(Default)]
pub struct Table {
    pub machine: Machine,
    pub states: Option<List<State>>,
    pub events: Option<List<Event>>,
    pub tags: Vec<Tag>,
    pub rows: Vec<Row>,
    /// The tokens of rows that could not be read. What they name gets no further findings.
    pub broken_rows: Vec<TokenStream>,
    /// A declaration could not be read, so names cannot be trusted to resolve.
    pub is_garbled: bool,
}

#[derive(Default)]
pub struct Machine {
    pub attributes: Attributes,
    pub options: Options,
    pub visibility: TokenStream,
    pub keyword: Option<Span>,
    pub is_async: bool,
    pub name: Option<Ident>,
    pub generics: Generics,
    pub parameters: Vec<Parameter>,
}

pub struct Parameter {
    pub name: Ident,
    pub ty: Type,
}

pub struct List<T> {
    pub attributes: Attributes,
    pub keyword: Span,
    pub items: Vec<T>,
}

pub struct State {
    pub attributes: Attributes,
    pub name: Ident,
    pub final_keyword: Option<Span>,
    pub parallel_keyword: Option<Span>,
    pub data: Vec<Datum>,
    pub children: Vec<State>,
}

pub struct Datum {
    pub attributes: Attributes,
    pub name: Ident,
    pub ty: Type,
    pub default: Option<Code>,
}

pub struct Event {
    pub attributes: Attributes,
    pub name: Ident,
    pub payload: Option<Payload>,
    pub discriminant: Option<Code>,
}

pub struct Payload {
    pub is_named: bool,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub attributes: Attributes,
    pub name: Option<Ident>,
    pub ty: Type,
}

pub struct Tag {
    pub attributes: Attributes,
    pub name: Ident,
    pub members: Vec<Ident>,
}

pub struct Row {
    pub attributes: Attributes,
    pub trigger: Trigger<Ident>,
    pub guard: Option<Code>,
    pub target: Target<Ident, Ident>,
    pub effect: Effect<Ident>,
    pub written: Written,
}

/// A row's text and places, for messages and docs.
pub struct Written {
    /// The names in its source, before tags are expanded.
    pub named: Source,
    pub source: String,
    pub trigger: String,
    pub target: String,
    /// The source and the trigger.
    pub head: Place,
    pub trigger_place: Place,
    pub target_place: Place,
    pub tokens: TokenStream,
}

pub struct Source {
    pub wildcard: Option<Span>,
    pub names: Vec<Ident>,
    pub except: Vec<Ident>,
}

// The rest is shared with the model: `S` and `E` are how a state and an event are referred to.

pub enum Trigger<E> {
    Events(Vec<EventPattern<E>>),
    Timer(Timer),
    Tick,
    Done,
    Hooks(Vec<Hook>),
    /// With the pattern that binds `dt`, if there is one.
    Update(Option<Pattern>),
}

pub struct EventPattern<E> {
    pub event: E,
    /// The brackets after the event's name.
    pub payload: Option<Pattern>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hook {
    Enter,
    Exit,
    Suspend,
    Resume,
    Update,
}

impl Hook {
    pub const ALL: [Self; 5] = [Self::Enter, Self::Exit, Self::Suspend, Self::Resume, Self::Update];

    pub fn name(self) -> &'static str {
        match self {
            Self::Enter => "enter",
            Self::Exit => "exit",
            Self::Suspend => "suspend",
            Self::Resume => "resume",
            Self::Update => "update",
        }
    }
}

pub enum Target<S, E> {
    Plain(Jump<S>),
    Match { scrutinee: Code, arms: Vec<Arm<S, E>> },
}

pub enum Jump<S> {
    Stay,
    Go(Destination<S>),
    Push(Destination<S>),
    Pop,
}

/// `P(args) { B }`, `history P`, or just `B`.
pub struct Destination<S> {
    pub state: S,
    pub arguments: Vec<Code>,
    pub recall: Option<Recall>,
    pub inner: Vec<Destination<S>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recall {
    Shallow,
    Deep,
}

impl Recall {
    pub fn name(self) -> &'static str {
        if self == Self::Deep { "deep history" } else { "history" }
    }
}

pub struct Arm<S, E> {
    pub pattern: Pattern,
    pub guard: Option<Code>,
    pub jump: Jump<S>,
    pub effect: Effect<E>,
    /// Its last token.
    pub end: Span,
}

/// `do action raise A raise B`.
pub struct Effect<E> {
    pub action: Option<Code>,
    pub raises: Vec<Raise<E>>,
}

pub struct Raise<E> {
    pub event: E,
    /// The brackets after the event's name.
    pub payload: Option<Code>,
}

pub fn parse(input: TokenStream, findings: &mut Findings) -> Table {
    let mut table = Table::default();
    if let Some(span) = tokens::nested_deeper_than(&input, limits::BRACKETS) {
        findings.add(Finding::new(span, format!("brackets are nested more than {} deep here", limits::BRACKETS)));
        table.is_garbled = true;
        return table;
    }
    let mut cursor = Cursor::new(input, Span::call_site());
    while !cursor.is_empty() {
        if cursor.eat_punct(";").is_none() {
            item(&mut cursor, &mut table, findings);
        }
    }
    table
}

fn item(cursor: &mut Cursor, table: &mut Table, findings: &mut Findings) {
    let attributes = attributes::parse(cursor, findings);
    let start = cursor.mark();
    let is_declaration = declarations::is_next(cursor);
    let parsed: Result<()> = if is_declaration {
        declarations::parse(cursor, attributes, table, findings)
    } else {
        rows::parse(cursor, attributes, findings).map(|row| table.rows.push(row))
    };
    if findings.ok(parsed).is_none() {
        cursor.skip_past_semicolon();
        table.is_garbled |= is_declaration;
        table.broken_rows.push(cursor.since(start).iter().cloned().collect());
    }
}
