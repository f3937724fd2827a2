//! Which regions may see a kept event again. They are numbered in declared order.

use super::plan::Plan;
use crate::lean::Lean;
use crate::model::{StateId, Tree};

/// Every region, if the table can keep an event.
pub fn regions(plan: &Plan) -> Vec<StateId> {
    plan.tree.ids().filter(|&state| !plan.kept.is_empty() && plan.tree.is_region(state)).gather()
}

pub fn innermost_region(tree: &Tree, state: StateId) -> Option<StateId> {
    tree.lineage(state).find(|&state| tree.is_region(state))
}

/// Whether a `defer` from `source` closes `region` to the event, unless another one that keeps it does not.
pub fn is_closed_by_keeping(tree: &Tree, source: StateId, region: StateId) -> bool {
    tree.are_orthogonal(source, region)
}

/// Whether a row from `source` that fires closes `region` to an event which an error keeps.
pub fn is_closed_by_firing(tree: &Tree, source: StateId, region: StateId) -> bool {
    innermost_region(tree, source).is_some_and(|own| tree.contains(own, region))
}
