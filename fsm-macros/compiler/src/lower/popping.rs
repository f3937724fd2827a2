//! The children from which a `pop` can still follow. Going to any other child discards its parent's whole stack.
//!
//! This is a rule of the language, read from the rows as written: triggers, guards and order do not count.

use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::model::{Jump, Model, ROOT, Row, StateId, Tree};
use crate::ordered::{Map, Set};

/// Has an entry for each parent that a row pushes a child of.
pub fn can_pop(model: &Model, budget: &mut Budget) -> Result<Map<StateId, Set<StateId>>, OverBudget> {
    let (tree, mut can_pop) = (&model.tree, Map::<StateId, Set<StateId>>::new());
    for jump in model.rows.iter().concat_map(|row| row.target.jumps()) {
        if let Jump::Push(pushed) = jump
            && !tree.is_region(pushed.state.id)
        {
            can_pop.get_or_default(tree.parent(pushed.state.id));
        }
    }
    // A part's host may push.
    can_pop.extend(tree.is_open.then(|| (ROOT, Set::new())));
    let mut leading_to: Map<StateId, Vec<(&Row, StateId)>> = Map::new();
    let mut found = Vec::new();
    for row in model.rows.iter().filter(|_| !can_pop.is_empty()) {
        for source in row.sources.iter().map(|source| source.state) {
            for jump in row.target.jumps() {
                match jump {
                    Jump::Pop => {
                        for parent in stacks_around(tree, &can_pop, source) {
                            found.append(&mut children_served(model, row, source, parent, budget)?);
                        }
                    }
                    Jump::Go(destination) => {
                        for child in tree.path(ROOT, destination.state.id) {
                            if can_pop.contains_key(&tree.parent(child)) {
                                leading_to.get_or_default(child).push((row, source));
                            }
                        }
                    }
                    Jump::Stay | Jump::Push(_) | Jump::Reject(_) | Jump::Defer(_) => {}
                }
            }
        }
    }
    while let Some(child) = found.pop() {
        let parent = tree.parent(child);
        if can_pop.get_or_default(parent).insert(child) {
            for &(row, source) in leading_to.get(&child).into_iter().flatten() {
                found.append(&mut children_served(model, row, source, parent, budget)?);
            }
        }
    }
    Ok(can_pop)
}

/// Those of `source` and its ancestors that have a stack, innermost first. A `pop` can use any of them.
pub fn stacks_around(tree: &Tree, can_pop: &Map<StateId, Set<StateId>>, source: StateId) -> Vec<StateId> {
    tree.lineage(source).filter(|state| can_pop.contains_key(state)).gather()
}

/// The children of `parent` in which `row` applies through `source`.
fn children_served(
    model: &Model,
    row: &Row,
    source: StateId,
    parent: StateId,
    budget: &mut Budget,
) -> Result<Vec<StateId>, OverBudget> {
    let tree = &model.tree;
    let mut children = if tree.contains(source, parent) {
        tree[parent].children.clone()
    } else {
        tree.child_towards(parent, source).into_iter().gather()
    };
    budget.spend(children.len() * 4)?;
    children.retain(|&child| model.can_apply_in(row, child));
    Ok(children)
}
