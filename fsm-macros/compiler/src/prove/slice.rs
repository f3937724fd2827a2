//! The part of a table on which some states depend. What lies outside it cannot change when they are entered or left.

use crate::analyse::{Plan, Signal};
use crate::lean::Lean;
use crate::lower::{Done, Known, Member, Need, Position, Step, always_matches};
use crate::model::{EventId, ROOT, StateId, Tree, Trigger};
use crate::ordered::{Map, Set};
use crate::syntax::Hook;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Exact,
    /// Stacks are only counted, and any event that can be kept may come at any time. That allows more runs than the
    /// machine has, in far fewer situations.
    Rough,
}

/// What makes a list of members be tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occasion {
    Event(EventId),
    Tick,
    Done(StateId),
    Timer(usize),
    Hook(Hook, StateId),
    Transition,
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub member: &'a Member<'a>,
    /// Whether the user's code has a say in whether it matches.
    pub can_miss: bool,
}

pub struct Slice<'a> {
    pub precision: Precision,
    /// By state: whether it matters which of its children is active. The others count as leaves.
    pub follows: Vec<bool>,
    /// By state: whether it, or one inside it, matters.
    pub watches: Vec<bool>,
    /// By member.
    pub includes: Vec<bool>,
    /// By source, and then by occasion, in table order.
    pub trials: Vec<Vec<(Occasion, Vec<Trial<'a>>)>>,
    /// By `Hook`: whether it includes one.
    pub has_hook: [bool; Hook::ALL.len()],
    pub has_done_rows: bool,
    pub has_time: bool,
    /// The events that matter, and that a row can defer.
    pub keepable: Vec<EventId>,
    /// The parents whose stack is only counted.
    pub counted: Vec<StateId>,
}

impl<'a> Slice<'a> {
    pub fn new(plan: &'a Plan<'a>, states: &[StateId], precision: Precision) -> Self {
        let mut closure = Closure::new(plan);
        states.iter().for_each(|&state| closure.watch(state));
        closure.complete();
        // Any row that fires starts a round, and any error ends one.
        if precision == Precision::Exact && !closure.keepable().is_empty() {
            return Self::whole(plan);
        }
        closure.into_slice(precision)
    }

    pub fn whole(plan: &'a Plan<'a>) -> Self {
        let mut closure = Closure::new(plan);
        closure.watches.fill(true);
        closure.follows = plan.tree.states.iter().map(|state| !state.is_leaf()).gather();
        closure.events.extend(plan.model.event_ids());
        for member in plan.live_members() {
            let can_fail = member.row.later_code().any(|code| member.row.can_fail_in(code));
            closure.includes[member.id.0] = !member.row.is_hook() || can_fail || member.row.raised().next().is_some();
        }
        closure.into_slice(Precision::Exact)
    }

    /// Whether a situation lists the kept events.
    pub fn keeps_events(&self) -> bool {
        matches!(self.precision, Precision::Exact) && !self.keepable.is_empty()
    }

    pub fn sees(&self, position: Position) -> bool {
        match position {
            Position::Own(state) => self.watches[state.0],
            Position::ChildOf(parent) => self.follows[parent.0],
        }
    }

    pub fn trials(&self, source: StateId, occasion: Occasion) -> &[Trial<'a>] {
        let lists = &self.trials[source.0];
        lists.binary_search_by(|(other, _)| other.cmp(&occasion)).map_or(&[], |place| &lists[place].1)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.precision == other.precision && self.watches == other.watches && self.includes == other.includes
    }
}

/// Each occasion with the members that it tries.
fn occasions<'a>(plan: &'a Plan<'a>) -> Vec<(Occasion, &'a [&'a Member<'a>])> {
    let (schedule, mut all) = (&plan.schedule, Vec::new());
    for signal in schedule.signals() {
        all.push((signal.into(), schedule.members_on(signal)));
    }
    all.extend([(Occasion::Tick, &schedule.on_tick[..]), (Occasion::Transition, &schedule.on_transition[..])]);
    for (index, timer) in schedule.timers.iter().enumerate() {
        all.push((Occasion::Timer(index), &timer.members));
    }
    for (&(hook, state), members) in &schedule.hooks {
        all.push((Occasion::Hook(hook, state), members));
    }
    all
}

impl From<Signal> for Occasion {
    fn from(signal: Signal) -> Self {
        match signal {
            Signal::Event(event) => Self::Event(event),
            Signal::Done(state) => Self::Done(state),
        }
    }
}

/// Works out what matters: the members that move a state which matters, and all that has a say in whether they fire.
struct Closure<'a> {
    plan: &'a Plan<'a>,
    occasions: Vec<(Occasion, &'a [&'a Member<'a>])>,
    /// The members that can change what is in a position, and those that can raise an event.
    movers: Map<Position, Vec<&'a Member<'a>>>,
    raisers: Map<EventId, Vec<&'a Member<'a>>>,
    /// By member: its places in `occasions`.
    tried_on: Vec<Vec<usize>>,
    /// By occasion: the members that do not matter so far.
    outsiders: Vec<Vec<&'a Member<'a>>>,
    watches: Vec<bool>,
    follows: Vec<bool>,
    includes: Vec<bool>,
    events: Set<EventId>,
    pending: Vec<&'a Member<'a>>,
}

impl<'a> Closure<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        let (states, members, occasions) = (plan.tree.states.len(), plan.lowered.members.len(), occasions(plan));
        let (mut movers, mut raisers) = (Map::<_, Vec<_>>::new(), Map::<_, Vec<_>>::new());
        for member in plan.live_members() {
            for movement in &member.moves {
                for position in movement.courses.iter().filter_map(|course| course.position()) {
                    movers.get_or_default(position).push(member);
                }
                movement.raises().for_each(|raise| raisers.get_or_default(raise.event.id).push(member));
            }
        }
        let mut tried_on = vec![Vec::new(); members];
        for (place, (_, members)) in occasions.iter().enumerate() {
            members.iter().for_each(|member| tried_on[member.id.0].push(place));
        }
        Self {
            plan,
            outsiders: occasions.iter().map(|(_, members)| members.to_vec()).gather(),
            occasions,
            movers,
            raisers,
            tried_on,
            watches: vec![false; states],
            follows: vec![false; states],
            includes: vec![false; members],
            events: Set::new(),
            pending: Vec::new(),
        }
    }

    fn watch(&mut self, state: StateId) {
        let tree = self.plan.tree;
        if state == ROOT || std::mem::replace(&mut self.watches[state.0], true) {
            return;
        }
        self.follows[tree.parent(state).0] = true;
        for member in self.movers.remove(&Position::of(tree, state)).unwrap_or_default() {
            self.include(member);
        }
        self.watch(tree.parent(state));
    }

    fn watch_done(&mut self, done: &Done) {
        match done {
            Done::Any(leaves) => leaves.iter().for_each(|&leaf| self.watch(leaf)),
            Done::All(regions) => regions.iter().for_each(|region| self.watch_done(region)),
        }
    }

    fn include(&mut self, member: &'a Member<'a>) {
        if !std::mem::replace(&mut self.includes[member.id.0], true) {
            self.pending.push(member);
        }
    }

    fn complete(&mut self) {
        let tree = self.plan.tree;
        self.watch(tree[ROOT].children[0]);
        let mut resets: Vec<StateId> = Vec::new();
        while let Some(member) = self.pending.pop() {
            self.add_causes(member);
            for step in member.moves.iter().concat_map(|it| &it.courses).concat_map(|course| &course.steps) {
                resets.extend(if let Step::ResetIfDone(parent) = *step { Some(parent) } else { None });
            }
            if self.pending.is_empty() {
                let inside: Vec<StateId> = resets.extract_if(.., |parent| self.follows[parent.0]).gather();
                inside.into_iter().for_each(|parent| self.watch_done(&Done::of(tree, parent)));
            }
        }
    }

    /// Adds what decides whether `member` fires.
    fn add_causes(&mut self, member: &'a Member<'a>) {
        let (plan, tree) = (self.plan, self.plan.tree);
        member.row.except.iter().chain([&member.source]).for_each(|&state| self.watch(state));
        match &member.moves[0].need {
            Some(Need::Room { child, .. }) => self.watch(*child),
            Some(Need::Saved(parents)) => parents.iter().for_each(|&parent| self.watch(tree[parent].children[0])),
            None => {}
        }
        if matches!(member.row.trigger, Trigger::Done) {
            self.watch_done(&Done::of(tree, member.source));
        }
        for place in self.tried_on[member.id.0].clone() {
            let (occasion, mut outsiders) = (self.occasions[place].0, std::mem::take(&mut self.outsiders[place]));
            outsiders.retain(|&other| {
                let has_a_say = match occasion {
                    Occasion::Event(event) => plan.can_keep(event) || can_stop(tree, other, member),
                    Occasion::Tick => can_stop(tree, other, member),
                    // A later row can spend the timer.
                    Occasion::Timer(_) => true,
                    Occasion::Done(_) => other.id < member.id,
                    Occasion::Hook(..) | Occasion::Transition => false,
                };
                if has_a_say {
                    self.include(other);
                }
                !self.includes[other.id.0]
            });
            self.outsiders[place] = outsiders;
            if let Occasion::Event(event) = occasion
                && self.events.insert(event)
            {
                self.raisers.remove(&event).unwrap_or_default().into_iter().for_each(|raiser| self.include(raiser));
            }
        }
    }

    fn keepable(&self) -> Vec<EventId> {
        self.plan.kept.iter().copied().filter(|event| self.events.contains(event)).gather()
    }

    fn into_slice(self, precision: Precision) -> Slice<'a> {
        let (plan, tree, keepable) = (self.plan, self.plan.tree, self.keepable());
        let mut by_source: Vec<Map<Occasion, Vec<Trial>>> = vec![Map::new(); tree.states.len()];
        let (mut has_hook, mut has_done_rows, mut has_time) = ([false; Hook::ALL.len()], false, !keepable.is_empty());
        for &(occasion, members) in &self.occasions {
            for &member in members.iter().filter(|member| self.includes[member.id.0]) {
                let event = if let Occasion::Event(event) = occasion { Some(event) } else { None };
                let can_miss = !always_matches(member.row, Known::all_but_code(event));
                by_source[member.source.0].get_or_default(occasion).push(Trial { member, can_miss });
                has_time |= matches!(occasion, Occasion::Tick | Occasion::Timer(_) | Occasion::Hook(Hook::Update, _));
                has_done_rows |= matches!(occasion, Occasion::Done(_));
                if let Occasion::Hook(hook, _) = occasion {
                    has_hook[hook as usize] = true;
                }
            }
        }
        // To discard a saved state runs its `exit` hooks, so it must be known.
        let has_exit = |state: StateId| by_source[state.0].contains_key(&Occasion::Hook(Hook::Exit, state));
        let can_count = |&parent: &StateId| self.follows[parent.0] && !tree.subtree(parent).skip(1).any(has_exit);
        Slice {
            precision,
            counted: plan.stacks.keys().copied().filter(|it| precision == Precision::Rough && can_count(it)).gather(),
            follows: self.follows,
            watches: self.watches,
            includes: self.includes,
            trials: by_source.into_iter().map(|lists| lists.into_iter().gather()).gather(),
            has_hook,
            has_done_rows,
            has_time: has_time && plan.slots.keeps_time,
            keepable,
        }
    }
}

/// Whether `earlier` can keep `member` from firing in the same search, other than by leaving its source.
fn can_stop(tree: &Tree, earlier: &Member, member: &Member) -> bool {
    if earlier.id >= member.id || !tree.can_be_active_together(earlier.source, member.source) {
        return false;
    }
    let positions = member.moves.iter().concat_map(|it| &it.courses).filter_map(|course| course.position());
    let is_in_the_way = positions.map(Position::scope).any(|scope| tree.contains(scope, earlier.source));
    !tree.are_orthogonal(earlier.source, member.source)
        || earlier.row.index == member.row.index
        || earlier.row.attempt_can_fail()
        || is_in_the_way && earlier.moves.iter().any(|movement| !movement.stays())
}
