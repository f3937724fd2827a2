//! A course with states filled in for its positions, which is what the analyses replay.

use super::arrivals::{may_enter, newly_done};
use super::plan::Plan;
use super::schedule::in_turn;
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Course, Keep, Route};
use crate::model::StateId;

pub struct Scene {
    /// One of these is in the course's position.
    pub occupants: Vec<StateId>,
    /// The set of the states that can be entered or restored. It has one root, or is empty.
    pub arrivals: Vec<StateId>,
}

/// Each way in which `course` can play out. What a `pop` restores depends on what it leaves, so it has several.
pub fn scenes(
    plan: &Plan,
    course: &Course,
    route: &Route,
    occupants: Vec<StateId>,
    budget: &mut Budget,
) -> Result<Vec<Scene>, OverBudget> {
    let Some(parent) = course.restored() else {
        let arrivals = course.entered().map(|it| may_enter(plan.tree, &plan.stacks, it, route)).unwrap_or_default();
        budget.spend(arrivals.len() * route.0.len())?;
        return Ok(vec![Scene { occupants, arrivals }]);
    };
    let mut scenes = Vec::new();
    for child in occupants {
        let beneath: Vec<StateId> = plan.stacks[&parent].beneath.get(&child).into_iter().flatten().copied().gather();
        budget.spend(beneath.len().max(1))?;
        scenes
            .extend(plan.tree.split(&beneath).map(|saved| Scene { occupants: vec![child], arrivals: saved.to_vec() }));
    }
    Ok(scenes)
}

impl Scene {
    /// Whether a `Step::Discard` with these fields can find anything to discard.
    pub fn may_discard(&self, plan: &Plan, entered: StateId, keep: Keep) -> bool {
        plan.stacks.get(&plan.tree.parent(entered)).is_some_and(|stack| {
            let has_saved =
                |left: &StateId| *left != entered && stack.beneath.get(left).is_some_and(|it| !it.is_empty());
            stack.can_lose(entered, keep) && self.occupants.iter().any(has_saved)
        })
    }
}

/// The states with `done` rows that may be done after `course`, in any scene. They come in turn.
pub fn done_after(plan: &Plan, course: &Course, route: &Route) -> Vec<StateId> {
    let tree = plan.tree;
    let arrivals = match (course.entered(), course.restored()) {
        _ if plan.schedule.on_done.is_empty() => Vec::new(),
        (Some(entered), _) => may_enter(tree, &plan.stacks, entered, route),
        (_, Some(parent)) => plan.stacks[&parent].savable.clone(),
        _ => Vec::new(),
    };
    let mut done =
        in_turn(tree, tree.split(&arrivals).concat_map(|set| newly_done(tree, &plan.schedule, set, route)).gather());
    done.dedup();
    done
}
