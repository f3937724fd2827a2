//! Rows and names as Markdown, with links.

use proc_macro2::Ident;

use crate::emit::common::names::Names;
use crate::escape::escaped;
use crate::lean::Lean;
use crate::model::{EventId, Model, Row, StateId, Trigger, Use};
use crate::spelling;
use crate::syntax::Wording;

/// A longer list of rows is cut short, so that docs grow in line with the table.
pub const LISTED: usize = 24;

#[derive(Clone, Copy)]
pub struct Links<'a> {
    pub model: &'a Model,
    pub names: &'a Names,
    /// The path from the documented item's module to that of the machine.
    pub prefix: &'static str,
}

pub fn code(markdown: &str) -> String {
    if markdown.is_empty() { String::new() } else { format!("<code>{markdown}</code>") }
}

impl Links<'_> {
    fn path(self, ty: &Ident, variant: &str) -> String {
        format!("{}{ty}::{variant}", self.prefix)
    }

    pub fn state_path(self, state: StateId) -> String {
        let state = &self.model.tree[state];
        self.path(if state.is_leaf() { &self.names.state } else { &self.names.group }, &state.name)
    }

    pub fn machine(self) -> String {
        format!("[`{0}`]({1}{0})", spelling::text(&self.names.machine), self.prefix)
    }

    pub fn state(self, state: StateId) -> String {
        format!("[`{}`]({})", self.model.tree[state].name, self.state_path(state))
    }

    pub fn states(self, states: &[StateId]) -> String {
        let more = (states.len() > LISTED).then(|| format!("and {} more", states.len() - LISTED));
        states.iter().take(LISTED).map(|&state| self.state(state)).chain(more).gather::<Vec<_>>().join(", ")
    }

    pub fn tag(self, name: &str) -> String {
        format!("[`{name}`]({})", self.path(&self.names.group, name))
    }

    pub fn event(self, event: EventId) -> String {
        let name = &self.model.event(event).name;
        format!("[`{name}`]({})", self.path(&self.names.event, name))
    }

    /// A name in a row, which is already set as code.
    fn link(self, ty: &Ident, name: &str) -> String {
        format!("[{}]({})", escaped(name), self.path(ty, name))
    }

    /// States and tags, as `A | B`.
    fn alternatives(self, names: &[Ident]) -> String {
        let links = names.iter().map(spelling::text).map(|name| match self.model.state_names.get(&name) {
            Some(Some(state)) if self.model.tree[*state].is_leaf() => self.link(&self.names.state, &name),
            Some(_) => self.link(&self.names.group, &name),
            None => escaped(&name),
        });
        links.gather::<Vec<_>>().join(&escaped(" | "))
    }

    pub fn source(self, row: &Row) -> String {
        let named = &row.written.named;
        let sources = if row.is_wildcard { escaped("*") } else { self.alternatives(&named.names) };
        if named.except.is_empty() { sources } else { format!("{sources} except {}", self.alternatives(&named.except)) }
    }

    pub fn trigger(self, row: &Row) -> String {
        match &row.trigger {
            Trigger::Events(events) if row.written.any_event.is_none() => self.events(events),
            _ => escaped(&row.written.trigger),
        }
    }

    /// Nothing, if the row leaves its `=>` out.
    pub fn target_of(self, row: &Row) -> String {
        if row.written.target.is_empty() { String::new() } else { self.target(&row.target) }
    }

    pub fn row(self, row: &Row) -> String {
        let tail = self.tail(row.guard.as_ref(), row.attempt.as_ref(), &self.target_of(row), &row.effect);
        code(&format!("{} + {}{tail}", self.source(row), self.trigger(row)))
    }
}

impl Wording<Use<StateId>, Use<EventId>> for Links<'_> {
    fn state(&self, state: &Use<StateId>) -> String {
        self.alternatives(std::slice::from_ref(&state.ident))
    }

    fn event(&self, event: &Use<EventId>) -> String {
        self.link(&self.names.event, &self.model.event(event.id).name)
    }

    fn other(&self, text: &str) -> String {
        escaped(text)
    }
}
