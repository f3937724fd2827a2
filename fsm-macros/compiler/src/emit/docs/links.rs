//! Rows and names as Markdown, with links.
//!
//! A macro cannot know which of its items get a page: a crate may export the machine alone, or only its enum of
//! states. So a name links to a section of the machine's page, and from another page only in a way that can fail
//! unseen.

use proc_macro2::Ident;

use super::comments;
use crate::diagram::anchor;
use crate::emit::common::names::Names;
use crate::escape::escaped;
use crate::lean::Lean;
use crate::model::{EventId, Model, Row, StateId, Trigger, Use};
use crate::spelling;
use crate::syntax::{Attributes, Rule, Wording};

/// A longer list is cut short, so that docs grow in line with the table.
pub const LISTED: usize = 48;

#[derive(Clone, Copy)]
pub struct Links<'a> {
    pub model: &'a Model,
    pub names: &'a Names,
    /// The path from the documented item's module to that of the machine.
    pub prefix: &'static str,
    pub sections: Sections,
}

/// Where the sections of the states and tags are, seen from the page that is being written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sections {
    Here,
    OnTheMachinesPage,
    /// Only rustdoc gets them.
    Missing,
}

pub fn code(markdown: &str) -> String {
    if markdown.is_empty() { String::new() } else { format!("<code>{markdown}</code>") }
}

/// Where `path` has no page, rustdoc keeps `[text](path)` as a dead link, but `[text][path]` as text. The size of 0
/// hides those brackets, and `inline-flex` keeps the link's own box from having that size.
pub fn link_if_documented(text: &str, path: &str) -> String {
    format!(
        r#"<span style="display:inline-flex;align-items:baseline;font-size:0">[<span style="font-size:1rem">{text}</span>][{path}]</span>"#
    )
}

impl Links<'_> {
    /// The name of a state or a tag, which is already set as code.
    fn section(self, name: &str) -> String {
        let (text, anchor) = (escaped(name), anchor(name));
        match self.sections {
            Sections::Here => format!(r##"<a href="#{anchor}">{text}</a>"##),
            Sections::OnTheMachinesPage => link_if_documented(&text, &format!("{}#{anchor}", self.machine_path())),
            Sections::Missing => text,
        }
    }

    fn machine_path(self) -> String {
        format!("{}{}", self.prefix, spelling::text(&self.names.machine))
    }

    pub fn machine(self) -> String {
        match (self.sections, code(&escaped(&spelling::text(&self.names.machine)))) {
            (Sections::OnTheMachinesPage, name) => link_if_documented(&name, &self.machine_path()),
            (_, name) => name,
        }
    }

    pub fn state(self, state: StateId) -> String {
        code(&self.section(&self.model.tree[state].name))
    }

    pub fn states(self, states: &[StateId]) -> String {
        let more = (states.len() > LISTED).then(|| format!("and {} more", states.len() - LISTED));
        states.iter().take(LISTED).map(|&state| self.state(state)).chain(more).gather::<Vec<_>>().join(", ")
    }

    /// A doc comment that belongs to the type `owner`.
    pub fn comment(self, attributes: &Attributes, owner: &Ident) -> String {
        comments::copied(attributes, &spelling::text(owner), self.prefix)
    }

    pub fn comment_of_state(self, state: StateId) -> String {
        let state = &self.model.tree[state];
        self.comment(&state.attributes, if state.is_leaf() { &self.names.state } else { &self.names.group })
    }

    pub fn comment_of_row(self, row: &Row) -> String {
        self.comment(&row.attributes, &self.names.machine)
    }

    /// States and tags, as `A | B`.
    fn alternatives(self, names: &[Ident]) -> String {
        let link = |name: String| {
            if self.model.state_names.contains_key(&name) { self.section(&name) } else { escaped(&name) }
        };
        names.iter().map(spelling::text).map(link).gather::<Vec<_>>().join(&escaped(" | "))
    }

    pub fn source(self, row: &Row) -> String {
        let named = &row.written.named;
        let sources = if row.is_wildcard { escaped("*") } else { self.alternatives(&named.names) };
        if named.except.is_empty() { sources } else { format!("{sources} except {}", self.alternatives(&named.except)) }
    }

    pub fn rule(self, rule: &Rule) -> String {
        code(&rule.worded(&|name| self.alternatives(std::slice::from_ref(name)), &|text| escaped(text)))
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
        let name = &self.model.event(event.id).name;
        match self.sections {
            Sections::OnTheMachinesPage => {
                link_if_documented(&escaped(name), &format!("{}{}::{name}", self.prefix, self.names.event))
            }
            Sections::Here | Sections::Missing => escaped(name),
        }
    }

    fn other(&self, text: &str) -> String {
        escaped(text)
    }
}
