use core::cell::Cell;
use core::fmt::{self, Display, Formatter, Write};

use super::chart::{Arrow, Kind, Node, Way};
use super::{escaped, indent};
use crate::newer_std::written_by;
use crate::table::{StateInfo, Table};

/// A label is read as Mermaid, then as Markdown, then as HTML. An entity code passes all three.
fn label(text: impl Display) -> impl Display {
    let latest = Cell::new([' '; 9]);
    escaped(text, move |character, f| {
        // Mermaid takes any line with `direction LR` or the like for that statement.
        let mut window = latest.get();
        let follows_keyword = window.iter().map(char::to_ascii_lowercase).eq("direction".chars());
        window.rotate_left(1);
        window[8] = character;
        latest.set(window);
        match character {
            '(' | ')' | '.' | ',' | '=' | '!' | '?' | '+' | '/' => f.write_char(character),
            '\n' => f.write_str("<br>"),
            _ if character.is_ascii_punctuation() || follows_keyword && character.is_whitespace() => {
                write!(f, "#{};", character as u32)
            }
            _ => f.write_char(character),
        }
    })
}

/// Mermaid wraps a line by itself.
const COLUMNS: usize = usize::MAX;

const CLASSES: &str = "    classDef word fill:none,stroke-dasharray:2 2,font-style:italic
    classDef join fill:gray,stroke:none,font-size:1px
    classDef text fill:none,stroke:none";

/// Mermaid gives a parent no text of its own, and drops an arrow between it and its inside. So a node stands in.
#[derive(Clone, Copy, Debug)]
enum StandIn {
    Text,
    Source,
    Target,
}

impl StandIn {
    fn of(self, parent: Node) -> impl Display {
        written_by(move |f| write!(f, "{parent}{self:?}"))
    }
}

pub fn write(table: &'static Table, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "stateDiagram-v2\n{CLASSES}")?;
    write_states(table, table.top_level(), 1, f)?;
    Node::top_level_marks(table).try_for_each(|mark| write_node(table, mark, 1, f))?;
    for arrow in Arrow::all(table) {
        let [from, to] = arrow.ends();
        match arrow.way() {
            None => write!(f, "    {from} --> {to}")?,
            Some(Way::Inwards) => write!(f, "    {} --> {to}", StandIn::Source.of(from))?,
            Some(Way::Outwards) => write!(f, "    {from} --> {}", StandIn::Target.of(to))?,
        }
        if !arrow.captions().is_empty() {
            write!(f, " : {}", label(arrow.captions().lines(COLUMNS)))?;
        }
        writeln!(f)?;
    }
    Node::all(table).try_for_each(|node| write_classes(node, f))
}

fn write_states(
    table: &'static Table,
    siblings: impl Iterator<Item = StateInfo>,
    depth: usize,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    let margin = indent(depth);
    for (index, state) in siblings.enumerate() {
        let node = Node::of(table, state);
        if index > 0 && state.is_region() {
            writeln!(f, "{margin}--")?;
        } else if index == 0 && !state.is_region() {
            // Mermaid 11 ties a parent's arrows to its first node, and fails if that lies in a further parent.
            writeln!(f, "{margin}[*] --> {node}")?;
        }
        write_node(table, node, depth, f)?;
        if state.is_final() {
            writeln!(f, "{margin}{node} --> [*]")?;
        }
    }
    Ok(())
}

fn write_node(table: &'static Table, node: Node, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
    let (margin, name, captions) = (indent(depth), node.name(), node.captions());
    let lines = captions.lines(COLUMNS);
    match node.kind() {
        Kind::State(state) if !state.is_leaf() => {
            write_box(&node, &name, depth, f)?;
            writeln!(f, "{margin}state {node} {{")?;
            write_states(table, state.children(), depth + 1, f)?;
            node.marks().try_for_each(|mark| write_node(table, mark, depth + 1, f))?;
            // A parallel state has room only for its regions.
            if state.is_parallel() {
                writeln!(f, "{margin}}}")?;
                write_stand_ins(node, depth, f)
            } else {
                write_stand_ins(node, depth + 1, f)?;
                writeln!(f, "{margin}}}")
            }
        }
        Kind::State(_) | Kind::Word | Kind::History if captions.is_empty() => write_box(&node, &name, depth, f),
        Kind::State(_) => {
            write_box(&node, &name, depth, f).and_then(|()| writeln!(f, "{margin}{node} : {}", label(lines)))
        }
        Kind::Word | Kind::History => write_box(&node, &format_args!("{name}\n{lines}"), depth, f),
        Kind::Join => write_box(&node, &'.', depth, f),
        Kind::Fork => writeln!(f, "{margin}state {node} <<fork>>"),
        Kind::Choice => writeln!(f, "{margin}state {node} <<choice>>"),
    }
}

/// Those that `node` needs, each with its class.
fn stand_ins(node: Node) -> impl Iterator<Item = (StandIn, &'static str)> {
    let all = [
        (StandIn::Text, "text", node.is_parent() && !node.captions().is_empty()),
        (StandIn::Source, "word", node.has(Way::Inwards)),
        (StandIn::Target, "word", node.has(Way::Outwards)),
    ];
    all.into_iter().filter_map(|(stand_in, class, is_needed)| is_needed.then_some((stand_in, class)))
}

fn write_stand_ins(parent: Node, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
    let (name, lines) = (parent.name(), parent.captions().lines(COLUMNS));
    stand_ins(parent).try_for_each(|(stand_in, _)| {
        let text = written_by(|f| match stand_in {
            StandIn::Text => write!(f, "In {name}:\n{lines}"),
            StandIn::Source => write!(f, "any state in {name}"),
            StandIn::Target => write!(f, "enter {name} again"),
        });
        write_box(&stand_in.of(parent), &text, depth, f)
    })
}

/// Mermaid 11 heeds a `class` only at the top level.
fn write_classes(node: Node, f: &mut Formatter<'_>) -> fmt::Result {
    match node.kind() {
        Kind::State(_) => stand_ins(node).try_for_each(|(it, class)| writeln!(f, "    class {} {class}", it.of(node))),
        Kind::Word | Kind::History => writeln!(f, "    class {node} word"),
        Kind::Join => writeln!(f, "    class {node} join"),
        Kind::Fork | Kind::Choice => Ok(()),
    }
}

fn write_box(id: &dyn Display, text: &dyn Display, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "{}state \"{}\" as {id}", indent(depth), label(text))
}
