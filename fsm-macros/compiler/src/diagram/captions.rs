//! What a picture says about a row.

use proc_macro2::Ident;

use crate::lean::Lean;
use crate::model::{Effect, PLAIN, Row};
use crate::rust::Code;

/// One row or one arm.
#[derive(Clone)]
pub struct Caption {
    /// `None` for what is declared, such as a datum.
    pub row: Option<usize>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone)]
pub struct Clause {
    pub role: Role,
    /// What follows its keyword.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Trigger,
    Except,
    Guard,
    /// The row has no guard, but an earlier one for the same source and trigger has.
    Else,
    Attempt,
    Match,
    /// Only where it says more than the arrow does.
    Target,
    Action,
    Raise,
    Declaration,
}

impl Role {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Trigger | Self::Declaration => "",
            Self::Except => "except",
            Self::Guard => "if",
            Self::Else => "else",
            Self::Attempt => "try",
            Self::Match => "match",
            Self::Target => "=>",
            Self::Action => "do",
            Self::Raise => "raise",
        }
    }
}

impl Caption {
    pub fn new(row: Option<usize>, role: Role, text: &str) -> Self {
        Self { row, clauses: vec![Clause { role, text: text.to_owned() }] }
    }

    /// All that comes before the row's target.
    pub fn of_conditions(row: &Row, is_fallback: bool) -> Self {
        let except: Vec<String> = row.written.named.except.iter().map(Ident::to_string).gather();
        Self::new(Some(row.index), Role::Trigger, &row.written.trigger)
            .with(Role::Except, (!except.is_empty()).then_some(&except.join(" | ")))
            .with_guard(row.guard.as_ref(), is_fallback)
            .with_code(Role::Attempt, row.attempt.as_ref())
    }

    pub fn with(mut self, role: Role, text: Option<&str>) -> Self {
        self.clauses.extend(text.map(|text| Clause { role, text: text.to_owned() }));
        self
    }

    pub fn with_code(self, role: Role, code: Option<&Code>) -> Self {
        self.with(role, code.map(|code| code.text.as_str()))
    }

    pub fn with_guard(self, guard: Option<&Code>, is_fallback: bool) -> Self {
        self.with(Role::Else, is_fallback.then_some("")).with_code(Role::Guard, guard)
    }

    pub fn with_effect(self, effect: &Effect) -> Self {
        let caption = self.with_code(Role::Action, effect.action.as_ref());
        effect.raises.iter().fold(caption, |caption, raise| caption.with(Role::Raise, Some(&PLAIN.raised(raise))))
    }
}

impl Clause {
    pub fn written(&self) -> String {
        format!("{} {}", self.role.keyword(), self.text).trim().to_owned()
    }
}
