//! The nodes and arrows of the Mermaid and DOT exports, as the compiler has packed them. Its own picture has the same.

use core::fmt::{self, Display, Formatter};

use crate::newer_std::written_by;
use crate::table::record::Record;
use crate::table::{StateInfo, Table};

/// The machine, a state or a mark. It is shown as an identifier with a number, since a name could be a keyword.
#[derive(Clone, Copy)]
pub struct Node(Record, usize);

#[derive(Clone, Copy)]
pub enum Kind {
    State(StateInfo),
    /// `*`, a tag, `pop` or `stay`.
    Word,
    Join,
    Fork,
    Choice,
    History,
}

/// Neither format can draw an arrow between a parent and something inside it, so each needs a node in between.
#[derive(Clone, Copy)]
pub enum Way {
    Inwards = 1,
    Outwards = 2,
}

#[derive(Clone, Copy)]
pub struct Arrow(Record);

/// One for each row of an arrow, or for each hook and staying row of a node.
#[derive(Clone, Copy)]
pub struct Captions(Record);

impl Display for Node {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.kind() {
            Kind::State(state) => write!(f, "s{}", state.index()),
            _ => write!(f, "m{}", self.1 - 1),
        }
    }
}

impl Node {
    fn at(table: &'static Table, index: usize) -> Self {
        Self(Record::root(table).record_at(8, index), index)
    }

    pub fn of(table: &'static Table, state: StateInfo) -> Self {
        Self::at(table, state.index() + 1)
    }

    pub fn all(table: &'static Table) -> impl Iterator<Item = Self> {
        Record::root(table).records(8).enumerate().skip(1).map(|(index, record)| Self(record, index))
    }

    pub fn top_level_marks(table: &'static Table) -> impl Iterator<Item = Self> {
        Self::at(table, 0).marks()
    }

    pub fn kind(self) -> Kind {
        match self.0.number(0) {
            0 => Kind::State(self.0.table.state_at(self.1 - 1)),
            1 => Kind::Word,
            2 => Kind::Join,
            3 => Kind::Fork,
            4 => Kind::Choice,
            _ => Kind::History,
        }
    }

    pub fn name(self) -> &'static str {
        if let Kind::State(state) = self.kind() { state.name() } else { self.0.text(1) }
    }

    pub fn is_parent(self) -> bool {
        matches!(self.kind(), Kind::State(state) if !state.is_leaf())
    }

    pub fn captions(self) -> Captions {
        Captions(self.0)
    }

    /// Whether an arrow goes that way between this parent and its inside.
    pub fn has(self, way: Way) -> bool {
        self.0.number(3) & way as usize != 0
    }

    pub fn has_loop(self) -> bool {
        self.0.number(3) & 4 != 0
    }

    /// Those that lie directly in it.
    pub fn marks(self) -> impl Iterator<Item = Self> {
        self.0.numbers(4).map(move |index| Self::at(self.0.table, index))
    }
}

impl Arrow {
    pub fn all(table: &'static Table) -> impl Iterator<Item = Self> {
        Record::root(table).records(9).map(Self)
    }

    pub fn ends(self) -> [Node; 2] {
        [0, 1].map(|field| Node::at(self.0.table, self.0.number(field)))
    }

    pub fn captions(self) -> Captions {
        Captions(self.0)
    }

    pub fn way(self) -> Option<Way> {
        [Way::Inwards, Way::Outwards].into_iter().find(|&way| self.0.number(3) & way as usize != 0)
    }

    pub fn uses_stack(self) -> bool {
        self.0.number(3) & 4 != 0
    }

    pub fn is_loop(self) -> bool {
        self.0.number(0) == self.0.number(1)
    }
}

impl Captions {
    pub fn is_empty(self) -> bool {
        self.0.records(2).len() == 0
    }

    /// Each starts a line. A clause that would take a line past `columns` goes onto an indented one.
    pub fn lines(self, columns: usize) -> impl Display {
        written_by(move |f| {
            for (index, caption) in self.0.records(2).enumerate() {
                let (mut texts, mut column) = (caption.texts(0), 0);
                while let Some((keyword, text)) = texts.next().zip(texts.next()) {
                    let length = keyword.len() + text.chars().count() + 2;
                    let lead = match column {
                        0 if index == 0 => "",
                        0 => "\n",
                        _ if column + length > columns => "\n  ",
                        _ => " ",
                    };
                    column = length + if lead == " " { column } else { 0 };
                    write!(f, "{lead}{keyword}{}{text}", if keyword.is_empty() || text.is_empty() { "" } else { " " })?;
                }
            }
            Ok(())
        })
    }
}
