//! The part of a table on which some states depend. What lies outside it cannot change when they are entered or left.

use super::closure::{Closure, Occasion};
use crate::analyse::Plan;
use crate::lean::Lean;
use crate::lower::{Condition, Known, Member, Position, conditions};
use crate::model::{EventId, Row, StateId};
use crate::ordered::Map;
use crate::syntax::Hook;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Exact,
    /// Stacks are only counted, and any event that can be kept may come at any time. That allows more runs than the
    /// machine has, in far fewer situations.
    Rough,
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub member: &'a Member<'a>,
    /// Whether the user's code has a say in whether it matches.
    pub can_miss: bool,
    /// The same where its attempt is not run.
    pub can_miss_unattempted: bool,
}

impl<'a> Trial<'a> {
    fn of(member: &'a Member<'a>, event: Option<EventId>) -> Self {
        let mut unsure = conditions(member.row);
        unsure.retain(|condition| !condition.is_sure(member.row, Known::all_but_code(event)));
        let can_miss_unattempted = unsure.iter().any(|condition| !matches!(condition, Condition::Attempt));
        Self { member, can_miss: !unsure.is_empty(), can_miss_unattempted }
    }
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
    /// Whether every hook is played and each `Detail` is noted, for a reader who is shown all that runs.
    pub is_detailed: bool,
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
        Self::of(closure, precision)
    }

    pub fn whole(plan: &'a Plan<'a>) -> Self {
        Self::with_hooks(plan, |row| row.later_code().any(|it| row.can_fail_in(it)) || row.raised().next().is_some())
    }

    #[cfg(feature = "tool")]
    pub fn detailed(plan: &'a Plan<'a>) -> Self {
        Self { has_hook: [true; Hook::ALL.len()], is_detailed: true, ..Self::with_hooks(plan, |_| true) }
    }

    /// All states and rows, and those hooks that `matter`.
    fn with_hooks(plan: &'a Plan<'a>, matter: fn(&Row) -> bool) -> Self {
        let mut closure = Closure::new(plan);
        closure.watches.fill(true);
        closure.follows = plan.tree.states.iter().map(|state| !state.is_leaf()).gather();
        closure.events.extend(plan.model.event_ids());
        for member in plan.live_members() {
            closure.includes[member.id.0] = !member.row.is_hook() || matter(member.row);
        }
        Self::of(closure, Precision::Exact)
    }

    fn of(closure: Closure<'a>, precision: Precision) -> Self {
        let (plan, tree, keepable) = (closure.plan, closure.plan.tree, closure.keepable());
        let mut by_source: Vec<Map<Occasion, Vec<Trial>>> = vec![Map::new(); tree.states.len()];
        let (mut has_hook, mut has_done_rows, mut has_time) = ([false; Hook::ALL.len()], false, !keepable.is_empty());
        for &(occasion, members) in &closure.occasions {
            for &member in members.iter().filter(|member| closure.includes[member.id.0]) {
                let event = if let Occasion::Event(event) = occasion { Some(event) } else { None };
                by_source[member.source.0].get_or_default(occasion).push(Trial::of(member, event));
                has_time |= matches!(occasion, Occasion::Tick | Occasion::Timer(_) | Occasion::Hook(Hook::Update, _));
                has_done_rows |= matches!(occasion, Occasion::Done(_));
                if let Occasion::Hook(hook, _) = occasion {
                    has_hook[hook as usize] = true;
                }
            }
        }
        // To discard a saved state runs its `exit` hooks, so it must be known.
        let has_exit = |state: StateId| by_source[state.0].contains_key(&Occasion::Hook(Hook::Exit, state));
        let can_count = |&parent: &StateId| closure.follows[parent.0] && !tree.subtree(parent).skip(1).any(has_exit);
        Self {
            precision,
            counted: plan.stacks.keys().copied().filter(|it| precision == Precision::Rough && can_count(it)).gather(),
            follows: closure.follows,
            watches: closure.watches,
            includes: closure.includes,
            trials: by_source.into_iter().map(|lists| lists.into_iter().gather()).gather(),
            has_hook,
            has_done_rows,
            has_time: has_time && plan.slots.keeps_time,
            keepable,
            is_detailed: false,
        }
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
