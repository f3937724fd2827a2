//! The parts of a row as text. `TABLE` and messages have it plain, and the docs with links.

use std::fmt::Display;

use proc_macro2::{Delimiter, TokenTree};

use super::table::{Arm, Destination, Effect, EventPattern, Jump, Raise, Target};
use crate::lean::Lean;
use crate::rust::{Code, tokens};

/// `S` and `E` are how a state and an event are referred to.
pub trait Wording<S, E> {
    fn state(&self, state: &S) -> String;
    fn event(&self, event: &E) -> String;
    /// For all that is not a name of the table.
    fn other(&self, text: &str) -> String;

    /// `Go(x)` or `Go { x }`.
    fn event_with(&self, event: &E, brackets: Option<(&[TokenTree], &String)>) -> String {
        let Some((tokens, text)) = brackets else { return self.event(event) };
        let gap = if tokens::group(tokens.first(), Delimiter::Brace).is_some() { " " } else { "" };
        format!("{}{gap}{}", self.event(event), self.other(text))
    }

    fn events(&self, events: &[EventPattern<E>]) -> String {
        let events = events
            .iter()
            .map(|it| self.event_with(&it.event, it.payload.as_ref().map(|it| (&it.tokens[..], &it.text))));
        events.gather::<Vec<_>>().join(&self.other(" | "))
    }

    fn target(&self, target: &Target<S, E>) -> String {
        match target {
            Target::Plain(jump) => self.jump(jump),
            Target::Match { scrutinee, arms } => {
                let arms = arms.iter().map(|arm| self.arm(arm));
                format!("match {} {{ {} }}", self.other(&scrutinee.text), arms.gather::<Vec<_>>().join(", "))
            }
        }
    }

    fn arm(&self, arm: &Arm<S, E>) -> String {
        self.other(&arm.pattern.text) + &self.tail(arm.guard.as_ref(), None, &self.jump(&arm.jump), &arm.effect)
    }

    fn jump(&self, jump: &Jump<S>) -> String {
        match jump {
            Jump::Stay => "stay".to_owned(),
            Jump::Pop => "pop".to_owned(),
            Jump::Reject(error) => {
                error.as_ref().map_or("reject".to_owned(), |it| format!("reject({})", self.other(&it.text)))
            }
            Jump::Defer(deadline) => {
                deadline.as_ref().map_or("defer".to_owned(), |it| format!("defer for {}", self.other(&it.text)))
            }
            Jump::Go(destination) => self.destination(destination),
            Jump::Push(destination) => format!("push {}", self.destination(destination)),
        }
    }

    fn destination(&self, destination: &Destination<S>) -> String {
        self.destination_with(destination, destination.inner.iter().map(|inner| self.destination(inner)).gather())
    }

    /// With `inner` in its braces.
    fn destination_with(&self, destination: &Destination<S>, inner: Vec<String>) -> String {
        let recall = destination.recall.map(|recall| format!("{} ", recall.name())).unwrap_or_default();
        let arguments: Vec<String> = destination.arguments.iter().map(|argument| self.other(&argument.text)).gather();
        let arguments = if arguments.is_empty() { String::new() } else { format!("({})", arguments.join(", ")) };
        let inner = if inner.is_empty() { String::new() } else { format!(" {{ {} }}", inner.join(", ")) };
        format!("{recall}{}{arguments}{inner}", self.state(&destination.state))
    }

    /// What follows `raise`.
    fn raised(&self, raise: &Raise<E>) -> String {
        self.event_with(&raise.event, raise.payload.as_ref().map(|it| (&it.tokens[..], &it.text)))
    }

    /// The action and the `raise`s, without the `do`.
    fn effect(&self, effect: &Effect<E>) -> String {
        let action = effect.action.iter().map(|action| self.other(&action.text));
        action
            .chain(effect.raises.iter().map(|raise| format!("raise {}", self.raised(raise))))
            .gather::<Vec<_>>()
            .join(" ")
    }

    /// What follows a row's trigger or an arm's pattern.
    fn tail(&self, guard: Option<&Code>, attempt: Option<&Code>, target: &str, effect: &Effect<E>) -> String {
        let parts = [
            (" if ", guard.map(|guard| self.other(&guard.text)).unwrap_or_default()),
            (" try ", attempt.map(|attempt| self.other(&attempt.text)).unwrap_or_default()),
            (" => ", target.to_owned()),
            (if effect.action.is_some() { " do " } else { " " }, self.effect(effect)),
        ];
        parts.into_iter().filter(|(_, part)| !part.is_empty()).map(|(lead, part)| self.other(lead) + &part).gather()
    }
}

pub struct Plain;

impl<S: Display, E: Display> Wording<S, E> for Plain {
    fn state(&self, state: &S) -> String {
        state.to_string()
    }

    fn event(&self, event: &E) -> String {
        event.to_string()
    }

    fn other(&self, text: &str) -> String {
        text.to_owned()
    }
}
