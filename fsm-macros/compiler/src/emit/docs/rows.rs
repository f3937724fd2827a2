//! Rows and names as Markdown, with links.

use proc_macro2::Ident;

use crate::emit::common::names::Names;
use crate::escape::escaped;
use crate::model::{Destination, Effect, EventId, Jump, Model, Row, StateId, Target, Trigger};
use crate::spelling;
use crate::syntax::{Code, Pattern};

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
        states.iter().take(LISTED).map(|&state| self.state(state)).chain(more).collect::<Vec<_>>().join(", ")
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
        links.collect::<Vec<_>>().join(&escaped(" | "))
    }

    pub fn source(self, row: &Row) -> String {
        let named = &row.written.named;
        let sources = if row.is_wildcard { escaped("*") } else { self.alternatives(&named.names) };
        sources + &led_by(" except ", &self.alternatives(&named.except))
    }

    fn event_with(self, event: EventId, payload: Option<String>) -> String {
        let declared = self.model.event(event);
        let gap = if declared.declared.payload.as_ref().is_some_and(|payload| payload.is_named) { " " } else { "" };
        self.link(&self.names.event, &declared.name) + &led_by(gap, &escaped(&payload.unwrap_or_default()))
    }

    pub fn trigger(self, row: &Row) -> String {
        let Trigger::Events(events) = &row.trigger else { return escaped(&row.written.trigger) };
        let events = events.iter().map(|it| self.event_with(it.event.id, it.payload.as_ref().map(Pattern::text)));
        events.collect::<Vec<_>>().join(&escaped(" | "))
    }

    pub fn target(self, row: &Row) -> String {
        match &row.target {
            Target::Plain(_) if row.written.target.is_empty() => String::new(),
            Target::Plain(jump) => self.jump(jump),
            Target::Match { scrutinee, arms } => {
                let arms = arms.iter().map(|arm| {
                    escaped(&arm.pattern.text()) + &self.tail(arm.guard.as_ref(), &self.jump(&arm.jump), &arm.effect)
                });
                format!("match {} {{ {} }}", escaped(&scrutinee.text()), arms.collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn jump(self, jump: &Jump) -> String {
        match jump {
            Jump::Stay => "stay".to_owned(),
            Jump::Pop => "pop".to_owned(),
            Jump::Go(destination) => self.destination(destination),
            Jump::Push(destination) => format!("push {}", self.destination(destination)),
        }
    }

    fn destination(self, destination: &Destination) -> String {
        let name = self.alternatives(std::slice::from_ref(&destination.state.ident));
        let arguments: Vec<String> = destination.arguments.iter().map(|argument| escaped(&argument.text())).collect();
        let inner: Vec<String> = destination.inner.iter().map(|inner| self.destination(inner)).collect();
        destination.spelled(&name, &arguments, &inner)
    }

    /// The action and the `raise`s, without the `do`.
    pub fn effect(self, effect: &Effect) -> String {
        let action = effect.action.iter().map(|action| escaped(&action.text()));
        let raises = effect
            .raises
            .iter()
            .map(|raise| format!("raise {}", self.event_with(raise.event.id, raise.payload.as_ref().map(Code::text))));
        action.chain(raises).collect::<Vec<_>>().join(" ")
    }

    /// What follows a row's trigger or an arm's pattern.
    fn tail(self, guard: Option<&Code>, target: &str, effect: &Effect) -> String {
        let guard = guard.map(|guard| escaped(&guard.text())).unwrap_or_default();
        let lead = if effect.action.is_some() { " do " } else { " " };
        led_by(" if ", &guard) + &led_by(" =&gt; ", target) + &led_by(lead, &self.effect(effect))
    }

    pub fn row(self, row: &Row) -> String {
        let tail = self.tail(row.guard.as_ref(), &self.target(row), &row.effect);
        code(&format!("{} + {}{tail}", self.source(row), self.trigger(row)))
    }
}

fn led_by(lead: &str, part: &str) -> String {
    if part.is_empty() { String::new() } else { format!("{lead}{part}") }
}
