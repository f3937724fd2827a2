//! The docs of each state, tag, event and typed call.

use super::links::{Links, Sections, code};
use super::lists;
use super::machine::{self, Call};
use crate::analyse::Plan;
use crate::analyse::ways::{self, Ways};
use crate::emit::common::names::Names;
use crate::escape::escaped;
use crate::lean::Lean;
use crate::limits::Budget;
use crate::model::{EventId, StateId, Tag};
use crate::ordered::Set;

/// An ordinary build documents a table of up to this many rows too, for an editor to show.
const ROWS_FOR_EDITORS: usize = 256;

pub struct Docs<'a> {
    plan: &'a Plan<'a>,
    names: &'a Names,
    /// `None` where only summaries are written.
    reader: Option<Reader>,
    /// By state. Empty if they are too much work to find.
    ways: Vec<Ways>,
    /// By state.
    hooks: Vec<Vec<usize>>,
}

impl<'a> Docs<'a> {
    pub fn new(plan: &'a Plan<'a>, names: &'a Names, reader: Option<Reader>) -> Self {
        let reader =
            reader.filter(|&reader| reader == Reader::Rustdoc || plan.lowered.members.len() <= ROWS_FOR_EDITORS);
        let mut hooks = vec![Vec::new(); plan.tree.states.len()];
        for member in plan.live_members().filter(|member| reader.is_some() && member.row.is_hook()) {
            hooks[member.source.0].push(member.row.index);
        }
        let ways = reader.and_then(|_| ways::analyse(plan, &mut Budget::default()).ok()).unwrap_or_default();
        Self { plan, names, reader, ways, hooks }
    }

    /// For an item beside the machine.
    fn links(&self) -> Links<'_> {
        let sections =
            if self.reader == Some(Reader::Rustdoc) { Sections::OnTheMachinesPage } else { Sections::Missing };
        Links { model: self.plan.model, names: self.names, prefix: "", sections }
    }

    fn detailed(&self, write: impl FnOnce() -> String) -> String {
        self.reader.map(|_| write()).unwrap_or_default()
    }

    /// Whether a comment that is copied to a wrapper may have a link, and so needs the names around the table.
    pub fn copies_links(&self) -> bool {
        let states = self.plan.tree.states.iter().map(|state| &state.attributes);
        let mut comments = states.chain(self.plan.model.rows.iter().map(|row| &row.attributes));
        self.reader.is_some() && comments.any(|attributes| attributes.doc.contains('['))
    }

    fn rows_of(&self, state: StateId, links: Links) -> String {
        let ways = self.ways.get(state.0).map(|ways| lists::ways(links, ways)).unwrap_or_default();
        ways + &lists::rows(links, "Hooks", &mut self.hooks[state.0].iter().copied())
    }

    /// `calls_of` gives the methods of a leaf's wrapper.
    pub fn machine(&self, calls_of: &dyn Fn(StateId) -> Vec<Call>) -> String {
        let sections = if self.reader == Some(Reader::Rustdoc) { Sections::Here } else { Sections::Missing };
        let links = Links { sections, ..self.links() };
        let details = |state: StateId| {
            let has_wrapper = self.plan.tree[state].is_leaf() && !self.plan.model.machine.options.no_typed;
            let methods = has_wrapper.then(|| machine::typed_methods(links, state, &calls_of(state)));
            methods.unwrap_or_default() + &self.rows_of(state, links)
        };
        self.detailed(|| machine::page(links, &details))
    }

    pub fn state(&self, state: StateId) -> String {
        self.detailed(|| lists::facts(self.links(), state) + &self.rows_of(state, self.links()))
    }

    pub fn wrapper(&self, leaf: StateId) -> String {
        let links = Links { prefix: "super::", ..self.links() };
        let comment = links.comment_of_state(leaf);
        let summary = format!("A {} in which {} is active.", links.machine(), links.state(leaf));
        let details = self.detailed(|| lists::facts(links, leaf) + &self.rows_of(leaf, links));
        format!("{comment}{}{summary}{details}", if comment.is_empty() { "" } else { "\n\n" })
    }

    pub fn tag(&self, tag: &Tag) -> String {
        self.detailed(|| format!("\n\nIts members are {}.", self.links().states(&tag.members)))
    }

    pub fn event(&self, event: EventId) -> String {
        self.detailed(|| {
            let rows: Set<usize> = self.plan.schedule.on_event[event.0].iter().map(|member| member.row.index).gather();
            lists::rows(self.links(), "Rows", &mut rows.into_iter())
        })
    }

    pub fn typed_call(&self, leaf: StateId, id: EventId) -> String {
        let (event, links) = (self.plan.model.event(id), self.links());
        let Some(ways) = self.ways.get(leaf.0) else { return format!("Handles `{}`.", event.name) };
        let mut rows = ways.on_event.range((id, 0)..(id, usize::MAX)).map(|&(_, row)| row);
        let comment = links.comment(&event.declared.attributes, &self.names.event);
        let comment = if comment.is_empty() { comment } else { format!("\n\n{comment}") };
        format!("Handles {}.{comment}{}", code(&escaped(&event.name)), lists::rows(links, "Rows", &mut rows))
    }
}

/// Who the expansion is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Compiler,
    Rustdoc,
}
