//! What can raise what: cycles, and how long the queue must be.

use proc_macro2::Span;

use super::arrivals::newly_done;
use super::occupants::{active_under, occupants};
use super::plan::Plan;
use super::scenes::{Scene, scenes};
use super::schedule::Signal;
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Member, Move, Step, Task, is_leaving, tasks};
use crate::model::{ROOT, Row, StateId};
use crate::ordered::{Map, Set};
use crate::syntax::Hook;

/// How handling one signal can queue another.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub raised: Signal,
    /// The index of the row that fires.
    pub row: usize,
    /// The hook that raises, if it is not the row itself.
    pub hook: Option<&'a Row>,
    /// The raised event's name.
    pub span: Option<Span>,
}

#[derive(Default)]
pub struct Raises<'a> {
    pub links: Map<Signal, Map<Signal, Link<'a>>>,
    /// Each starts and ends at the signal that its last link raises.
    pub cycles: Vec<Vec<Link<'a>>>,
    /// The most signals that can wait at once.
    pub queue: u64,
    /// The row that needs the longest queue.
    pub busiest_row: Option<usize>,
}

/// Adds up what a move raises, taking the worst of alternatives.
struct Load<'a, 'b> {
    plan: &'b Plan<'a>,
    raising_hooks: Set<Hook>,
    /// What each signal counts for, where that is more than 1.
    weights: Map<Signal, u64>,
    /// The first link to each signal that has been met.
    met: Map<Signal, Link<'a>>,
    /// The row whose move is being replayed.
    row: usize,
    budget: &'b mut Budget,
}

impl<'a> Load<'a, '_> {
    fn weigh(&mut self, raised: Signal, hook: Option<&'a Row>, span: Option<Span>) -> u64 {
        self.met.get_or_insert_with(raised, || Link { raised, row: self.row, hook, span });
        self.weights.get(&raised).copied().unwrap_or(1)
    }

    fn acts(&mut self, movement: &Move, hook: Option<&'a Row>) -> u64 {
        let raised = movement.raises().map(|raise| &raise.event);
        raised
            .map(|event| self.weigh(Signal::Event(event.id), hook, Some(event.ident.span())))
            .fold(0, u64::saturating_add)
    }

    /// A visit to `set`.
    fn hooks(&mut self, hook: Hook, set: &[StateId]) -> Result<u64, OverBudget> {
        let (plan, mut total) = (self.plan, 0_u64);
        for part in plan.tree.split(if self.raising_hooks.contains(&hook) { set } else { &[] }) {
            self.budget.spend(4)?;
            let (state, mut load) = (part[0], 0_u64);
            for task in tasks(hook) {
                load = load.saturating_add(match task {
                    Task::Hooks => {
                        let members = plan.schedule.hooks_of(hook, state).iter();
                        members.map(|member| self.acts(&member.moves[0], Some(member.row))).fold(0, u64::saturating_add)
                    }
                    Task::VisitChildren => self.hooks(hook, &part[1..])?,
                    Task::DiscardSaved => self.discards(state)?,
                    Task::FillData | Task::StartClock | Task::StartTimers => 0,
                });
            }
            total = if plan.tree.is_region(state) { total.saturating_add(load) } else { total.max(load) };
        }
        Ok(total)
    }

    fn discards(&mut self, parent: StateId) -> Result<u64, OverBudget> {
        let Some(stack) = self.plan.stacks.get(&parent) else { return Ok(0) };
        Ok(self.hooks(Hook::Exit, &stack.savable)?.saturating_mul(stack.room as u64))
    }

    fn leaving(&mut self, hook: Hook, member: Option<&Member>, scene: &Scene) -> Result<u64, OverBudget> {
        let roots = if self.raising_hooks.contains(&hook) { &scene.occupants[..] } else { &[] };
        let set = active_under(self.plan.tree, member, roots, self.budget)?;
        self.hooks(hook, &set)
    }

    fn step(&mut self, step: Step, member: Option<&Member>, movement: &Move, scene: &Scene) -> Result<u64, OverBudget> {
        let plan = self.plan;
        match step {
            Step::Exit(_) => self.leaving(Hook::Exit, member, scene),
            Step::Suspend(_) => self.leaving(Hook::Suspend, member, scene),
            Step::Discard { entered, keep } if scene.may_discard(plan, entered, keep) => {
                self.discards(plan.tree.parent(entered))
            }
            Step::Act => Ok(self.acts(movement, None)),
            Step::Enter(_) => self.hooks(Hook::Enter, &scene.arrivals),
            Step::Resume(_) => self.hooks(Hook::Resume, &scene.arrivals),
            Step::RaiseDone => {
                let done = newly_done(plan.tree, &plan.schedule, &scene.arrivals, &movement.route);
                Ok(done
                    .into_iter()
                    .map(|state| self.weigh(Signal::Done(state), None, None))
                    .fold(0, u64::saturating_add))
            }
            // These run no hook.
            Step::Remember(_) | Step::Discard { .. } | Step::Clear(_) | Step::Save(_) | Step::Restore(_) => Ok(0),
            Step::Activate(_) | Step::Recall(..) | Step::ResetIfDone(_) | Step::Record { .. } => Ok(0),
            Step::NoteChange(_) | Step::BecomeDone => Ok(0),
        }
    }

    fn movement(&mut self, member: Option<&Member>, movement: &Move) -> Result<u64, OverBudget> {
        // The acts count even if no scene is possible, since the rule against cycles ignores states.
        let (plan, mut worst) = (self.plan, self.acts(movement, None));
        if self.raising_hooks.is_empty() && plan.schedule.on_done.is_empty() {
            return Ok(worst);
        }
        for course in &movement.courses {
            let mut left = Vec::new();
            if let Some(position) = course.position()
                && (self.raising_hooks.iter().any(|&hook| is_leaving(hook)) || course.restored().is_some())
            {
                left = occupants(plan.tree, member, position, self.budget)?;
                left.retain(|&state| course.admits(state));
            }
            for scene in scenes(plan, course, &movement.route, left, self.budget)? {
                let mut load = 0_u64;
                for &step in &course.steps {
                    load = load.saturating_add(self.step(step, member, movement, &scene)?);
                }
                worst = worst.max(load);
            }
        }
        Ok(worst)
    }

    /// At most one row fires for each lane in which a source starts.
    fn occasion(&mut self, members: &[&Member]) -> Result<u64, OverBudget> {
        let mut by_lane: Map<usize, u64> = Map::new();
        for member in members {
            self.row = member.row.index;
            let worst = by_lane.get_or_default(self.plan.slots.lanes.of(member.source).start);
            for movement in &member.moves {
                *worst = self.movement(Some(member), movement)?.max(*worst);
            }
        }
        Ok(by_lane.into_values().fold(0, u64::saturating_add))
    }

    /// The worst of all that is not a row: the start, `stop`, the `update` hooks, `force` and `back`.
    fn outside_rows(&mut self) -> Result<u64, OverBudget> {
        let (plan, everything) = (self.plan, Vec::from_iter(self.plan.tree.subtree(ROOT)));
        let (stop, mut worst) = (self.movement(None, &plan.lowered.stop)?, self.movement(None, &plan.lowered.start)?);
        if let Some(jump) = plan.lowered.jumps.first() {
            // To replay the jump to each leaf would take quadratic time. None leaves more than `stop` does,
            // and none arrives at more than the whole tree.
            let (scene, mut load) = (Scene { occupants: Vec::new(), arrivals: everything.clone() }, stop);
            for &step in &jump.courses[0].steps {
                load = load.saturating_add(self.step(step, None, jump, &scene)?);
            }
            worst = worst.max(load);
        }
        Ok(worst.max(stop).max(self.hooks(Hook::Update, &everything)?))
    }
}

pub fn analyse<'a>(plan: &Plan<'a>, budget: &mut Budget) -> Result<Raises<'a>, OverBudget> {
    let (schedule, mut raises) = (&plan.schedule, Raises::default());
    if schedule.on_done.is_empty() && plan.model.rows.iter().all(|row| row.raised().next().is_none()) {
        return Ok(raises);
    }
    let raising_hooks = schedule.raising_hooks();
    let mut load = Load { plan, raising_hooks, weights: Map::new(), met: Map::new(), row: 0, budget };
    for signal in schedule.signals() {
        load.occasion(schedule.members_on(signal))?;
        raises.links.insert(signal, std::mem::take(&mut load.met));
    }

    // No signal in the queue descends from another, so the queue is never longer than the number
    // of leaves in the tree of what raises what. A signal's weight is that number.
    let mut busiest = (0, None);
    for signal in raises.raised_first() {
        let weight = load.occasion(schedule.members_on(signal))?;
        busiest = busiest.max((weight, raises.links[&signal].values().next().map(|link| link.row)));
        load.weights.insert(signal, weight.max(1));
    }
    for members in schedule.timers.iter().map(|timer| &timer.members).chain([&schedule.on_tick]) {
        busiest = busiest.max((load.occasion(members)?, members.first().map(|member| member.row.index)));
    }
    Ok(Raises { queue: busiest.0.max(load.outside_rows()?).max(1), busiest_row: busiest.1, ..raises })
}

impl Raises<'_> {
    /// Orders the signals so that each comes after those that it raises, and notes the cycles
    /// that prevent this. Cycles that share a signal are one mistake, and noted once.
    fn raised_first(&mut self) -> Vec<Signal> {
        let (mut order, mut seen, mut in_cycle) = (Vec::new(), Set::new(), Set::new());
        for (&start, links) in &self.links {
            if !seen.insert(start) {
                continue;
            }
            let mut path = vec![(start, links.values())];
            let mut taken: Vec<Link> = Vec::new();
            let mut on_path = Map::from_iter([(start, 0)]);
            while let Some((signal, links)) = path.last_mut() {
                let signal = *signal;
                let Some(&link) = links.next() else {
                    order.push(signal);
                    on_path.remove(&signal);
                    path.pop();
                    taken.pop();
                    continue;
                };
                if let Some(&depth) = on_path.get(&link.raised) {
                    if !in_cycle.contains(&signal) && !in_cycle.contains(&link.raised) {
                        let cycle: Vec<Link> = taken[depth..].iter().copied().chain([link]).gather();
                        in_cycle.extend(cycle.iter().map(|link| link.raised));
                        self.cycles.push(cycle);
                    }
                } else if seen.insert(link.raised) {
                    on_path.insert(link.raised, path.len());
                    path.push((link.raised, self.links[&link.raised].values()));
                    taken.push(link);
                }
            }
        }
        order
    }
}
