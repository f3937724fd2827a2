//! Works out what matters to some states: the members that move them, and all that has a say in whether those fire.

use crate::analyse::{Plan, Signal};
use crate::lean::Lean;
use crate::lower::{Done, Member, Need, Position, Step};
use crate::model::{EventId, ROOT, StateId, Tree, Trigger};
use crate::ordered::{Map, Set};
use crate::syntax::Hook;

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

pub struct Closure<'a> {
    pub plan: &'a Plan<'a>,
    pub occasions: Vec<(Occasion, &'a [&'a Member<'a>])>,
    /// The members that can change what is in a position, and those that can raise an event.
    movers: Map<Position, Vec<&'a Member<'a>>>,
    raisers: Map<EventId, Vec<&'a Member<'a>>>,
    /// By member: its places in `occasions`.
    tried_on: Vec<Vec<usize>>,
    /// By occasion: the members that do not matter so far.
    outsiders: Vec<Vec<&'a Member<'a>>>,
    pub watches: Vec<bool>,
    pub follows: Vec<bool>,
    pub includes: Vec<bool>,
    pub events: Set<EventId>,
    pending: Vec<&'a Member<'a>>,
}

impl<'a> Closure<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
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

    pub fn watch(&mut self, state: StateId) {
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

    pub fn complete(&mut self) {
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

    pub fn keepable(&self) -> Vec<EventId> {
        self.plan.kept.iter().copied().filter(|event| self.events.contains(event)).gather()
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
