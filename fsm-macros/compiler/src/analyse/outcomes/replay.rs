//! Replays the steps of a move on a world.
//!
//! A row in a region beside the path may or may not fire. Its effects are then merged into the world as
//! possibilities, instead of forking it, which avoids the product of regions.

use super::world::World;
use crate::analyse::arrivals::newly_done;
use crate::analyse::occupants::occupants;
use crate::analyse::plan::Plan;
use crate::analyse::scenes::{Scene, scenes};
use crate::analyse::schedule::Signal;
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{
    Course, Known, Member, Move, Position, Step, Task, always_matches, in_visiting_order, tasks, visit_order,
};
use crate::model::{StateId, Tree};
use crate::ordered::Set;
use crate::syntax::Hook;

/// One way in which a move can be made.
pub struct Way<'a> {
    /// `None` for the start.
    pub member: Option<&'a Member<'a>>,
    pub movement: &'a Move<'a>,
    /// Those of its courses that may be taken.
    pub courses: &'a [Course],
}

/// Which hooks can raise an event. The others are not visited.
pub struct RaisingHooks {
    kinds: Set<Hook>,
    /// By state: whether leaving or saving it can raise an event.
    on_leaving: Vec<bool>,
}

impl RaisingHooks {
    pub fn new(plan: &Plan) -> Self {
        let (tree, mut on_leaving) = (plan.tree, vec![false; plan.tree.states.len()]);
        for state in tree.ids().rev() {
            let mut hooks =
                [Hook::Exit, Hook::Suspend].into_iter().concat_map(|hook| plan.schedule.hooks_of(hook, state));
            on_leaving[state.0] |= hooks.any(|member| member.moves[0].raises().next().is_some());
            on_leaving[tree.parent(state).0] |= on_leaving[state.0];
        }
        Self { kinds: plan.schedule.raising_hooks(), on_leaving }
    }
}

/// One typed call, on the wrapper of `home`.
pub struct Replay<'a> {
    pub plan: &'a Plan<'a>,
    pub tree: &'a Tree,
    pub raising: &'a RaisingHooks,
    pub home: StateId,
    pub budget: &'a mut Budget,
}

impl Replay<'_> {
    /// The worlds after the move. If it `is_sure` not to be skipped, there is one for each outcome, and else just one.
    pub fn fire(&mut self, before: &World, way: &Way, is_sure: bool) -> Result<Vec<World>, OverBudget> {
        let mut worlds = if is_sure { Vec::new() } else { vec![before.clone()] };
        for course in way.courses {
            let is_taken = course.when.holds(&|state| before.is_active(self.tree, state));
            if is_taken != Some(false) {
                for scene in self.scenes(before, way, course)? {
                    self.budget.spend(course.position().map_or(0, |_| 8 + before.absent.len()))?;
                    let mut next = vec![worlds.pop_if(|_| !is_sure).unwrap_or_else(|| before.clone())];
                    for &step in &course.steps {
                        self.step(step, &mut next, (before, way.movement, &scene), is_sure)?;
                    }
                    worlds.append(&mut next);
                }
            }
            if is_taken == Some(true) {
                break;
            }
        }
        Ok(worlds)
    }

    fn scenes(&mut self, before: &World, way: &Way, course: &Course) -> Result<Vec<Scene>, OverBudget> {
        let (tree, mut left) = (self.tree, Vec::new());
        if let Some(position) = course.position() {
            left = match position.occupant(tree, before.leaf) {
                Some(occupant) => vec![occupant],
                None => occupants(tree, way.member, position, self.budget)?,
            };
            left.retain(|&state| position == Position::Own(state) || before.is_active(tree, state) != Some(false));
        }
        // This filter would be right for any move. Only `push` and `pop` get it, since elsewhere it would change typed
        // signatures that have been released.
        if way.movement.need.is_some() {
            left.retain(|&state| course.admits(state));
            if left.is_empty() {
                return Ok(Vec::new());
            }
        }
        scenes(self.plan, course, &way.movement.route, left, self.budget)
    }

    fn step(
        &mut self,
        step: Step,
        worlds: &mut Vec<World>,
        (before, movement, scene): (&World, &Move, &Scene),
        is_sure: bool,
    ) -> Result<(), OverBudget> {
        let tree = self.tree;
        for mut world in std::mem::take(worlds) {
            match step {
                Step::Exit(_) => self.leave_one_of(&scene.occupants, Hook::Exit, &mut world, before, is_sure)?,
                Step::Suspend(_) => self.leave_one_of(&scene.occupants, Hook::Suspend, &mut world, before, is_sure)?,
                Step::Discard { entered, keep } => {
                    if scene.may_discard(self.plan, entered, keep) {
                        self.discard(&mut world, tree.parent(entered))?;
                    }
                }
                Step::Act => raise(&mut world, movement, is_sure),
                Step::Activate(_) | Step::Restore(_) => {
                    worlds.append(&mut self.activate(world, &scene.arrivals, is_sure)?);
                    continue;
                }
                Step::Enter(_) => self.arrive(&scene.arrivals, Hook::Enter, &mut world, is_sure)?,
                Step::Resume(_) => self.arrive(&scene.arrivals, Hook::Resume, &mut world, is_sure)?,
                Step::RaiseDone => {
                    for state in newly_done(tree, &self.plan.schedule, &scene.arrivals, &movement.route) {
                        self.budget.spend(tree[state].children.len())?;
                        let is_done = world.is_done(tree, state);
                        if is_done != Some(false) {
                            world.enqueue(Signal::Done(state), is_sure && is_done.is_some());
                        }
                    }
                }
                // The scene's arrivals allow for any history.
                Step::Remember(_) | Step::Recall(..) | Step::ResetIfDone(_) => {}
                // A world has no storage.
                Step::Clear(_) | Step::Save(_) | Step::Record { .. } | Step::NoteChange(_) | Step::BecomeDone => {}
            }
            worlds.push(world);
        }
        Ok(())
    }

    /// Queues what the hooks of `state` raise. `seen` is the world that their `except` sees, if that is known.
    fn run_hooks(&self, state: StateId, hook: Hook, world: &mut World, seen: Option<&World>, is_sure: bool) {
        for member in self.plan.schedule.hooks_of(hook, state) {
            let is_excepted = seen.and_then(|seen| seen.is_excepted(self.tree, member.row));
            if is_excepted != Some(true) {
                let known = Known { is_not_excepted: is_excepted.is_some(), ..Known::default() };
                raise(world, &member.moves[0], is_sure && always_matches(member.row, known));
            }
        }
    }

    fn leave_one_of(
        &mut self,
        states: &[StateId],
        hook: Hook,
        world: &mut World,
        before: &World,
        is_sure: bool,
    ) -> Result<(), OverBudget> {
        states.iter().try_for_each(|&state| self.leave(state, hook, world, before, is_sure && states.len() == 1))
    }

    fn leave(
        &mut self,
        state: StateId,
        hook: Hook,
        world: &mut World,
        before: &World,
        is_sure: bool,
    ) -> Result<(), OverBudget> {
        let tree = self.tree;
        for task in tasks(hook).iter().filter(|_| self.raising.on_leaving[state.0]) {
            match task {
                Task::VisitChildren => {
                    self.budget.spend(tree[state].children.len())?;
                    for child in in_visiting_order(hook, tree[state].children.clone()) {
                        let is_active = before.is_active(tree, child);
                        if is_active != Some(false) {
                            let is_sure = is_sure && (tree[state].is_parallel || is_active.is_some());
                            self.leave(child, hook, world, before, is_sure)?;
                        }
                    }
                }
                Task::DiscardSaved => self.discard(world, state)?,
                Task::Hooks => self.run_hooks(state, hook, world, Some(before), is_sure),
                Task::FillData | Task::StartClock | Task::StartTimers => {}
            }
        }
        Ok(())
    }

    /// Any of the states that `parent` can save may be in each place of its stack.
    fn discard(&mut self, world: &mut World, parent: StateId) -> Result<(), OverBudget> {
        let Some(stack) = self.plan.stacks.get(&parent).filter(|_| self.raising.on_leaving[parent.0]) else {
            return Ok(());
        };
        for _ in 0..stack.room {
            let before = world.queue.len();
            self.budget.spend(stack.savable.len())?;
            for state in visit_order(self.tree, Hook::Exit, &stack.savable) {
                self.discard(world, state)?;
                self.run_hooks(state, Hook::Exit, world, None, false);
            }
            if world.queue.len() == before {
                break;
            }
        }
        Ok(())
    }

    /// Makes `set` active. Forks where the outcome's leaf can differ.
    fn activate(&mut self, mut world: World, set: &[StateId], is_sure: bool) -> Result<Vec<World>, OverBudget> {
        let (tree, scope) = (self.tree, Position::of(self.tree, set[0]).scope());
        if !is_sure {
            for state in set {
                world.absent.remove(state);
            }
        } else if tree.has_regions {
            world.absent = world.absent.iter().copied().filter(|&state| !tree.encloses(scope, state)).gather();
        }
        let mut worlds = Vec::new();
        for leaf in if tree.contains(scope, world.leaf) { self.followed_leaves(set) } else { vec![world.leaf] } {
            let mut world = World { leaf, ..world.clone() };
            let beside = set.iter().copied().chain([scope]).filter(|&parent| !tree.contains(parent, leaf));
            for parent in beside.filter(|_| is_sure && tree.has_regions) {
                self.budget.spend(4 * tree[parent].children.len())?;
                world.absent.extend(tree[parent].children.iter().copied().filter(|it| set.binary_search(it).is_err()));
            }
            worlds.push(world);
        }
        Ok(worlds)
    }

    fn arrive(&mut self, set: &[StateId], hook: Hook, world: &mut World, is_sure: bool) -> Result<(), OverBudget> {
        if self.raising.kinds.contains(&hook) {
            self.budget.spend(set.len())?;
            let after = World { queue: Default::default(), ..world.clone() };
            for state in visit_order(self.tree, hook, set) {
                let is_active = after.is_active(self.tree, state);
                if is_active != Some(false) {
                    self.run_hooks(state, hook, world, Some(&after), is_sure && is_active.is_some());
                }
            }
        }
        Ok(())
    }

    /// The leaves of `set` that can be the outcome: in a parallel state, those of the region
    /// around the wrapper's leaf, else those of the first region.
    fn followed_leaves(&self, set: &[StateId]) -> Vec<StateId> {
        let (tree, state) = (self.tree, set[0]);
        if tree[state].is_leaf() {
            return vec![state];
        }
        let followed =
            tree[state].is_parallel.then(|| tree.child_towards(state, self.home).unwrap_or(tree[state].children[0]));
        let parts = tree.split(&set[1..]).filter(|part| followed.is_none_or(|region| part[0] == region));
        parts.concat_map(|part| self.followed_leaves(part)).gather()
    }
}

fn raise(world: &mut World, movement: &Move, is_sure: bool) {
    movement.raises().for_each(|raise| world.enqueue(Signal::Event(raise.event.id), is_sure));
}
