//! The shapes and lines of one sheet, with their text set.

use super::captions::{Caption, Role};
use super::chart::{Chart, Kind};
use super::text::{self, LINE_HEIGHT};
use super::typeset::{Block, Line, Measure, Paragraph, Tone, Typesetter};
use super::view::{Sight, View};
use crate::layout::{Edge, Form, Graph, Node, Size};
use crate::lean::Lean;
use crate::model::{Model, ROOT, StateId};
use crate::ordered::{Map, Set};
use crate::spelling;
use crate::syntax::Placement;

/// Between the border of a box and its text.
pub const INSET: Size = Size { width: 12, height: 7 };
const NAME_COLUMNS: i32 = 40;

/// Shape 0 is the page.
pub struct Figure {
    pub shapes: Vec<Shape>,
    pub lines: Vec<Connector>,
    /// What the numbers in labels stand for, from 1 on.
    pub notes: Vec<String>,
}

pub struct Shape {
    pub look: Look,
    /// The chart's node that it stands for. For a start, that is the state around it.
    pub node: usize,
    pub parent: usize,
    pub name: Paragraph,
    pub body: Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Leaf,
    Parent,
    /// A parent whose inside has its own sheet.
    Closed,
    /// Stands for a node that is on another sheet.
    Reference,
    Start,
    Join,
    Fork,
    Choice,
    History,
    /// `*`, a tag, `pop`, `stay`, or a join that several arrows leave.
    Word,
}

pub struct Connector {
    pub from: usize,
    pub to: usize,
    pub uses_stack: bool,
    pub label: Block,
    pub rows: Set<usize>,
}

struct Builder<'a> {
    chart: &'a Chart<'a>,
    view: &'a View,
    typesetter: Typesetter,
    shapes: Vec<Shape>,
    /// By node of the chart.
    known: Map<usize, usize>,
}

/// The arrows between two shapes.
#[derive(Default)]
struct Bundle<'a> {
    captions: Vec<Caption>,
    /// Of the arrows that have an end inside a closed parent, whose sheet says the rest.
    triggers: Set<&'a str>,
    rows: Set<usize>,
}

impl Figure {
    pub fn of(chart: &Chart, view: &View, measure: Measure) -> Self {
        let (tree, typesetter) = (&chart.model.tree, Typesetter { measure, notes: Map::new() });
        let mut builder = Builder { chart, view, typesetter, shapes: Vec::new(), known: Map::new() };
        builder.add(Look::Parent, ROOT.0, 0, "", &[]);
        builder.known.insert(ROOT.0, 0);
        let (states, mut lines) = (view.states(chart), Vec::new());
        let shapes: Vec<usize> = states.iter().map(|state| builder.shape(state.0)).gather();
        for (&state, to) in states.iter().zip(shapes) {
            if state != view.top && tree.is_initial(state) && !tree.is_region(state) {
                let from = builder.add(Look::Start, tree.parent(state).0, builder.shapes[to].parent, "", &[]);
                lines.push(Connector { from, to, uses_stack: false, label: Block::default(), rows: Set::new() });
            }
        }
        for node in (tree.states.len()..chart.nodes.len()).filter(|&node| !chart.nodes[node].captions.is_empty()) {
            if view.sight(chart, node) == Sight::Shown
                && (builder.is_first_part() || chart.nodes[node].home != view.top)
            {
                builder.shape(node);
            }
        }
        lines.append(&mut builder.connectors());
        let notes: Map<usize, String> =
            builder.typesetter.notes.into_iter().map(|(text, number)| (number, text)).gather();
        Self { shapes: builder.shapes, lines, notes: notes.into_values().gather() }
    }

    pub fn graph(&self, model: &Model) -> Graph {
        let nodes = self.shapes.iter().map(|shape| {
            let form = match shape.look {
                Look::Parent if model.tree[StateId(shape.node)].is_parallel => Form::Tiled,
                Look::Start => Form::LeadIn,
                Look::Join | Look::Fork | Look::Choice | Look::History => Form::Point,
                Look::Leaf | Look::Parent | Look::Closed | Look::Reference | Look::Word => Form::Box,
            };
            Node { parent: shape.parent, size: shape.size(), form }
        });
        let edges = self.lines.iter().map(|line| {
            let Size { width, height } = line.label.size();
            let label = (height > 0).then_some(Size { width: (width + 11) & !1, height: height + 5 });
            Edge { from: line.from, to: line.to, label }
        });
        Graph { nodes: nodes.gather(), edges: edges.gather() }
    }
}

impl Shape {
    /// For a parent, that of its title.
    fn size(&self) -> Size {
        let (name, body) = (self.name.lines.iter().map(Line::width).max().unwrap_or(0), self.body.size());
        let width = (name.max(body.width) + 1) & !1;
        let height = self.name.height() + if body.height > 0 { body.height + INSET.height } else { 0 };
        let (width, height) = match self.look {
            Look::Parent if self.node == ROOT.0 => (0, 0),
            Look::Parent => (width + INSET.width, height + INSET.height),
            Look::Leaf | Look::Closed => (width + INSET.width * 2 + 4, height + INSET.height * 2 + 3),
            Look::Reference | Look::Word => (width + INSET.width * 2, height + (LINE_HEIGHT + 3) / 2),
            Look::Start => (10, 10),
            Look::Join => (8, 8),
            Look::Fork => (12, 12),
            Look::Choice => (20, 20),
            Look::History => (26, 26),
        };
        Size { width, height }
    }
}

impl<'a> Builder<'a> {
    /// Whether what belongs to `top` itself goes here, where its children take several sheets.
    fn is_first_part(&self) -> bool {
        self.chart.model.tree[self.view.top].children.first() == self.view.children.first()
    }

    fn add(&mut self, look: Look, node: usize, parent: usize, name: &str, captions: &[Caption]) -> usize {
        let tone = match (look, self.chart.nodes.get(node).map(|it| &it.kind)) {
            (Look::History, _) => Tone::Strong,
            (_, Some(Kind::State(_))) => Tone::Name,
            _ => Tone::Plain,
        };
        let (name, body) = (Paragraph::of(tone, name, NAME_COLUMNS), self.typesetter.block(captions, true));
        self.shapes.push(Shape { look, node, parent, name, body });
        self.shapes.len() - 1
    }

    /// Made on first use.
    fn shape(&mut self, node: usize) -> usize {
        let (chart, top) = (self.chart, self.view.top);
        if let Some(&shape) = self.known.get(&node) {
            return shape;
        }
        let it = &chart.nodes[node];
        let shape = match self.view.sight(chart, node) {
            Sight::Hidden(child) => self.shape(child.0),
            Sight::Elsewhere => {
                let has_room = chart.model.tree.contains(top, it.home) && !chart.model.tree[top].is_parallel;
                let parent = if has_room { self.shape(top.0) } else { 0 };
                self.add(Look::Reference, node, parent, &chart.reference_to(node), &[])
            }
            Sight::Shown => {
                let (look, parent) = (self.look(node), if node == top.0 { 0 } else { self.shape(it.home.0) });
                let mut captions = declarations(chart.model, &it.kind, look);
                captions.extend(it.captions.iter().filter(|_| look != Look::Closed).cloned());
                let name = if look == Look::Word { &chart.reference_to(node) } else { &it.name };
                let shape = self.add(look, node, parent, name, &captions);
                let last_line = self.shapes[shape].name.lines.last_mut();
                last_line.into_iter().for_each(|line| line.0.extend(badge(chart.model, &it.kind)));
                shape
            }
        };
        self.known.insert(node, shape);
        shape
    }

    fn look(&self, node: usize) -> Look {
        let is_from_here = |&&arrow: &&usize| self.chart.arrows[arrow].from == node;
        match self.chart.nodes[node].kind {
            Kind::State(state) if self.chart.model.tree[state].is_leaf() => Look::Leaf,
            Kind::State(state) if self.view.is_closed && state != self.view.top => Look::Closed,
            Kind::State(_) => Look::Parent,
            // Lines that meet at a dot and then part again are hard to follow.
            Kind::Join(_) if self.view.arrows.iter().filter(is_from_here).count() != 1 => Look::Word,
            Kind::Join(_) => Look::Join,
            Kind::Fork(_) => Look::Fork,
            Kind::Choice(_) => Look::Choice,
            Kind::History(..) => Look::History,
            Kind::Any | Kind::Tag(_) | Kind::Pop(_) | Kind::Stay(_) => Look::Word,
        }
    }

    fn connectors(&mut self) -> Vec<Connector> {
        let (chart, mut bundles) = (self.chart, Map::<_, Bundle>::new());
        for arrow in self.view.arrows.iter().map(|&index| &chart.arrows[index]) {
            let ends = [arrow.from, arrow.to];
            let bundle = bundles.get_or_default((ends.map(|node| self.shape(node)), arrow.uses_stack));
            bundle.rows.extend(arrow.rows.iter().copied());
            if ends.iter().all(|&node| !matches!(self.view.sight(chart, node), Sight::Hidden(_))) {
                bundle.captions.extend(arrow.captions.iter().cloned());
                continue;
            }
            bundle.triggers.extend(arrow.captions.iter().map(|caption| caption.clauses[0].text.as_str()));
        }
        let connectors =
            bundles.into_iter().map(|(([from, to], uses_stack), Bundle { mut captions, triggers, rows })| {
                captions.extend(
                    (!triggers.is_empty()).then(|| {
                        Caption::new(None, Role::Trigger, &triggers.into_iter().gather::<Vec<_>>().join(", "))
                    }),
                );
                Connector { from, to, uses_stack, label: self.typesetter.block(&captions, false), rows }
            });
        connectors.gather()
    }
}

/// What the box of a node says before its rows.
fn declarations(model: &Model, kind: &Kind, look: Look) -> Vec<Caption> {
    let tree = &model.tree;
    let texts: Vec<String> = match *kind {
        Kind::State(state) if look == Look::Closed => {
            vec![format!("{} states inside", tree.subtree(state).count() - 1)]
        }
        Kind::State(state) => {
            let uses = model.included.iter().filter(|it| model.parent_of(it) == state);
            let uses = uses.map(|it| format!("use {}{}", it.written.name, it.written.arguments_text()));
            tree[state].data.iter().map(|datum| datum.text()).chain(uses).gather()
        }
        Kind::Tag(tag) => vec![members(model, tag)],
        _ => Vec::new(),
    };
    texts.iter().map(|text| Caption::new(None, Role::Declaration, text)).gather()
}

pub fn members(model: &Model, tag: usize) -> String {
    model.tags[tag].members.iter().map(|&member| model.tree[member].name.as_str()).gather::<Vec<_>>().join(" | ")
}

/// Names the part that has put a state among those of its host.
fn badge(model: &Model, kind: &Kind) -> Option<(Tone, String)> {
    let &Kind::State(state) = kind else { return None };
    let included = model.use_that_brings(state).filter(|it| model.parent_of(it) == model.tree.parent(state))?;
    let name = spelling::text(&included.written.name);
    (!matches!(included.written.placement, Placement::As(_)) && text::fits(&name, NAME_COLUMNS))
        .then(|| (Tone::Faint, format!("«{name}»")))
}
