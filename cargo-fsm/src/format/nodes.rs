//! A table as it is laid out. Ranges are in its file, with only white space, separators and comments between them.

use std::ops::Range;
use std::rc::Rc;

pub enum Node {
    /// Words or signs of the table's own.
    Text {
        range: Range<usize>,
        is_glued: bool,
    },
    Rust {
        piece: Rc<Piece>,
        is_glued: bool,
    },
    /// What starts at this place does so on a line of its own, as after a doc comment.
    Break(usize),
    /// It goes to the next line if it does not fit.
    Clause(Vec<Node>),
    /// A condition with `let`. Either each link after the first has a line, or none has.
    Chain(Vec<Vec<Node>>),
    List(List),
}

pub struct List {
    pub kind: ListKind,
    /// With its brackets.
    pub range: Range<usize>,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListKind {
    /// A table or the arms of a `match`: a line for each.
    Lines,
    /// States or events in braces. They stay on the lines that their author has grouped them on.
    Names,
    /// The same without braces.
    Bare,
    /// Parameters, data or a payload: all on one line, or a line for each.
    Fields,
}

pub struct Item {
    pub start: usize,
    pub end: usize,
    pub nodes: Vec<Node>,
    pub separator: &'static str,
}

/// Some of the user's Rust.
pub struct Piece {
    pub kind: PieceKind,
    pub range: Range<usize>,
    pub text: String,
    /// Equal for any two pieces that differ only as rustfmt may make them.
    pub essence: String,
    pub is_one_word: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PieceKind {
    Expression,
    /// The expression of a timer. Saves know it by its tokens, so only its spacing may change.
    Time,
    Pattern,
    Type,
    Generics,
    Predicate,
    Attribute,
}

impl Node {
    pub fn start(&self) -> usize {
        match self {
            Self::Text { range, .. } | Self::List(List { range, .. }) => range.start,
            Self::Rust { piece, .. } => piece.range.start,
            Self::Break(next) => *next,
            Self::Clause(nodes) => nodes[0].start(),
            Self::Chain(links) => links[0][0].start(),
        }
    }
}
