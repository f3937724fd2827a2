//! What can raise what: cycles, and how long the queue must be.

use proc_macro2::Span;

use super::{Member, MemberId, Move, Plan, Route};
use crate::model::{Effect, EventId, Jump, ROOT, StateId};
use crate::ordered::{Map, Set};
use crate::syntax::Hook;

/// What waits in the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Signal {
    Event(EventId),
    Done(StateId),
}

/// How handling one signal can queue another.
#[derive(Clone, Copy)]
pub struct Link {
    pub raised: Signal,
    /// The row that fires.
    pub row: usize,
    /// The hook that raises, if it is not the row itself.
    pub hook: Option<MemberId>,
    /// The raised event's name.
    pub span: Option<Span>,
}

#[derive(Default)]
pub struct Raises {
    pub links: Map<Signal, Map<Signal, Link>>,
    /// Each starts and ends at the signal that its last link raises.
    pub cycles: Vec<Vec<Link>>,
    /// The most signals that can wait at once.
    pub queue: u64,
    /// The row that needs the longest queue.
    pub busiest_row: Option<usize>,
}

/// Adds up what a firing raises, taking the worst of alternatives. `weigh` values each signal.
struct Load<'a, W> {
    plan: &'a Plan<'a>,
    raising_hooks: &'a Set<Hook>,
    row: usize,
    weigh: W,
}

impl<W: FnMut(Link) -> u64> Load<'_, W> {
    fn effect(&mut self, effect: &Effect, hook: Option<MemberId>) -> u64 {
        let links = effect.raises.iter().map(|raise| Link {
            raised: Signal::Event(raise.event.id),
            row: self.row,
            hook,
            span: Some(raise.event.ident.span()),
        });
        links.map(&mut self.weigh).fold(0, u64::saturating_add)
    }

    fn hooks(&mut self, hook: Hook, set: &[StateId]) -> u64 {
        let plan = self.plan;
        if !self.raising_hooks.contains(&hook) || plan.budget.is_spent() {
            return 0;
        }
        plan.budget.spend(4);
        let mut total = 0_u64;
        for part in plan.split(set) {
            let state = part[0];
            let mut load = self.hooks(hook, &part[1..]);
            for &id in plan.hooks_of(hook, state) {
                load = load.saturating_add(self.effect(&plan.row_of(plan.member(id)).effect, Some(id)));
            }
            if hook == Hook::Exit {
                load = load.saturating_add(self.discards(state));
            }
            total = if plan.tree.is_region(state) { total.saturating_add(load) } else { total.max(load) };
        }
        total
    }

    fn discards(&mut self, parent: StateId) -> u64 {
        self.plan
            .stacks
            .get(&parent)
            .map_or(0, |stack| self.hooks(Hook::Exit, &stack.savable).saturating_mul(stack.room as u64))
    }

    fn leaving(&mut self, hook: Hook, member: &Member, roots: impl FnOnce() -> Vec<StateId>) -> u64 {
        if self.raising_hooks.contains(&hook) { self.hooks(hook, &self.plan.active_under(member, &roots())) } else { 0 }
    }

    fn arriving(&mut self, hook: Hook, set: &[StateId], route: &Route) -> u64 {
        let done = self.plan.newly_done(set, route).into_iter().map(|state| Link {
            raised: Signal::Done(state),
            row: self.row,
            hook: None,
            span: None,
        });
        done.map(&mut self.weigh).fold(0, u64::saturating_add).saturating_add(self.hooks(hook, set))
    }

    fn movement(&mut self, member: &Member, movement: &Move, jump: &Jump) -> u64 {
        let plan = self.plan;
        if self.raising_hooks.is_empty() && plan.on_done.is_empty() {
            return 0;
        }
        let route = jump.destination().map(Route::of).unwrap_or_default();
        let mut worst = 0;
        match movement {
            Move::Stay => {}
            Move::Go { outermost } => {
                for &entered in outermost {
                    let displaced = || plan.displaced(member, entered, route.0[0].0);
                    let mut load = self.leaving(Hook::Exit, member, displaced);
                    if self.raising_hooks.contains(&Hook::Exit)
                        && displaced().into_iter().any(|left| plan.may_discard(left, entered))
                    {
                        load = load.saturating_add(self.discards(plan.tree.parent(entered)));
                    }
                    worst = worst.max(load.saturating_add(self.arriving(
                        Hook::Enter,
                        &plan.entered(entered, &route),
                        &route,
                    )));
                }
            }
            &Move::Push { child, restarts } => {
                let saved = || {
                    plan.active_children(member, plan.tree.parent(child))
                        .into_iter()
                        .filter(|&active| !restarts || active != child)
                        .collect()
                };
                let leaving = self.leaving(Hook::Suspend, member, saved).max(if restarts {
                    self.leaving(Hook::Exit, member, || vec![child])
                } else {
                    0
                });
                worst = leaving.saturating_add(self.arriving(Hook::Enter, &plan.entered(child, &route), &route));
            }
            Move::Pop { parents } => {
                for &parent in parents {
                    for child in plan.active_children(member, parent) {
                        let beneath = plan.beneath(child);
                        for saved in plan.split(&beneath) {
                            let leaving = self.leaving(Hook::Exit, member, || vec![child]);
                            worst = worst.max(leaving.saturating_add(self.arriving(Hook::Resume, saved, &route)));
                        }
                    }
                }
            }
        }
        worst
    }

    fn member(&mut self, member: &Member) -> u64 {
        let row = self.plan.row_of(member);
        self.row = member.row;
        let mut worst = 0;
        for (index, (movement, jump)) in member.moves.iter().zip(row.target.jumps()).enumerate() {
            let by_arm = row.target.arms().get(index).map_or(0, |arm| self.effect(&arm.effect, None));
            worst = worst.max(by_arm.saturating_add(self.movement(member, movement, jump)));
        }
        worst.saturating_add(self.effect(&row.effect, None))
    }

    /// At most one row fires for each lane in which a source starts.
    fn occasion(&mut self, members: &[MemberId]) -> u64 {
        let plan = self.plan;
        let mut by_lane: Map<usize, u64> = Map::new();
        for member in members.iter().map(|&id| plan.member(id)).take_while(|_| !plan.budget.is_spent()) {
            let worst = by_lane.get_or_default(plan.slots.lanes.of(member.source).start);
            *worst = self.member(member).max(*worst);
        }
        by_lane.into_values().fold(0, u64::saturating_add)
    }
}

impl Plan<'_> {
    /// The states that can be on top of the stack while `child` is active.
    pub fn beneath(&self, child: StateId) -> Vec<StateId> {
        let saved = self.stacks.get(&self.tree.parent(child)).and_then(|stack| stack.beneath.get(&child));
        self.budget.spend(saved.map_or(1, Set::len));
        saved.into_iter().flatten().copied().collect()
    }

    /// Whether a row from `left` to its sibling `entered` can discard a saved state.
    pub fn may_discard(&self, left: StateId, entered: StateId) -> bool {
        self.stacks.get(&self.tree.parent(entered)).is_some_and(|stack| {
            let has_saved = stack.beneath.get(&left).is_some_and(|saved| !saved.is_empty());
            left != entered
                && has_saved
                && (!stack.can_pop.contains(&entered) || stack.savable.binary_search(&entered).is_ok())
        })
    }

    pub fn members_on(&self, signal: Signal) -> &[MemberId] {
        match signal {
            Signal::Event(event) => &self.on_event[event.0],
            Signal::Done(state) => self.on_done.get(&state).map_or(&[], Vec::as_slice),
        }
    }

    /// The kinds of hook of which some raise an event.
    pub fn raising_hooks(&self) -> Set<Hook> {
        let raises = |id: &MemberId| !self.row_of(self.member(*id)).effect.raises.is_empty();
        self.hooks.iter().filter(|(_, members)| members.iter().any(raises)).map(|(&(hook, _), _)| hook).collect()
    }
}

pub fn analyse<'a>(plan: &'a Plan<'a>) -> Raises {
    let mut raises = Raises::default();
    if plan.on_done.is_empty() && plan.model.rows.iter().all(|row| row.raised().next().is_none()) {
        return raises;
    }
    let raising_hooks = &plan.raising_hooks();
    for signal in plan.model.event_ids().map(Signal::Event).chain(plan.on_done.keys().copied().map(Signal::Done)) {
        let links = raises.links.get_or_default(signal);
        let weigh = |link: Link| {
            links.get_or_insert_with(link.raised, || link);
            0
        };
        Load { plan, raising_hooks, row: 0, weigh }.occasion(plan.members_on(signal));
    }

    // No signal in the queue descends from another, so the queue is never longer than the number
    // of leaves in the tree of what raises what. A signal's weight is that number.
    let mut weights: Map<Signal, u64> = Map::new();
    let mut busiest = (0, None);
    for signal in raises.raised_first() {
        let weigh = |link: Link| weights.get(&link.raised).copied().unwrap_or(1);
        let load = Load { plan, raising_hooks, row: 0, weigh }.occasion(plan.members_on(signal));
        busiest = busiest.max((load, raises.links[&signal].values().next().map(|link| link.row)));
        weights.insert(signal, load.max(1));
    }

    let mut load = Load { plan, raising_hooks, row: 0, weigh: |link: Link| weights[&link.raised] };
    for members in plan.timers.iter().map(|timer| &timer.members).chain([&plan.on_tick]) {
        busiest = busiest.max((load.occasion(members), members.first().map(|&id| plan.member(id).row)));
    }
    let everything: Vec<StateId> = plan.tree.subtree(ROOT).collect();
    let start = plan.entered(ROOT, &Route::default());
    let (stop, update) = (load.hooks(Hook::Exit, &everything), load.hooks(Hook::Update, &everything));
    let jump = if plan.can_bypass_table() {
        stop.saturating_add(load.arriving(Hook::Enter, &everything, &Route::default()))
    } else {
        0
    };
    let longest =
        [busiest.0, stop, update, jump, load.arriving(Hook::Enter, &start, &Route::default()), 1].into_iter().max();
    Raises { queue: longest.unwrap_or(1), busiest_row: busiest.1, ..raises }
}

impl Raises {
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
                        let cycle: Vec<Link> = taken[depth..].iter().copied().chain([link]).collect();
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
