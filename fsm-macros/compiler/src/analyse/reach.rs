//! The states that a machine can get into, and the leaves that it cannot get out of.

use super::obstacle::Obstacle;
use super::plan::Plan;
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Course, Member, Move, Route, start_in};
use crate::model::{ROOT, StateId, Tree, Trigger};
use crate::ordered::{Map, Set};
use crate::syntax::Recall;

pub struct Reach<'a> {
    plan: &'a Plan<'a>,
    from: Map<StateId, Vec<&'a Member<'a>>>,
    /// Parents that a plain `history` leads to.
    recalled: Set<StateId>,
    /// By state.
    pub reached: Vec<bool>,
}

/// What the outermost course enters. The others enter a part of that.
fn entered_by(tree: &Tree, movement: &Move) -> Vec<StateId> {
    movement.entered().map(|state| movement.route.entered(tree, state)).unwrap_or_default()
}

impl<'a> Reach<'a> {
    /// With all marked that follows from the start and from `force`.
    pub fn new(plan: &'a Plan<'a>, budget: &mut Budget) -> Result<Self, OverBudget> {
        let (model, tree) = (plan.model, plan.tree);
        let recalled =
            model.destinations().filter(|it| it.recall == Some(Recall::Shallow)).map(|it| it.state.id).gather();
        let mut reach = Self { plan, from: Map::new(), recalled, reached: vec![false; tree.states.len()] };
        plan.live_members().for_each(|member| reach.from.get_or_default(member.source).push(member));
        reach.explore(ROOT, budget)?;
        // A state that is only pushed is reached by its `push`, so stacks need no look.
        for state in tree.ids().filter(|&it| model.machine.options.force && Obstacle::at(tree, it, None).is_none()) {
            reach.explore(state, budget)?;
        }
        Ok(reach)
    }

    /// The states that can be entered once `state` has been active.
    pub fn next(&self, state: StateId, budget: &mut Budget) -> Result<Vec<StateId>, OverBudget> {
        let (tree, mut next) = (self.plan.tree, Vec::new());
        for movement in self.from.get(&state).into_iter().flatten().concat_map(|member| &member.moves) {
            let mut entered = entered_by(tree, movement);
            budget.spend(entered.len())?;
            next.append(&mut entered);
        }
        let by_rows = next.len();
        // `history` and `back` return to a state, but may enter its children or its fellow regions at their start.
        if state != ROOT && self.recalled.contains(&tree.parent(state)) {
            next.append(&mut Route::default().entered(tree, state));
        }
        if tree[state].is_leaf() && tree.has_regions && self.plan.model.machine.options.history.is_some() {
            next.append(&mut entered_by(tree, &start_in(tree, state)));
        }
        budget.spend(next.len() - by_rows)?;
        Ok(next)
    }

    /// Marks all that follows from starting in `start`.
    pub fn explore(&mut self, start: StateId, budget: &mut Budget) -> Result<(), OverBudget> {
        let mut pending = entered_by(self.plan.tree, &start_in(self.plan.tree, start));
        pending.push(ROOT);
        budget.spend(pending.len())?;
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut self.reached[state.0], true) {
                pending.append(&mut self.next(state, budget)?);
            }
        }
        Ok(())
    }
}

/// Those of `leaves` that no row leads out of.
pub fn without_way_out(plan: &Plan, mut leaves: Set<StateId>, budget: &mut Budget) -> Result<Set<StateId>, OverBudget> {
    let tree = plan.tree;
    for member in plan.live_members() {
        for movement in &member.moves {
            let Some(widest) = movement.courses.iter().filter_map(Course::position).map(|it| it.scope()).min() else {
                continue;
            };
            if leaves.is_empty() {
                return Ok(leaves);
            }
            // A leaf that the row enters again, or that is beside its target, has not got out.
            let (entered, target) = (entered_by(tree, movement), movement.route.0.first());
            let remains = |leaf: StateId| {
                entered.binary_search(&leaf).is_ok() || target.is_some_and(|&(it, _)| tree.are_orthogonal(it, leaf))
            };
            // A parent is not done while a leaf in it is not final.
            let is_too_early = |leaf| matches!(member.row.trigger, Trigger::Done) && tree.encloses(member.source, leaf);
            let scope = if tree.has_regions || tree.contains(member.source, widest) { widest } else { member.source };
            let candidates: Vec<StateId> = leaves.range(tree.span(scope)).copied().gather();
            budget.spend(entered.len() + candidates.len())?;
            for leaf in candidates {
                let applies =
                    tree.can_be_active_together(leaf, member.source) && !plan.model.excludes(member.row, leaf);
                if applies && !is_too_early(leaf) && !remains(leaf) {
                    leaves.remove(&leaf);
                }
            }
        }
    }
    Ok(leaves)
}
