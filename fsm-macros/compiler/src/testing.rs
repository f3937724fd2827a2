//! Takes a table's text as far as a stage, for that stage's tests.

use proc_macro2::TokenTree;

use crate::analyse::Plan;
use crate::findings::Findings;
use crate::limits::Budget;
use crate::lower::{Reading, lower};
use crate::model::{self, Model, StateId};
use crate::{rust, syntax};

pub fn tokens(text: &str) -> Vec<TokenTree> {
    rust::tokens::list(text.parse().unwrap())
}

/// Each without its help.
pub fn messages(findings: &Findings) -> Vec<&str> {
    findings.list.iter().flat_map(|finding| finding.message.lines().next()).collect()
}

pub fn parsed(table: &str) -> (syntax::Table, Findings) {
    let mut findings = Findings::default();
    (syntax::parse(table.parse().unwrap(), &mut findings), findings)
}

pub fn model(table: &str) -> Model {
    let (table, mut findings) = parsed(table);
    let model = model::build(table, &mut Budget::default(), &mut findings);
    assert_eq!(messages(&findings), [""; 0]);
    model.unwrap()
}

pub fn with_plan<T>(table: &str, read: impl FnOnce(&Plan) -> T) -> T {
    let (model, budget) = (model(table), &mut Budget::default());
    let lowered = lower(&model, budget).unwrap();
    read(&Plan::new(&model, &lowered, Reading::NamesBind, budget).unwrap())
}

pub fn state(model: &Model, name: &str) -> StateId {
    model.state_names[&name.to_owned()].unwrap()
}

/// Their names, with a space between each two.
pub fn names(model: &Model, states: impl IntoIterator<Item = StateId>) -> String {
    states.into_iter().map(|state| model.tree[state].name.as_str()).collect::<Vec<_>>().join(" ")
}
