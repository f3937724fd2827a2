//! The shapes and arrows that stand for a table.

use super::text::{self, LINE_HEIGHT};
use crate::layout::{Edge, Form, Graph, Node, Size};
use crate::model::{Jump, ROOT, Row, StateId, Target};
use crate::ordered::{Map, Set};
use crate::plan::Plan;
use crate::syntax::Recall;

const LABEL_COLUMNS: i32 = 17;
/// For one part of a label, such as its guard, and for all of it.
const PART_LINES: usize = 3;
const LABEL_LINES: usize = 8;

/// The first shapes are the states, by their numbers.
pub struct Figure {
    pub shapes: Vec<Shape>,
    pub arrows: Vec<Arrow>,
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

/// Rows between the same two shapes share an arrow.
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub uses_stack: bool,
    pub lines: Vec<String>,
    pub rows: Set<usize>,
}

impl Figure {
    pub fn of(plan: &Plan) -> Self {
        let tree = plan.tree;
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
            let dot = figure.shape(plan, Kind::Initial(parent), parent, "");
            figure.arrow(dot, tree[parent].children[0].0, false);
        }
        plan.model
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| !row.is_hook())
            .for_each(|(index, row)| figure.add_row(plan, index, row));
        for arrow in figure.arrows.iter_mut().filter(|arrow| arrow.lines.len() > LABEL_LINES) {
            arrow.lines.truncate(LABEL_LINES - 1);
            arrow.lines.push("…".to_owned());
        }
        figure
    }

    /// A shape that is no state, made on first use inside `parent`, or outside it if that holds only regions.
    fn shape(&mut self, plan: &Plan, kind: Kind, parent: StateId, text: &str) -> usize {
        *self.known_shapes.get_or_insert_with(kind, || {
            let has_room = |&state: &StateId| !plan.tree[state].is_parallel && !plan.tree[state].is_leaf();
            let form = match kind {
                Kind::Initial(_) => Form::LeadIn,
                Kind::History(..) | Kind::Choice(_) => Form::Point,
                _ => Form::Box,
            };
            let parent = plan.tree.lineage(parent).find(has_room).unwrap_or(ROOT).0;
            self.shapes.push(Shape { kind, parent, text: text.to_owned(), form });
            self.shapes.len() - 1
        })
    }

    fn arrow(&mut self, from: usize, to: usize, uses_stack: bool) -> &mut Arrow {
        let uses_stack = uses_stack && from != to;
        let index = *self.known_arrows.get_or_insert_with((from, to, uses_stack), || {
            self.arrows.push(Arrow { from, to, uses_stack, lines: Vec::new(), rows: Set::new() });
            self.arrows.len() - 1
        });
        &mut self.arrows[index]
    }

    fn sources(&mut self, plan: &Plan, row: &Row) -> Set<usize> {
        if row.is_wildcard {
            return Set::from([self.shape(plan, Kind::Any, ROOT, "* any state")]);
        }
        let shapes = row.sources.iter().map(|source| {
            let Some(index) = source.tag else { return source.state.0 };
            if let Some(&known) = self.known_shapes.get(&Kind::Tag(index)) {
                return known;
            }
            let (tag, tree) = (&plan.model.tags[index], plan.tree);
            let home = tag.members.iter().map(|&member| tree.parent(member)).reduce(|a, b| tree.common_ancestor(a, b));
            self.shape(plan, Kind::Tag(index), home.unwrap_or(ROOT), &format!("tag {}", tag.name))
        });
        shapes.collect()
    }

    fn add_row(&mut self, plan: &Plan, index: usize, row: &Row) {
        let except = row.written.source.split_once(" except ").map(|(_, states)| format!("except {states}"));
        let guard = row.guard.as_ref().map(|guard| format!("if {}", guard.text()));
        let label: Vec<String> = [Some(row.written.trigger.clone()), except, guard].into_iter().flatten().collect();
        let sources = self.sources(plan, row);
        match &row.target {
            Target::Plain(jump) => {
                sources.into_iter().for_each(|source| self.add_jump(plan, index, source, source, jump, &label))
            }
            Target::Match { scrutinee, arms } => {
                let Some(&first) = sources.first() else { return };
                let choice = self.shape(plan, Kind::Choice(index), StateId(self.shapes[first].parent), "");
                let label = [label, vec![format!("match {}", scrutinee.text())]].concat();
                sources.iter().for_each(|&source| self.arrow(source, choice, false).add(index, &label));
                for arm in arms {
                    let guard = arm.guard.as_ref().map(|guard| format!("if {}", guard.text()));
                    let label: Vec<String> = [arm.pattern.text()].into_iter().chain(guard).collect();
                    let home = match arm.jump {
                        Jump::Stay => self.shape(plan, Kind::Stay(choice), StateId(self.shapes[choice].parent), "stay"),
                        _ => first,
                    };
                    self.add_jump(plan, index, choice, home, &arm.jump, &label);
                }
            }
        }
    }

    /// A `stay` leads to `home`.
    fn add_jump(&mut self, plan: &Plan, row: usize, from: usize, home: usize, jump: &Jump, label: &[String]) {
        let noted = |note: &str| [label, &[note.to_owned()]].concat();
        match jump {
            Jump::Stay if from == home => self.arrow(from, home, false).add(row, &noted("(stay)")),
            Jump::Stay => self.arrow(from, home, false).add(row, label),
            Jump::Pop => {
                let end = self.shape(plan, Kind::Pop(from), StateId(self.shapes[from].parent), "pop");
                self.arrow(from, end, true).add(row, label);
            }
            Jump::Go(destination) | Jump::Push(destination) => {
                let is_push = matches!(jump, Jump::Push(_));
                for named in destination.all().into_iter().filter(|named| named.inner.is_empty()) {
                    let (state, mut label) = (named.state.id, if is_push { noted("(push)") } else { label.to_vec() });
                    let to = match named.recall {
                        Some(recall) if !plan.tree[state].is_parallel => self.shape(
                            plan,
                            Kind::History(state, recall),
                            state,
                            if recall == Recall::Deep { "H*" } else { "H" },
                        ),
                        recall => {
                            label.extend((recall == Some(Recall::Deep)).then(|| "(deep history)".to_owned()));
                            state.0
                        }
                    };
                    self.arrow(from, to, is_push).add(row, &label);
                }
            }
        }
    }

    pub fn graph(&self) -> Graph {
        let parents: Set<usize> = self.shapes.iter().map(|shape| shape.parent).collect();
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
            let width = arrow.lines.iter().map(|line| text::width(line) + 4).max();
            let label = width.map(|width| Size { width, height: arrow.lines.len() as i32 * LINE_HEIGHT + 2 });
            Edge { from: arrow.from, to: arrow.to, label }
        });
        Graph { nodes: nodes.collect(), edges: edges.collect() }
    }
}

impl Arrow {
    /// The parts of a label share a line as far as they fit.
    fn add(&mut self, row: usize, parts: &[String]) {
        self.rows.insert(row);
        let first = self.lines.len();
        for part in parts {
            let joined = self.lines[first..].last().map(|line| format!("{line} {part}"));
            match joined.filter(|joined| text::fits(joined, LABEL_COLUMNS)) {
                Some(joined) => self.lines.last_mut().into_iter().for_each(|line| line.clone_from(&joined)),
                None => self.lines.extend(text::wrapped(part, LABEL_COLUMNS, PART_LINES)),
            }
        }
    }
}
