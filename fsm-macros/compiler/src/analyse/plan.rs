//! What the other analyses, the checks and the generators all build on.

use super::schedule::{Schedule, in_turn, turn_order};
use super::shadow::drop_shadowed;
use super::slots::Slots;
use super::stacks::{self, Stack};
use super::start::Start;
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Lowered, Member, MemberId, Reading, Response, response};
use crate::model::{EventId, Model, StateId, Tree};
use crate::ordered::{Map, Set};
use crate::rust::Type;

pub struct Plan<'a> {
    pub model: &'a Model,
    pub tree: &'a Tree,
    pub lowered: &'a Lowered<'a>,
    pub schedule: Schedule<'a>,
    /// The members that anything can make fire.
    pub live: Set<MemberId>,
    /// The states with `done` rows, in the order in which they get their turn.
    pub done_turns: Vec<StateId>,
    /// By the parent whose children are saved.
    pub stacks: Map<StateId, Stack>,
    /// The events that a row can defer.
    pub kept: Vec<EventId>,
    pub slots: Slots,
    pub start: Start,
}

impl<'a> Plan<'a> {
    pub fn new(
        model: &'a Model,
        lowered: &'a Lowered<'a>,
        reading: Reading,
        budget: &mut Budget,
    ) -> Result<Self, OverBudget> {
        let (tree, mut schedule) = (&model.tree, Schedule::new(model, lowered));
        drop_shadowed(&mut schedule, tree, reading, &Set::new(), budget, &mut |_, _, _| Ok(()))?;
        let mut stacks = stacks::analyse(model, lowered, &schedule.live(), budget)?;

        // A `push` that always finds room hides later rows as any other row does.
        let never_full = stacks::never_full(&stacks);
        if !never_full.is_empty() {
            drop_shadowed(&mut schedule, tree, reading, &never_full, budget, &mut |_, _, _| Ok(()))?;
            stacks = stacks::analyse(model, lowered, &schedule.live(), budget)?;
        }
        schedule.add_hooks(model, lowered, &stacks.values().concat_map(|stack| &stack.savable).copied().gather());

        let (live, done_turns) = (schedule.live(), in_turn(tree, schedule.on_done.keys().copied().gather()));
        let slots = Slots::new(model, lowered, &schedule, &live, &stacks);
        let start = Start::new(model, &lowered.start, &schedule);
        let is_kept = |event: &EventId| schedule.on_event[event.0].iter().any(|it| response(it.row) == Response::Defer);
        let kept = model.event_ids().filter(is_kept).gather();
        Ok(Self { model, tree, lowered, schedule, live, done_turns, stacks, kept, slots, start })
    }

    pub fn is_live(&self, member: &Member) -> bool {
        self.live.contains(&member.id)
    }

    pub fn live_members(&self) -> impl Iterator<Item = &'a Member<'a>> {
        self.live.iter().map(|id| &self.lowered.members[id.0])
    }

    pub fn can_keep(&self, event: EventId) -> bool {
        self.kept.binary_search(&event).is_ok()
    }

    /// The types of the user's values that a machine can hold: its data, and the payloads of kept events.
    pub fn stored_types(&self) -> Vec<&'a Type> {
        let data = self.tree.states.iter().concat_map(|state| &state.data).map(|datum| &datum.ty);
        let payloads = self.kept.iter().concat_map(|&event| &self.model.event(event).declared.payload);
        data.chain(payloads.concat_map(|payload| &payload.fields).map(|field| &field.ty)).gather()
    }

    /// The place of `state` in `done_turns`.
    pub fn done_turn(&self, state: StateId) -> usize {
        self.done_turns.partition_point(|&earlier| turn_order(self.tree, earlier) < turn_order(self.tree, state))
    }

    /// Whether a member is left out because of a row that a name in its pattern may keep from matching.
    pub fn trusts_a_name(&self) -> bool {
        let has_name = |&row: &usize| self.model.rows[row].lone_names().next().is_some();
        self.schedule.shadowed_by.values().flatten().any(has_name)
    }
}
