//! Limits that only the plan can measure. Each returns whether the table is within them.

use proc_macro2::Span;

use crate::findings::{Finding, Findings};
use crate::limits::{self, Budget};
use crate::model::{Model, ROOT, StateId};
use crate::plan::Plan;
use crate::plan::outcomes::Outcomes;

fn first_state(model: &Model) -> Span {
    model.tree[StateId(1)].ident.span()
}

pub fn check_budget(model: &Model, budget: &Budget, findings: &mut Findings) -> bool {
    if budget.is_spent() {
        let finding = Finding::new(
            first_state(model),
            "this table is too complex to analyse: too many of its rows apply to too many states",
        );
        findings.add(
            finding.help("use fewer rows from `*`, large tags and large parents, or split it into several machines"),
        );
    }
    !budget.is_spent()
}

pub fn check_storage(plan: &Plan, findings: &mut Findings) -> bool {
    let (tree, lanes) = (plan.tree, &plan.slots.lanes);
    if let Some(widest) = tree.ids().rev().find(|&state| lanes.of(state).len() > limits::REGIONS) {
        let message = format!(
            "`{}` has {} regions active at once, and the limit is {}",
            tree[widest].name,
            lanes.of(widest).len(),
            limits::REGIONS
        );
        findings.add(Finding::new(&tree[widest].ident, message).help("use an array of small machines instead"));
        return false;
    }
    if plan.saved_states(ROOT) > limits::SAVED_STATES {
        let innermost = plan.stacks.keys().last().map_or(first_state(plan.model), |&parent| tree[parent].ident.span());
        let message = format!(
            "the stacks within stacks of this machine need room for more than {} saved states",
            limits::SAVED_STATES
        );
        findings.add(
            Finding::new(innermost, message)
                .help("a saved state takes its own stacks along; make them smaller with `#[fsm(stack = 2)]`"),
        );
        return false;
    }
    true
}

pub fn check_typed_items(model: &Model, outcomes: &Outcomes, findings: &mut Findings) -> bool {
    if outcomes.is_too_large {
        let message = format!("this table needs more than {} typed methods and outcomes", limits::TYPED_ITEMS);
        findings.add(
            Finding::new(first_state(model), message).help(
                "a row from `*` or a parent adds a method to each of its states; use fewer, or split the machine",
            ),
        );
    }
    !outcomes.is_too_large
}
