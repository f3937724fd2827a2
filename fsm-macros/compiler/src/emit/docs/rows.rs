//! Rows and names as Markdown, with links.

use proc_macro2::Ident;

use super::LISTED;
use crate::emit::Names;
use crate::escape::escaped;
use crate::model::{EventId, Model, Row, StateId};
use crate::spelling;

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
        states.iter().take(LISTED).map(|&state| self.state(state)).chain(more).collect::<Vec<_>>().join(", ")
    }

    pub fn tag(self, name: &str) -> String {
        format!("[`{name}`]({})", self.path(&self.names.group, name))
    }

    pub fn event(self, event: EventId) -> String {
        let name = &self.model.event(event).name;
        format!("[`{name}`]({})", self.path(&self.names.event, name))
    }

    pub fn source(self, row: &Row) -> String {
        linked(&row.written.source, |word| match self.model.state_names.get(word)? {
            Some(state) => Some(self.state_path(*state)),
            None => Some(self.path(&self.names.group, word)),
        })
    }

    fn events(self, text: &str, events: &[EventId]) -> String {
        let is_event = |word: &str| events.iter().any(|&event| self.model.event(event).name == word);
        linked(text, |word| is_event(word).then(|| self.path(&self.names.event, word)))
    }

    pub fn trigger(self, row: &Row) -> String {
        self.events(&row.written.trigger, &Vec::from_iter(row.events()))
    }

    pub fn target(self, row: &Row) -> String {
        linked(&row.written.target, |word| Some(self.state_path((*self.model.state_names.get(word)?)?)))
    }

    /// The action and the `raise`s, without the `do`.
    pub fn effect(self, row: &Row) -> String {
        let action = row.effect.action.iter().map(|action| escaped(&action.text()));
        let raises =
            row.effect.raises.iter().map(|raise| format!("raise {}", self.events(&raise.text(), &[raise.event.id])));
        action.chain(raises).collect::<Vec<_>>().join(" ")
    }

    pub fn row(self, row: &Row) -> String {
        let parts = [
            ("", self.source(row)),
            (" + ", self.trigger(row)),
            (" if ", row.guard.as_ref().map(|guard| escaped(&guard.text())).unwrap_or_default()),
            (" =&gt; ", self.target(row)),
            (if row.effect.action.is_some() { " do " } else { " " }, self.effect(row)),
        ];
        code(
            &parts
                .into_iter()
                .filter(|(_, part)| !part.is_empty())
                .map(|(lead, part)| format!("{lead}{part}"))
                .collect::<String>(),
        )
    }
}

/// `text`, with a link on each word for which `path` has one. Words in a path or in round brackets are
/// the user's Rust, not names of the table.
fn linked(text: &str, path: impl Fn(&str) -> Option<String>) -> String {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let (mut markdown, mut depth, mut is_qualified) = (String::new(), 0, false);
    for piece in text.split_inclusive(|character| !is_in_word(character)) {
        let word = piece.trim_end_matches(|character| !is_in_word(character));
        let end = &piece[word.len()..];
        markdown += &match path(word).filter(|_| depth == 0 && !is_qualified && end != ":") {
            Some(path) => format!("[{}]({path})", escaped(word)),
            None => escaped(word),
        };
        markdown += &escaped(end);
        depth += i32::from(end == "(") - i32::from(end == ")");
        is_qualified = end == ":";
    }
    markdown
}
