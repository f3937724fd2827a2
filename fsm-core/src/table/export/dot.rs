use core::fmt::{self, Display, Formatter, Write};

use super::chart::{Arrow, Captions, Kind, Node, Way};
use super::{escaped, indent};
use crate::newer_std::written_by;
use crate::table::{StateInfo, Table};

const COLUMNS: usize = 32;

/// Without `newrank`, dot 2.43 can lose an edge, or draw a state inside a cluster that it is not in. That is worse than
/// what it does with it, which is to set some labels near a cluster over one another.
const DEFAULTS: &str = "    compound=true
    newrank=true
    graph [fontname=Helvetica, fontsize=12, labeljust=l]
    node [fontname=Helvetica, fontsize=12, shape=box, style=rounded]
    edge [fontname=Helvetica, fontsize=11]";

/// Each line that ends in a line break is set flush left.
fn quoted(text: impl Display) -> impl Display {
    let text = escaped(text, |character, f| match character {
        '"' | '\\' => write!(f, "\\{character}"),
        // Graphviz reads HTML entities in any label.
        '&' => f.write_str("&amp;"),
        '\n' => f.write_str("\\l"),
        _ => f.write_char(character),
    });
    written_by(move |f| write!(f, "\"{text}\""))
}

fn label(name: &'static str, captions: Captions) -> impl Display {
    quoted(written_by(move |f| match name {
        _ if captions.is_empty() => f.write_str(name),
        "" => writeln!(f, "{}", captions.lines(COLUMNS)),
        _ => writeln!(f, "{name}\n{}", captions.lines(COLUMNS)),
    }))
}

pub fn write(table: &'static Table, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "digraph {} {{\n{DEFAULTS}\n    start [shape=point, width=0.12]", quoted(table.name()))?;
    let top_level = table.top_level().map(|state| Node::of(table, state));
    top_level.chain(Node::top_level_marks(table)).try_for_each(|node| write_node(table, node, 1, f))?;
    for state in table.states().filter(|state| state.is_initial() && !state.is_region()) {
        match state.parent() {
            Some(parent) => write!(f, "    {}_start", Node::of(table, parent))?,
            None => f.write_str("    start")?,
        }
        let node = Node::of(table, state);
        writeln!(f, " -> {node} [weight=4{}]", cut_at("lhead", node))?;
    }
    Arrow::all(table).try_for_each(|arrow| write_arrow(arrow, f))?;
    writeln!(f, "}}")
}

/// An edge meets a parent at an unseen node inside, and is cut where it passes the border.
fn cut_at(attribute: &'static str, node: Node) -> impl Display {
    written_by(move |f| if node.is_parent() { write!(f, ", {attribute}=cluster_{node}") } else { Ok(()) })
}

fn write_arrow(arrow: Arrow, f: &mut Formatter<'_>) -> fmt::Result {
    let ([from, to], label) = (arrow.ends(), label("", arrow.captions()));
    let (tail, head) = (cut_at("ltail", from), cut_at("lhead", to));
    match arrow.way() {
        Some(Way::Inwards) => write!(f, "    {from}_border -> {to} [label={label}{head}")?,
        Some(Way::Outwards) => {
            write!(f, "    {to}_border -> {from} [label={label}, dir=back{}", cut_at("lhead", from))?
        }
        // An edge can be cut at a border only if its other end lies outside.
        None if arrow.is_loop() && from.is_parent() => {
            writeln!(f, "    {from}_loop [label={label}]")?;
            write!(
                f,
                "    {from} -> {from}_loop [arrowhead=none{tail}]\n    {from}_loop -> {from} [constraint=false{head}"
            )?;
        }
        None => write!(f, "    {from} -> {to} [label={label}{tail}{head}")?,
    }
    let is_headless = matches!(to.kind(), Kind::Join);
    let (dashes, head) =
        (if arrow.uses_stack() { ", style=dashed" } else { "" }, if is_headless { ", arrowhead=none" } else { "" });
    writeln!(f, "{dashes}{head}]")
}

fn write_node(table: &'static Table, node: Node, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
    let look = match node.kind() {
        Kind::State(state) if !state.is_leaf() => return write_parent(table, state, depth, f),
        Kind::State(state) if state.is_final() => ", peripheries=2",
        Kind::State(_) => "",
        Kind::Word => ", style=\"rounded,dotted\", height=0.3",
        Kind::Join => ", shape=point, width=0.08",
        Kind::Fork => ", style=filled, fillcolor=black, width=0.14, height=0.14",
        Kind::Choice => ", shape=diamond, style=solid, width=0.3, height=0.3",
        Kind::History => ", shape=circle, fixedsize=true, width=0.35",
    };
    writeln!(f, "{}{node} [label={}{look}]", indent(depth), label(node.name(), node.captions()))
}

/// For an edge between a parent and its inside, the cluster with the border has next to no margin, and holds only
/// two things: an unseen cluster with all the rest, and above that the node at which the edge ends.
fn write_parent(table: &'static Table, state: StateInfo, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
    let (node, margin, inner) = (Node::of(table, state), indent(depth), indent(depth + 1));
    let (has_border_node, label) = (has_border_node(node), label(state.name(), node.captions()));
    let border = if state.is_region() { "\"rounded,dashed\"" } else { "rounded" };
    writeln!(f, "{margin}subgraph cluster_{node} {{\n{inner}graph [peripheries=1, style={border}]")?;
    if has_border_node {
        writeln!(f, "{inner}graph [label=\"\", margin=1]\n{inner}{node}_border [shape=point, style=invis, width=0]")?;
        writeln!(f, "{inner}subgraph cluster_{node}_inside {{ graph [peripheries=0]")?;
    }
    writeln!(f, "{inner}graph [label={label}, margin=10]\n{inner}{node} [shape=point, style=invis]")?;
    if !state.is_parallel() {
        writeln!(f, "{inner}{node}_start [shape=point, width=0.12]")?;
    }
    let children = state.children().map(|child| Node::of(table, child));
    children.chain(node.marks()).try_for_each(|child| write_node(table, child, depth + 1, f))?;
    if has_border_node {
        writeln!(f, "{inner}}}")?;
        write_above(table, node, state, depth + 1, f)?;
    }
    writeln!(f, "{margin}}}")?;
    if node.has_loop() { writeln!(f, "{margin}{node}_loop [shape=plaintext]") } else { Ok(()) }
}

fn has_border_node(parent: Node) -> bool {
    parent.has(Way::Inwards) || parent.has(Way::Outwards)
}

/// Keeps the node on the border of `parent` above `state`, and above all that lies in that.
fn write_above(
    table: &'static Table,
    parent: Node,
    state: StateInfo,
    depth: usize,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    let node = Node::of(table, state);
    write!(f, "{}{parent}_border -> {{ {node}", indent(depth))?;
    if !state.is_leaf() && !state.is_parallel() {
        write!(f, " {node}_start")?;
    }
    if has_border_node(node) && node.name() != parent.name() {
        write!(f, " {node}_border")?;
    }
    node.marks().try_for_each(|mark| write!(f, " {mark}"))?;
    writeln!(f, " }} [style=invis, weight=0]")?;
    state.children().try_for_each(|child| write_above(table, parent, child, depth, f))
}
