//! The states that can be active when a move is made.
//!
//! A *set* of states is a list in declared order that holds each state's parent too, up to the set's roots.
//! Siblings in it are alternatives, unless they are regions.

use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Member, Position};
use crate::model::{StateId, Tree};

/// The states that can be in `position` when `member` fires. Without a member, the machine may be in any state.
pub fn occupants(
    tree: &Tree,
    member: Option<&Member>,
    position: Position,
    budget: &mut Budget,
) -> Result<Vec<StateId>, OverBudget> {
    match position {
        Position::Own(state) => Ok(vec![state]),
        Position::ChildOf(parent) => active_children(tree, member, parent, budget),
    }
}

fn active_children(
    tree: &Tree,
    member: Option<&Member>,
    parent: StateId,
    budget: &mut Budget,
) -> Result<Vec<StateId>, OverBudget> {
    if let Some(child) = member.and_then(|member| tree.child_towards(parent, member.source))
        && !tree[parent].is_parallel
    {
        return Ok(vec![child]);
    }
    let mut children = tree[parent].children.clone();
    budget.spend(children.len())?;
    if let Some(member) = member {
        children.retain(|&child| !tree.finishes_machine(child) && tree.can_avoid(child, &member.row.except));
    }
    Ok(children)
}

/// The set of the states in and under `roots` that can be active when `member` fires.
pub fn active_under(
    tree: &Tree,
    member: Option<&Member>,
    roots: &[StateId],
    budget: &mut Budget,
) -> Result<Vec<StateId>, OverBudget> {
    let mut set = Vec::new();
    let mut pending: Vec<StateId> = roots.iter().rev().copied().gather();
    while let Some(state) = pending.pop() {
        budget.spend(4)?;
        set.push(state);
        pending.extend(active_children(tree, member, state, budget)?.into_iter().rev());
    }
    Ok(set)
}
