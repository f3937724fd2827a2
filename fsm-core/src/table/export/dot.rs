use core::fmt::{self, Display, Formatter, Write};

use super::arrows::{self, Arrow, Node};
use super::{escaped, indent};
use crate::newer_std::written_by;
use crate::table::{StateInfo, Table};

fn quoted(text: impl Display) -> impl Display {
    let text = escaped(text, |character, f| match character {
        '"' | '\\' => write!(f, "\\{character}"),
        // Graphviz reads HTML entities in any label.
        '&' => f.write_str("&amp;"),
        '\n' => f.write_str("\\n"),
        _ => f.write_char(character),
    });
    written_by(move |f| write!(f, "\"{text}\""))
}

pub fn write(table: &'static Table, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "digraph {} {{", quoted(table.name()))?;
    // Without `newrank`, dot can draw a state inside a cluster that it is not in.
    writeln!(f, "    compound=true\n    newrank=true\n    node [shape=box, style=rounded]\n    start [shape=point]")?;
    for state in table.top_level() {
        write_state(state, 1, f)?;
    }
    for node in arrows::extra_nodes(table) {
        let look = match node {
            Node::Choice(_) => "shape=diamond, style=solid, width=0.3, height=0.3",
            _ => "style=\"rounded,dotted\"",
        };
        writeln!(f, "    {node} [label={}, {look}]", quoted(node.caption()))?;
    }
    for state in table.states().filter(|state| state.is_initial() && !state.is_region()) {
        match state.parent() {
            Some(parent) => write!(f, "    {}", Node::State(parent))?,
            None => f.write_str("    start")?,
        }
        write!(f, " -> {}", Node::State(state))?;
        if !state.is_leaf() {
            write!(f, " [lhead=cluster_{}]", Node::State(state))?;
        }
        writeln!(f)?;
    }
    arrows::each_arrow(table, |Arrow { from, to, label, uses_stack }| {
        write!(f, "    {from} -> {to} [label={}", quoted(label))?;
        for (attribute, end, other) in [("ltail", from, to), ("lhead", to, from)] {
            if ends_at_border(end, other) {
                write!(f, ", {attribute}=cluster_{end}")?;
            }
        }
        writeln!(f, "{}]", if uses_stack { ", style=dashed" } else { "" })
    })?;
    writeln!(f, "}}")
}

/// Graphviz can cut an edge at a cluster only if its other end lies outside.
fn ends_at_border(end: Node, other: Node) -> bool {
    match (end, other) {
        (Node::State(end), Node::State(other)) => !end.is_leaf() && !end.contains(other),
        (Node::State(end), _) => !end.is_leaf(),
        _ => false,
    }
}

/// A parent is a cluster. Its edges attach to a point inside, which also marks its initial child.
fn write_state(state: StateInfo, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
    let (margin, node, name) = (indent(depth), Node::State(state), quoted(state.name()));
    if state.is_leaf() {
        return writeln!(f, "{margin}{node} [label={name}{}]", if state.is_final() { ", peripheries=2" } else { "" });
    }
    let border = if state.is_region() { "\"rounded,dashed\"" } else { "rounded" };
    writeln!(f, "{margin}subgraph cluster_{node} {{\n{margin}    graph [label={name}, style={border}]")?;
    writeln!(f, "{margin}    {node} [shape=point{}]", if state.is_parallel() { ", style=invis" } else { "" })?;
    state.children().try_for_each(|child| write_state(child, depth + 1, f))?;
    writeln!(f, "{margin}}}")
}
