//! The marks and arrows that stand for a table's rows. The picture and the exports in `fsm-core` all draw these.

use super::captions::{Caption, Role};
use crate::lean::Lean;
use crate::model::{Destination, Effect, Jump, Model, PLAIN, ROOT, Row, StateId, Target};
use crate::ordered::{Map, Set};
use crate::syntax::Recall;

/// The first nodes are the states, by their numbers. The others are *marks*.
pub struct Chart<'a> {
    pub model: &'a Model,
    pub nodes: Vec<Node>,
    /// In table order.
    pub arrows: Vec<Arrow>,
    marks: Map<Kind, usize>,
    known_arrows: Map<(usize, usize, bool), usize>,
}

pub struct Node {
    pub kind: Kind,
    /// The state that it lies in.
    pub home: StateId,
    pub name: String,
    /// Its hooks, and the rows that do not leave it.
    pub captions: Vec<Caption>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    State(StateId),
    Any,
    Tag(usize),
    /// Where the lines from these nodes meet. Rows with the same source share it.
    Join(Vec<usize>),
    /// Where an arrow parts for these nodes, in different regions.
    Fork(Vec<usize>),
    /// The `match` of a row.
    Choice(usize),
    History(StateId, Recall),
    /// Where arrows from this node end if they lead to no particular state.
    Pop(usize),
    Stay(usize),
}

/// Rows between the same two nodes share an arrow, with a caption for each.
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub uses_stack: bool,
    /// Empty on the way into a join, and out of a fork.
    pub captions: Vec<Caption>,
    pub rows: Set<usize>,
}

/// Whether a row or an arm has no guard, while an earlier one that begins with the same `head` has.
fn is_fallback(guarded: &mut Set<String>, head: &str, has_guard: bool) -> bool {
    guarded.extend(has_guard.then(|| head.to_owned()));
    !has_guard && guarded.contains(head)
}

impl<'a> Chart<'a> {
    pub fn of(model: &'a Model) -> Self {
        let tree = &model.tree;
        let nodes = tree.subtree(ROOT).map(|state| Node {
            kind: Kind::State(state),
            home: tree.parent(state),
            name: tree[state].name.clone(),
            captions: Vec::new(),
        });
        let mut chart =
            Self { model, nodes: nodes.gather(), arrows: Vec::new(), marks: Map::new(), known_arrows: Map::new() };
        let mut guarded = Set::new();
        for row in &model.rows {
            let is_fallback = !row.is_hook() && is_fallback(&mut guarded, &row.head(), row.guard.is_some());
            chart.add_row(row, Caption::of_conditions(row, is_fallback));
        }
        chart
    }

    /// Made on first use inside `home`, or outside it if that holds only regions.
    fn mark(&mut self, kind: Kind, home: StateId, name: &str) -> usize {
        let tree = &self.model.tree;
        *self.marks.get_or_insert_with(kind.clone(), || {
            let home = tree.lineage(home).find(|&it| !tree[it].is_parallel && !tree[it].is_leaf()).unwrap_or(ROOT);
            self.nodes.push(Node { kind, home, name: name.to_owned(), captions: Vec::new() });
            self.nodes.len() - 1
        })
    }

    fn around(&self, nodes: &[usize]) -> StateId {
        let homes = nodes.iter().map(|&node| self.nodes[node].home);
        homes.reduce(|a, b| self.model.tree.common_ancestor(a, b)).unwrap_or(ROOT)
    }

    fn connect(&mut self, row: &Row, from: usize, to: usize, uses_stack: bool, caption: Option<Caption>) {
        let uses_stack = uses_stack && from != to;
        let index = *self.known_arrows.get_or_insert_with((from, to, uses_stack), || {
            self.arrows.push(Arrow { from, to, uses_stack, captions: Vec::new(), rows: Set::new() });
            self.arrows.len() - 1
        });
        self.arrows[index].rows.insert(row.index);
        self.arrows[index].captions.extend(caption);
    }

    fn add_row(&mut self, row: &Row, caption: Caption) {
        let sources = self.sources(row);
        match &row.target {
            Target::Plain(jump @ (Jump::Stay | Jump::Reject(_) | Jump::Defer(_))) => {
                let is_plain = matches!(jump, Jump::Stay) && !(row.effect.is_empty() && row.attempt.is_none());
                let caption = caption.with(Role::Target, (!is_plain).then_some(&PLAIN.jump(jump)));
                let caption = caption.with_effect(&row.effect);
                sources.into_iter().for_each(|source| self.nodes[source].captions.push(caption.clone()));
            }
            Target::Plain(jump) => {
                let from = self.joined(row, sources);
                self.add_jump(row, from, jump, caption, &row.effect);
            }
            Target::Match { scrutinee, arms } => {
                let from = self.joined(row, sources);
                let choice = self.mark(Kind::Choice(row.index), self.nodes[from].home, "");
                let caption = caption.with_code(Role::Match, Some(scrutinee)).with_effect(&row.effect);
                self.connect(row, from, choice, false, Some(caption));
                let mut guarded = Set::new();
                for arm in arms {
                    let caption = Caption::new(Some(row.index), Role::Trigger, &arm.pattern.text);
                    let caption = caption.with_guard(
                        arm.guard.as_ref(),
                        is_fallback(&mut guarded, &arm.pattern.text, arm.guard.is_some()),
                    );
                    self.add_jump(row, choice, &arm.jump, caption, &arm.effect);
                }
            }
        }
    }

    /// `*` and a tag are each one node, however many states they stand for.
    fn sources(&mut self, row: &Row) -> Vec<usize> {
        if row.is_wildcard {
            return vec![self.mark(Kind::Any, ROOT, "* any state")];
        }
        let mut nodes: Set<usize> = row.sources.iter().filter(|it| it.tag.is_none()).map(|it| it.state.0).gather();
        for index in row.sources.iter().filter_map(|source| source.tag).gather::<Set<_>>() {
            let tag = &self.model.tags[index];
            let home = self.around(&tag.members.iter().map(|member| member.0).gather::<Vec<_>>());
            nodes.insert(self.mark(Kind::Tag(index), home, &format!("tag {}", tag.name)));
        }
        nodes.into_iter().gather()
    }

    fn joined(&mut self, row: &Row, sources: Vec<usize>) -> usize {
        if let [only] = sources[..] {
            return only;
        }
        let join = self.mark(Kind::Join(sources.clone()), self.around(&sources), "");
        sources.into_iter().for_each(|source| self.connect(row, source, join, false, None));
        join
    }

    fn add_jump(&mut self, row: &Row, from: usize, jump: &Jump, caption: Caption, effect: &Effect) {
        let (tree, beside) = (&self.model.tree, self.nodes[from].home);
        let (to, says_more) = match jump {
            Jump::Stay => (self.mark(Kind::Stay(from), beside, "stay"), false),
            Jump::Reject(_) | Jump::Defer(_) => (self.mark(Kind::Stay(from), beside, "stay"), true),
            Jump::Pop => (self.mark(Kind::Pop(from), beside, "pop"), false),
            Jump::Go(destination) | Jump::Push(destination) => {
                let is_unseen = |it: &&Destination| {
                    !it.arguments.is_empty() || it.recall.is_some() && tree[it.state.id].is_parallel
                };
                (self.forked(row, destination), jump.uses_stack() || destination.all().iter().any(is_unseen))
            }
        };
        let caption = caption.with(Role::Target, says_more.then_some(&PLAIN.jump(jump))).with_effect(effect);
        self.connect(row, from, to, jump.uses_stack(), Some(caption));
    }

    fn forked(&mut self, row: &Row, destination: &Destination) -> usize {
        let ends = destination.all().into_iter().filter(|named| named.inner.is_empty()).map(|named| {
            let state = named.state.id;
            match named.recall.filter(|_| !self.model.tree[state].is_parallel) {
                Some(Recall::Deep) => self.mark(Kind::History(state, Recall::Deep), state, "H*"),
                Some(Recall::Shallow) => self.mark(Kind::History(state, Recall::Shallow), state, "H"),
                None => state.0,
            }
        });
        let ends: Vec<usize> = ends.gather();
        if let [only] = ends[..] {
            return only;
        }
        let fork = self.mark(Kind::Fork(ends.clone()), self.around(&ends), "");
        ends.into_iter().for_each(|end| self.connect(row, fork, end, false, None));
        fork
    }

    /// The state that a node is, or else the one that it lies in.
    pub fn place_of(&self, node: usize) -> StateId {
        if let Kind::State(state) = self.nodes[node].kind { state } else { self.nodes[node].home }
    }

    pub fn encloses(&self, outer: usize, inner: usize) -> bool {
        matches!(self.nodes[outer].kind, Kind::State(state) if self.model.tree.contains(state, self.nodes[inner].home))
    }

    /// What to call a node away from its place.
    pub fn reference_to(&self, node: usize) -> String {
        let each = |nodes: &[usize]| nodes.iter().map(|&node| self.reference_to(node)).gather::<Vec<_>>();
        match &self.nodes[node].kind {
            Kind::Join(sources) => each(sources).join(" | "),
            Kind::Fork(ends) => each(ends).join(", "),
            &Kind::Choice(row) => format!("match of {}", self.model.rows[row].head()),
            Kind::History(state, recall) => format!("{} {}", recall.name(), self.model.tree[*state].name),
            Kind::State(_) | Kind::Any | Kind::Tag(_) | Kind::Pop(_) | Kind::Stay(_) => self.nodes[node].name.clone(),
        }
    }
}
