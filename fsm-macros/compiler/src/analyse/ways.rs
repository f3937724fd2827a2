//! The rows that can enter each state, leave it, or fire while it stays active.

use super::plan::Plan;
use super::scenes::scenes;
use super::schedule::Schedule;
use super::shadow::{Search, drop_shadowed};
use super::stacks::never_full;
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Course, Member, Move, Position, Reading};
use crate::model::{EventId, ROOT, StateId, Trigger};
use crate::ordered::Set;

/// Those of one state. Hooks are none of them.
#[derive(Clone, Default)]
pub struct Ways {
    pub entering: Set<usize>,
    pub leaving: Set<usize>,
    /// Only those whose source is the state or lies around it.
    pub staying: Set<usize>,
    /// For a leaf: the rows from it or from around it that each event can fire.
    pub on_event: Set<(EventId, usize)>,
}

struct Finder<'a> {
    plan: &'a Plan<'a>,
    ways: Vec<Ways>,
}

/// By state.
pub fn analyse(plan: &Plan, budget: &mut Budget) -> Result<Vec<Ways>, OverBudget> {
    let mut finder = Finder { plan, ways: vec![Ways::default(); plan.tree.states.len()] };
    let (schedule, never_full) = (&mut Schedule::new(plan.model, plan.lowered), &never_full(&plan.stacks));
    drop_shadowed(schedule, plan.tree, Reading::NamesBind, never_full, budget, &mut |search, member, budget| {
        if plan.is_live(member) { finder.add(search, member, budget) } else { Ok(()) }
    })?;
    Ok(finder.ways)
}

impl Finder<'_> {
    fn add<'m>(
        &mut self,
        search: &Search<'m, '_>,
        member: &'m Member<'m>,
        budget: &mut Budget,
    ) -> Result<(), OverBudget> {
        let (tree, row) = (self.plan.tree, member.row.index);
        let courses = member.moves.iter().concat_map(|movement| &movement.courses);
        let widest = courses.filter_map(Course::position).map(Position::scope).min();
        let scope = widest.filter(|&it| tree.has_regions && tree.contains(it, member.source)).unwrap_or(member.source);
        budget.spend(tree.leaves_of(scope).len() * (1 + member.moves.len()))?;
        for &leaf in tree.leaves_of(scope) {
            if self.can_fire_with(search, member, leaf, budget)? {
                let event = search.event().filter(|_| tree.contains(member.source, leaf));
                self.ways[leaf.0].on_event.extend(event.map(|event| (event, row)));
                for movement in &member.moves {
                    for course in self.courses_with(member, movement, leaf) {
                        self.add_course(member, movement, course, leaf, budget)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether `member` can fire while `leaf` is active.
    fn can_fire_with<'m>(
        &self,
        search: &Search<'m, '_>,
        member: &'m Member<'m>,
        leaf: StateId,
        budget: &mut Budget,
    ) -> Result<bool, OverBudget> {
        let Plan { model, tree, .. } = self.plan;
        // A parent is not done while a leaf in it is not final.
        let is_too_early =
            matches!(member.row.trigger, Trigger::Done) && tree.encloses(member.source, leaf) && !tree[leaf].is_final;
        if is_too_early || !tree.can_be_active_together(leaf, member.source) || !model.can_apply_in(member.row, leaf) {
            return Ok(false);
        }
        // An earlier row in another region is in the way only if it has claimed that region by moving.
        let may_stay = |&row: &usize| {
            model.rows[row].target.jumps().iter().any(|it| it.destination().is_none() && !it.uses_stack())
        };
        let earlier = search.rows_covering(member, leaf, budget)?;
        Ok(earlier.is_none_or(|rows| tree.are_orthogonal(leaf, member.source) && rows.iter().any(may_stay)))
    }

    /// The courses that can be taken while `leaf` is active.
    fn courses_with<'m>(&self, member: &Member, movement: &'m Move, leaf: StateId) -> Vec<&'m Course> {
        let (tree, known) = (self.plan.tree, [leaf, member.source]);
        let is_active = |state: StateId| match known.iter().any(|&it| tree.contains(state, it)) {
            true => Some(true),
            false => known.iter().any(|&it| !tree.can_be_active_together(state, it)).then_some(false),
        };
        let sure = movement.courses.iter().position(|course| course.when.holds(&is_active) == Some(true));
        let courses = movement.courses.iter().take(sure.map_or(usize::MAX, |index| index + 1));
        courses.filter(|course| course.when.holds(&is_active) != Some(false)).gather()
    }

    fn add_course(
        &mut self,
        member: &Member,
        movement: &Move,
        course: &Course,
        leaf: StateId,
        budget: &mut Budget,
    ) -> Result<(), OverBudget> {
        let (plan, tree, row) = (self.plan, self.plan.tree, member.row.index);
        let left = course.position().and_then(|it| it.occupant(tree, leaf)).filter(|&it| tree.contains(it, leaf));
        let scenes = scenes(plan, course, &movement.route, left.into_iter().gather(), budget)?;
        // There is nothing that this `pop` could return to.
        if scenes.is_empty() && left.is_some() {
            return Ok(());
        }
        for state in scenes.iter().concat_map(|scene| &scene.arrivals) {
            self.ways[state.0].entering.insert(row);
        }
        for state in tree.lineage(leaf).filter(|&state| state != ROOT) {
            if left.is_some_and(|left| tree.contains(left, state)) {
                self.ways[state.0].leaving.insert(row);
            } else if tree.contains(member.source, state) {
                self.ways[state.0].staying.insert(row);
            }
        }
        Ok(())
    }
}
