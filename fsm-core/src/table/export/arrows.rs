//! The nodes and arrows of the Mermaid and DOT exports, as the compiler has packed them.

use core::fmt::{self, Display, Formatter};

use crate::newer_std::written_by;
use crate::table::record::Record;
use crate::table::{StateInfo, Table, TagInfo};

/// Shown as an identifier made from a number, since a name could be a keyword of the format.
#[derive(Clone, Copy)]
pub enum Node {
    State(StateInfo),
    Any,
    Tag(usize, TagInfo),
    /// These three belong to the row with this index.
    Choice(usize),
    Pop(usize),
    Stay(usize),
}

pub struct Arrow<'a> {
    pub from: Node,
    pub to: Node,
    pub label: &'a dyn Display,
    pub uses_stack: bool,
}

impl Display for Node {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::State(state) => write!(f, "s{}", state.index()),
            Self::Any => f.write_str("any"),
            Self::Tag(index, _) => write!(f, "tag{index}"),
            Self::Choice(row) => write!(f, "match{row}"),
            Self::Pop(row) => write!(f, "pop{row}"),
            Self::Stay(row) => write!(f, "stay{row}"),
        }
    }
}

impl Node {
    /// The low three bits are the kind, and the others an index.
    fn unpacked(table: &'static Table, end: usize) -> Self {
        let index = end >> 3;
        match end & 7 {
            0 => Self::State(table.state_at(index)),
            1 => Self::Any,
            2 => Self::Tag(index, table.tag_at(index)),
            3 => Self::Choice(index),
            4 => Self::Pop(index),
            _ => Self::Stay(index),
        }
    }

    pub fn caption(self) -> impl Display {
        written_by(move |f| match self {
            Self::State(state) => f.write_str(state.name()),
            Self::Any => f.write_str("any state"),
            Self::Tag(_, tag) => write!(f, "tag {}", tag.name()),
            Self::Choice(_) => Ok(()),
            Self::Pop(_) => f.write_str("pop"),
            Self::Stay(_) => f.write_str("stay"),
        })
    }
}

/// The nodes that are not states.
pub fn extra_nodes(table: &'static Table) -> impl Iterator<Item = Node> {
    Record::root(table).numbers(8).map(move |end| Node::unpacked(table, end))
}

pub fn each_arrow(table: &'static Table, mut draw: impl FnMut(Arrow<'_>) -> fmt::Result) -> fmt::Result {
    Record::root(table).records(9).try_for_each(|arrow| {
        let [from, to] = [0, 1].map(|field| Node::unpacked(table, arrow.number(field)));
        let label = written_by(|f| {
            arrow
                .texts(2)
                .enumerate()
                .try_for_each(|(index, part)| write!(f, "{}{part}", if index > 0 { " " } else { "" }))
        });
        draw(Arrow { from, to, label: &label, uses_stack: arrow.number(3) != 0 })
    })
}
