//! The steps of each kind of move. `docs/semantics.md` has the same rules in words.

use super::done::can_be_done;
use super::route::Route;
use super::steps::{Course, Keep, Move, Need, Position, Step, When};
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::model::{ROOT, StateId, Tree};
use crate::ordered::{Map, Set};

/// What the steps depend on beyond the move itself.
pub struct Rules<'a> {
    pub tree: &'a Tree,
    /// For each parent with a stack, the children from which a `pop` can still follow.
    pub can_pop: &'a Map<StateId, Set<StateId>>,
    /// Whether any target has `history`.
    pub remembers: bool,
    /// Whether the machine has the option `history`.
    pub records: bool,
    /// Whether the table has a `transition` hook.
    pub announces: bool,
}

pub fn stay<'a>() -> Move<'a> {
    Move { courses: vec![Course { when: When::Always, steps: vec![Step::Act] }], ..Move::default() }
}

/// How a new machine enters `state`. For the root, that is the ordinary start.
pub fn start_in<'a>(tree: &Tree, state: StateId) -> Move<'a> {
    let route = Route::to(state);
    let steps = arrival(tree, route.children_entered(tree, ROOT)[0], &route, Vec::new());
    Move { courses: vec![Course { when: When::Always, steps }], route, ..Move::default() }
}

pub fn stop<'a>() -> Move<'a> {
    Move {
        courses: vec![Course { when: When::Always, steps: vec![Step::Exit(Position::Own(ROOT))] }],
        ..Move::default()
    }
}

/// The active states change first, so that `enter` hooks see the machine as it will be after the move.
fn arrival(tree: &Tree, entered: StateId, route: &Route, notes: Vec<Step>) -> Vec<Step> {
    let mut steps = vec![Step::Activate(entered)];
    for &(parent, recall) in &route.0 {
        if let Some(recall) = recall {
            steps.push(Step::Recall(parent, recall));
            steps.extend(can_be_done(tree, parent, &|_| true).then_some(Step::ResetIfDone(parent)));
        }
    }
    steps.extend(notes);
    steps.extend([Step::BecomeDone, Step::Enter(entered), Step::RaiseDone]);
    steps
}

impl Rules<'_> {
    /// A row enters its target afresh and leaves as little as it can. The target is not in a region beside `source`.
    pub fn go<'a>(
        &self,
        source: StateId,
        except: &Set<StateId>,
        route: Route,
        budget: &mut Budget,
    ) -> Result<Move<'a>, OverBudget> {
        let (tree, target) = (self.tree, route.0[0].0);
        let common = tree.common_ancestor(source, target);
        budget.spend(tree[target].depth)?;
        let ways_in = if common == target {
            vec![target]
        } else if common == source {
            budget.spend(except.len())?;
            let can_be_active = |sibling| !tree.finishes_machine(sibling) && tree.can_avoid(sibling, except);
            self.ways_in(source, target, &can_be_active, except)
        } else {
            tree.child_towards(common, target).into_iter().gather()
        };
        Ok(self.replace(&ways_in, route, false))
    }

    /// `force` and `back` go to a leaf as a `*` row would, but from a finished machine too.
    pub fn jump<'a>(&self, leaf: StateId) -> Move<'a> {
        self.replace(&self.ways_in(ROOT, leaf, &|_| true, &Set::new()), Route::to(leaf), true)
    }

    /// A row from the target's parent can find the target active. It then leaves and enters that instead of saving it.
    pub fn push<'a>(&self, source: StateId, except: &Set<StateId>, route: Route) -> Move<'a> {
        let (child, parent) = (route.0[0].0, self.tree.parent(route.0[0].0));
        let (position, restarts) = (Position::ChildOf(parent), source == parent && !except.contains(&child));
        let course = |when, leave, put_away| {
            let mut steps = self.departure(position, leave);
            steps.extend([Step::Act, put_away]);
            steps.append(&mut arrival(self.tree, child, &route, self.notes(position, false)));
            Course { when, steps }
        };
        let mut courses = Vec::new();
        courses.extend(restarts.then(|| course(When::Active(child), Step::Exit(position), Step::Clear(position))));
        let otherwise = if restarts { When::Inactive(child) } else { When::Always };
        courses.push(course(otherwise, Step::Suspend(position), Step::Save(parent)));
        Move { need: Some(Need::Room { child, restarts }), courses, route, ..Move::default() }
    }

    /// The first of `parents` that has a saved state is used.
    pub fn pop<'a>(&self, parents: Vec<StateId>) -> Move<'a> {
        let courses = parents.iter().map(|&parent| {
            let position = Position::ChildOf(parent);
            let mut steps = self.departure(position, Step::Exit(position));
            steps.extend([Step::Act, Step::Restore(parent)]);
            steps.extend(self.notes(position, false));
            steps.extend([Step::BecomeDone, Step::Resume(parent), Step::RaiseDone]);
            Course { when: When::HasSaved(parent), steps }
        });
        Move { courses: courses.gather(), need: Some(Need::Saved(parents)), ..Move::default() }
    }

    /// The states on the path to `target` that can be the outermost inactive one, outermost first. They end at
    /// `target`, or at a state that `except` proves inactive.
    fn ways_in(
        &self,
        source: StateId,
        target: StateId,
        can_be_active: &dyn Fn(StateId) -> bool,
        except: &Set<StateId>,
    ) -> Vec<StateId> {
        let (tree, mut ways) = (self.tree, Vec::new());
        for state in tree.path(source, target) {
            let mut siblings = tree[tree.parent(state)].children.iter().filter(|&&sibling| sibling != state);
            let can_be_inactive = !tree.is_region(state) && siblings.any(|&sibling| can_be_active(sibling));
            if state == target || can_be_inactive {
                ways.push(state);
            }
            if can_be_inactive && !tree.can_avoid(state, except) {
                break;
            }
        }
        ways
    }

    /// Enters the first of `ways_in` that is not active, or else the last, in place of what is there.
    fn replace<'a>(&self, ways_in: &[StateId], route: Route, may_go_back: bool) -> Move<'a> {
        let courses = ways_in.iter().map(|&entered| {
            let position = Position::of(self.tree, entered);
            let mut steps = self.departure(position, Step::Exit(position));
            if let Some(can_pop) = self.can_pop.get(&self.tree.parent(entered)) {
                let keep = if can_pop.contains(&entered) { Keep::Older } else { Keep::Nothing };
                steps.push(Step::Discard { entered, keep });
            }
            steps.extend([Step::Act, Step::Clear(position)]);
            steps.append(&mut arrival(self.tree, entered, &route, self.notes(position, may_go_back)));
            Course {
                when: if ways_in.last() == Some(&entered) { When::Always } else { When::Inactive(entered) },
                steps,
            }
        });
        Move { courses: courses.gather(), route, ..Move::default() }
    }

    fn departure(&self, position: Position, leave: Step) -> Vec<Step> {
        if self.remembers { vec![Step::Remember(position), leave] } else { vec![leave] }
    }

    /// What is written down once the active states in `position` have changed.
    fn notes(&self, position: Position, unless_going_back: bool) -> Vec<Step> {
        let record = self.records.then_some(Step::Record { unless_going_back });
        record.into_iter().chain(self.announces.then_some(Step::NoteChange(position))).gather()
    }
}
