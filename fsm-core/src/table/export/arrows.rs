//! The nodes and arrows that the Mermaid and DOT exports share.

use core::fmt::{self, Display, Formatter};

use crate::newer_std::written_by;
use crate::table::row::{Branch, BranchKind};
use crate::table::{RowInfo, StateInfo, Table, TagInfo, TriggerKind};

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

fn drawn_rows(table: &'static Table) -> impl Iterator<Item = (usize, RowInfo)> {
    table.rows().enumerate().filter(|(_, row)| row.trigger_kind() != TriggerKind::Hook)
}

/// The nodes that are not states.
pub fn extra_nodes(table: &'static Table) -> impl Iterator<Item = Node> {
    let any = drawn_rows(table).any(|(_, row)| row.is_wildcard()).then_some(Node::Any);
    let tags = table.tags().enumerate().filter(|(_, tag)| tag.is_drawn());
    let of_rows = drawn_rows(table).flat_map(|(index, row)| {
        let has = |kind| row.branches().any(|branch| branch.kind() == kind);
        let is_match = row.scrutinee().is_some();
        [
            is_match.then_some(Node::Choice(index)),
            has(BranchKind::Pop).then_some(Node::Pop(index)),
            (is_match && has(BranchKind::Stay)).then_some(Node::Stay(index)),
        ]
    });
    any.into_iter().chain(tags.map(|(index, tag)| Node::Tag(index, tag))).chain(of_rows.flatten())
}

pub fn each_arrow(table: &'static Table, mut draw: impl FnMut(Arrow<'_>) -> fmt::Result) -> fmt::Result {
    for (index, row) in drawn_rows(table) {
        let tags = row.source_tags().map(|tag| Node::Tag(tag, table.tag_at(tag)));
        let sources = row.is_wildcard().then_some(Node::Any).into_iter();
        let mut sources = sources.chain(row.named_sources().map(Node::State)).chain(tags);
        if let Some(scrutinee) = row.scrutinee() {
            let choice = Node::Choice(index);
            let label = written_by(|f| write!(f, "{} match {scrutinee}", condition(row)));
            sources.try_for_each(|from| draw(Arrow { from, to: choice, label: &label, uses_stack: false }))?;
            for branch in row.branches() {
                let label = written_by(|f| write!(f, "{}{}", branch.arm(), note(branch)));
                let to = branch.state().map_or(Node::Stay(index), Node::State);
                draw(Arrow { from: choice, to, label: &label, uses_stack: false })?;
            }
            continue;
        }
        for (from, branch) in sources.flat_map(|from| row.branches().map(move |branch| (from, branch))) {
            let label = written_by(|f| write!(f, "{}{}", condition(row), note(branch)));
            let end = if branch.kind() == BranchKind::Pop { Node::Pop(index) } else { from };
            let uses_stack = matches!(branch.kind(), BranchKind::Push | BranchKind::Pop);
            draw(Arrow { from, to: branch.state().map_or(end, Node::State), label: &label, uses_stack })?;
        }
    }
    Ok(())
}

fn condition(row: RowInfo) -> impl Display {
    written_by(move |f| {
        f.write_str(row.trigger())?;
        row.source().split_once(" except ").into_iter().try_for_each(|(_, states)| write!(f, " except {states}"))?;
        row.guard().into_iter().try_for_each(|guard| write!(f, " if {guard}"))
    })
}

fn note(branch: Branch) -> impl Display {
    let kind = match branch.kind() {
        BranchKind::Stay if branch.arm().is_empty() => " (stay)",
        BranchKind::Push => " (push)",
        _ => "",
    };
    written_by(move |f| {
        f.write_str(kind)?;
        branch.recall().into_iter().try_for_each(|recall| write!(f, " ({recall})"))
    })
}
