//! A table on its way to having all its answers.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

use super::analysed::Analysed;
use crate::emit::Reader;
use crate::expand::{Answers, Carried, Question, flatten};
use crate::findings::{Finding, Findings};
use crate::lean::Lean;
use crate::limits::Budget;
use crate::pipeline::{FINDINGS_SHOWN, compile, drawn_part};
use crate::rust::tokens;
use crate::{model, syntax};

pub struct Draft {
    tokens: Vec<TokenTree>,
    answers: Answers,
}

/// What a table's first line says, which needs no answers.
pub struct Heading {
    pub name: String,
    pub is_part: bool,
    pub visibility: TokenStream,
}

impl Heading {
    pub fn of(table: TokenStream) -> Self {
        let machine = syntax::parse(table, &mut Findings::default()).machine;
        Self { name: machine.own_name(), is_part: machine.is_part, visibility: machine.visibility }
    }
}

fn core() -> TokenTree {
    Ident::new("fsm_core", Span::call_site()).into()
}

impl Draft {
    pub fn new(table: TokenStream) -> Self {
        Self { tokens: tokens::list(table), answers: Answers::default() }
    }

    pub fn question(&self) -> Option<Question> {
        flatten(&core(), &self.tokens, &self.answers, &mut Findings::default()).err()
    }

    pub fn answer_conditions(&mut self, conditions: Vec<bool>) {
        self.answers.conditions = conditions;
    }

    /// Gives the next part that was asked for, which has all its own answers.
    pub fn answer_part(&mut self, part: &Self) {
        let table = Some((part.answers.clone(), part.tokens.clone()));
        self.answers.parts.push(Carried::new(&Ident::new("Part", Span::call_site()), table).to_answer());
    }

    /// Those that a build reports.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = compile(&core(), Reader::Compiler, self.answers.with_table(&self.tokens)).findings;
        findings.sort_by_key(|finding| (finding.lint.is_some(), !finding.is_error()));
        findings.into_iter().take(FINDINGS_SHOWN).gather()
    }

    /// `None` for a table with an error or an open question.
    pub fn analysed(&self) -> Option<Analysed> {
        let findings = &mut Findings::default();
        let table = flatten(&core(), &self.tokens, &self.answers, findings).ok()?.table;
        let drawn = table.machine.is_part.then(|| drawn_part(&core(), &self.tokens, &self.answers)).flatten();
        let has_states = !table.machine.is_part || drawn.is_some();
        let model = drawn.or_else(|| model::build(table, &mut Budget::default(), findings))?;
        Some(Analysed { model, has_states })
    }
}
