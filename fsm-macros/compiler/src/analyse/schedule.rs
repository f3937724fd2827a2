//! Which members each occasion tries, in order.

use std::cmp::Reverse;

use crate::lean::Lean;
use crate::lower::{Known, Lowered, Member, MemberId, always_matches, may_end_in_error};
use crate::model::{EventId, Model, StateId, Tree, Trigger};
use crate::ordered::{Map, Set, sort_by_key};
use crate::syntax::{Hook, Timer};

/// What waits in the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Signal {
    Event(EventId),
    Done(StateId),
}

/// The rows that compete for one state's `after` or `every`.
pub struct TimerPlan<'a> {
    pub state: StateId,
    /// That of the first of the rows.
    pub timer: &'a Timer,
    pub members: Vec<&'a Member<'a>>,
}

/// In a finished plan, members that can never fire are not listed.
#[derive(Default)]
pub struct Schedule<'a> {
    pub on_event: Vec<Vec<&'a Member<'a>>>,
    pub on_tick: Vec<&'a Member<'a>>,
    pub on_done: Map<StateId, Vec<&'a Member<'a>>>,
    pub timers: Vec<TimerPlan<'a>>,
    pub hooks: Map<(Hook, StateId), Vec<&'a Member<'a>>>,
    pub on_transition: Vec<&'a Member<'a>>,
    /// The earlier rows that take what a member would, on one occasion or more.
    pub shadowed_by: Map<MemberId, Set<usize>>,
}

impl<'a> Schedule<'a> {
    /// With every member that is not the hook of a state.
    pub fn new(model: &'a Model, lowered: &'a Lowered<'a>) -> Self {
        let mut schedule = Self { on_event: vec![Vec::new(); model.events.len()], ..Self::default() };
        let mut timer_indices = Map::new();
        // Rows share a timer if they spell it alike, within one `use`.
        // Even a row that is left out gives its timer a place in the order.
        for row in &model.rows {
            let Trigger::Timer(timer) = &row.trigger else { continue };
            for state in row.sources.iter().map(|source| source.state) {
                timer_indices.get_or_insert_with((state, row.origin.label(), &row.written.trigger), || {
                    schedule.timers.push(TimerPlan { state, timer, members: Vec::new() });
                    schedule.timers.len() - 1
                });
            }
        }
        for member in &lowered.members {
            match &member.row.trigger {
                Trigger::Timer(_) => {
                    let key = (member.source, member.row.origin.label(), &member.row.written.trigger);
                    schedule.timers[timer_indices[&key]].members.push(member);
                }
                Trigger::Transition(_) => schedule.on_transition.push(member),
                Trigger::Tick(_) => schedule.on_tick.push(member),
                Trigger::Done => schedule.on_done.get_or_default(member.source).push(member),
                Trigger::Events(_) => {
                    member.row.events().into_iter().for_each(|it| schedule.on_event[it.0].push(member))
                }
                Trigger::Hooks(_) | Trigger::Update(_) => {}
            }
        }
        schedule
    }

    /// Hooks come last, because only the stacks tell which states are `savable`.
    pub fn add_hooks(&mut self, model: &Model, lowered: &'a Lowered<'a>, savable: &Set<StateId>) {
        for member in &lowered.members {
            let hooks = match &member.row.trigger {
                Trigger::Hooks(hooks) => &hooks[..],
                Trigger::Update(_) => &[Hook::Update],
                _ => continue,
            };
            let (is_excepted, can_be_saved) =
                (model.excludes(member.row, member.source), savable.contains(&member.source));
            for &hook in hooks {
                let can_run = match hook {
                    Hook::Enter => !is_excepted,
                    // A discarded state is not active, so `except` does not see it.
                    Hook::Exit => !is_excepted || can_be_saved,
                    Hook::Suspend | Hook::Resume => !is_excepted && can_be_saved,
                    Hook::Update => !is_excepted && !model.tree.finishes_machine(member.source),
                };
                if can_run {
                    self.hooks.get_or_default((hook, member.source)).push(member);
                }
            }
        }
    }

    /// The members that some occasion tries.
    pub fn live(&self) -> Set<MemberId> {
        let timed = self.timers.iter().map(|timer| &timer.members);
        let lists =
            self.on_event.iter().chain([&self.on_tick, &self.on_transition]).chain(self.on_done.values()).chain(timed);
        lists.chain(self.hooks.values()).flatten().map(|member| member.id).gather()
    }

    pub fn hooks_of(&self, hook: Hook, state: StateId) -> &[&'a Member<'a>] {
        self.hooks.get(&(hook, state)).map_or(&[], Vec::as_slice)
    }

    /// Every event, and each `done` that has a row.
    pub fn signals(&self) -> Vec<Signal> {
        let events = (0..self.on_event.len()).map(|index| Signal::Event(EventId(index)));
        events.chain(self.on_done.keys().copied().map(Signal::Done)).gather()
    }

    pub fn members_on(&self, signal: Signal) -> &[&'a Member<'a>] {
        match signal {
            Signal::Event(event) => &self.on_event[event.0],
            Signal::Done(state) => self.on_done.get(&state).map_or(&[], Vec::as_slice),
        }
    }

    /// The kinds of hook of which some raise an event.
    pub fn raising_hooks(&self) -> Set<Hook> {
        let raises = |member: &&Member| member.moves[0].raises().next().is_some();
        self.hooks.iter().filter(|(_, members)| members.iter().any(raises)).map(|(&(hook, _), _)| hook).gather()
    }
}

impl Signal {
    pub fn event(self) -> Option<EventId> {
        if let Self::Event(event) = self { Some(event) } else { None }
    }
}

impl TimerPlan<'_> {
    /// Whether it can come due and fire no row.
    pub fn may_miss(&self) -> bool {
        !self.members.iter().any(|member| always_matches(member.row, Known::default()))
            || self.members.iter().any(|member| may_end_in_error(member.row))
    }

    /// Whether none of its rows leaves a state.
    pub fn stays(&self) -> bool {
        self.members.iter().concat_map(|member| &member.moves).all(|movement| movement.stays())
    }

    /// Whether it waits if it was due before `from_status`.
    pub fn can_be_overdue(&self, model: &Model) -> bool {
        model.machine.options.status && !self.timer.repeats && !self.stays()
    }
}

/// Orders states as their `done` gets its turn: children before parents, and else as declared.
pub fn turn_order(tree: &Tree, state: StateId) -> impl Ord + use<> {
    (tree[state].end, Reverse(state))
}

pub fn in_turn(tree: &Tree, mut states: Vec<StateId>) -> Vec<StateId> {
    sort_by_key(&mut states, |&state| turn_order(tree, state));
    states
}
