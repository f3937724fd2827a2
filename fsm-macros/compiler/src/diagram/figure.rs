//! The shapes and arrows that stand for a table.

use super::arrows::{Arrow, End, arrows};
use super::text::{self, LINE_HEIGHT};
use crate::layout::{Edge, Form, Graph, Node, Size};
use crate::lean::Lean;
use crate::model::{Model, ROOT, StateId};
use crate::ordered::{Map, Set};
use crate::syntax::Recall;

const LABEL_COLUMNS: i32 = 17;
/// For one part of a label, such as its guard, and for all of it.
const PART_LINES: usize = 3;
const LABEL_LINES: usize = 8;

/// The first shapes are the states, by their numbers.
pub struct Figure {
    pub shapes: Vec<Shape>,
    pub arrows: Vec<Line>,
    known_shapes: Map<Kind, usize>,
    known_arrows: Map<(usize, usize, bool), usize>,
}

pub struct Shape {
    pub kind: Kind,
    pub parent: usize,
    pub text: String,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    State(StateId),
    Initial(StateId),
    History(StateId, Recall),
    Any,
    Tag(usize),
    /// The `match` of a row.
    Choice(usize),
    /// Where an arrow from this shape ends if it leads to no particular state.
    Pop(usize),
    Stay(usize),
}

/// Arrows between the same two shapes share a line.
pub struct Line {
    pub from: usize,
    pub to: usize,
    pub uses_stack: bool,
    pub label: Vec<String>,
    pub rows: Set<usize>,
}

impl Figure {
    pub fn of(model: &Model) -> Self {
        let tree = &model.tree;
        let mut figure =
            Self { shapes: Vec::new(), arrows: Vec::new(), known_shapes: Map::new(), known_arrows: Map::new() };
        for state in tree.subtree(ROOT) {
            let (name, form) = (
                if state == ROOT { "" } else { &tree[state].name },
                if tree[state].is_parallel { Form::Row } else { Form::Box },
            );
            figure.shapes.push(Shape {
                kind: Kind::State(state),
                parent: tree.parent(state).0,
                text: name.to_owned(),
                form,
            });
        }
        for parent in tree.subtree(ROOT).filter(|&state| !tree[state].is_leaf() && !tree[state].is_parallel) {
            let dot = figure.shape(model, Kind::Initial(parent), parent, "");
            figure.line(dot, tree[parent].children[0].0, false);
        }
        arrows(model).into_iter().for_each(|arrow| figure.add(model, arrow));
        for arrow in figure.arrows.iter_mut().filter(|arrow| arrow.label.len() > LABEL_LINES) {
            arrow.label.truncate(LABEL_LINES - 1);
            arrow.label.push("…".to_owned());
        }
        figure
    }

    /// A shape that is no state, made on first use inside `parent`, or outside it if that holds only regions.
    fn shape(&mut self, model: &Model, kind: Kind, parent: StateId, text: &str) -> usize {
        *self.known_shapes.get_or_insert_with(kind, || {
            let has_room = |&state: &StateId| !model.tree[state].is_parallel && !model.tree[state].is_leaf();
            let form = match kind {
                Kind::Initial(_) => Form::LeadIn,
                Kind::History(..) | Kind::Choice(_) => Form::Point,
                _ => Form::Box,
            };
            let parent = model.tree.lineage(parent).find(has_room).unwrap_or(ROOT).0;
            self.shapes.push(Shape { kind, parent, text: text.to_owned(), form });
            self.shapes.len() - 1
        })
    }

    fn line(&mut self, from: usize, to: usize, uses_stack: bool) -> &mut Line {
        let uses_stack = uses_stack && from != to;
        let index = *self.known_arrows.get_or_insert_with((from, to, uses_stack), || {
            self.arrows.push(Line { from, to, uses_stack, label: Vec::new(), rows: Set::new() });
            self.arrows.len() - 1
        });
        &mut self.arrows[index]
    }

    /// The shape for one end of an arrow. One that belongs to a row goes beside the shape `near`.
    fn end(&mut self, model: &Model, end: End, near: usize) -> usize {
        let (tree, beside) = (&model.tree, StateId(self.shapes[near].parent));
        match end {
            End::State(state) => state.0,
            End::Any => self.shape(model, Kind::Any, ROOT, "* any state"),
            End::Tag(index) => {
                let tag = &model.tags[index];
                let home =
                    tag.members.iter().map(|&member| tree.parent(member)).reduce(|a, b| tree.common_ancestor(a, b));
                self.shape(model, Kind::Tag(index), home.unwrap_or(ROOT), &format!("tag {}", tag.name))
            }
            End::Choice(row) => self.shape(model, Kind::Choice(row), beside, ""),
            End::Pop(_) => self.shape(model, Kind::Pop(near), beside, "pop"),
            End::Stay(_) => self.shape(model, Kind::Stay(near), beside, "stay"),
        }
    }

    fn add(&mut self, model: &Model, mut arrow: Arrow) {
        let from = self.end(model, arrow.from, ROOT.0);
        let to = match (arrow.to, arrow.recall) {
            (End::State(state), Some(recall)) if !model.tree[state].is_parallel => {
                self.shape(model, Kind::History(state, recall), state, if recall == Recall::Deep { "H*" } else { "H" })
            }
            (to, recall) => {
                arrow.label.extend((recall == Some(Recall::Deep)).then(|| "(deep history)".to_owned()));
                self.end(model, to, from)
            }
        };
        self.line(from, to, arrow.uses_stack).add(arrow.row, &arrow.label);
    }

    pub fn graph(&self) -> Graph {
        let parents: Set<usize> = self.shapes.iter().map(|shape| shape.parent).gather();
        let nodes = self.shapes.iter().enumerate().map(|(index, shape)| {
            let (width, height) = match shape.kind {
                Kind::State(ROOT) => (0, 0),
                Kind::State(_) if parents.contains(&index) => (text::width(&shape.text), LINE_HEIGHT + 2),
                Kind::State(_) => (text::width(&shape.text) + 28, 30),
                Kind::Initial(_) => (10, 10),
                Kind::History(..) => (24, 24),
                Kind::Choice(_) => (20, 20),
                Kind::Any | Kind::Tag(_) | Kind::Pop(_) | Kind::Stay(_) => (text::width(&shape.text) + 20, 22),
            };
            Node { parent: shape.parent, size: Size { width, height }, form: shape.form }
        });
        let edges = self.arrows.iter().map(|arrow| {
            let width = arrow.label.iter().map(|line| text::width(line) + 4).max();
            let label = width.map(|width| Size { width, height: arrow.label.len() as i32 * LINE_HEIGHT + 2 });
            Edge { from: arrow.from, to: arrow.to, label }
        });
        Graph { nodes: nodes.gather(), edges: edges.gather() }
    }
}

impl Line {
    /// The parts of a label share a line as far as they fit.
    fn add(&mut self, row: usize, parts: &[String]) {
        self.rows.insert(row);
        let first = self.label.len();
        for part in parts {
            let joined = self.label[first..].last().map(|line| format!("{line} {part}"));
            match joined.filter(|joined| text::fits(joined, LABEL_COLUMNS)) {
                Some(joined) => self.label.last_mut().into_iter().for_each(|line| line.clone_from(&joined)),
                None => self.label.extend(text::wrapped(part, LABEL_COLUMNS, PART_LINES)),
            }
        }
    }
}
