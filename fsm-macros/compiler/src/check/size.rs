//! The limits that only an analysis can measure.

use proc_macro2::Span;

use crate::analyse::outcomes::Outcomes;
use crate::analyse::{Plan, saved_states};
use crate::findings::Finding;
use crate::limits;
use crate::model::{Model, ROOT, StateId};

fn first_state(model: &Model) -> Span {
    model.tree[StateId(1)].ident.span()
}

/// For a table whose analysis ran over the budget.
pub fn too_complex(model: &Model) -> Finding {
    Finding::new(
        first_state(model),
        "this table is too complex to analyse: too many of its rows apply to too many states",
    )
    .help("use fewer rows from `*`, large tags and large parents, or split it into several machines")
}

pub fn check_storage(plan: &Plan) -> Result<(), Finding> {
    let (tree, lanes) = (plan.tree, &plan.slots.lanes);
    if let Some(widest) = tree.ids().rev().find(|&state| lanes.of(state).len() > limits::REGIONS) {
        let (name, count) = (&tree[widest].name, lanes.of(widest).len());
        let message = format!("`{name}` has {count} regions active at once, and the limit is {}", limits::REGIONS);
        return Err(Finding::new(&tree[widest].ident, message).help("use an array of small machines instead"));
    }
    if saved_states(tree, &plan.stacks, ROOT) > limits::SAVED_STATES {
        let innermost = plan.stacks.keys().last().map_or(first_state(plan.model), |&parent| tree[parent].ident.span());
        let message = format!(
            "the stacks within stacks of this machine need room for more than {} saved states",
            limits::SAVED_STATES
        );
        let help = "a saved state takes its own stacks along; make them smaller with `#[fsm(stack = 2)]`";
        return Err(Finding::new(innermost, message).help(help));
    }
    Ok(())
}

pub fn check_typed_items(model: &Model, outcomes: &Outcomes) -> Result<(), Finding> {
    if outcomes.is_too_large {
        let message = format!("this table needs more than {} typed methods and outcomes", limits::TYPED_ITEMS);
        let help = "a row from `*` or a parent adds a method to each of its states; use fewer, or `#[fsm(no_typed)]`";
        return Err(Finding::new(first_state(model), message).help(help));
    }
    Ok(())
}
