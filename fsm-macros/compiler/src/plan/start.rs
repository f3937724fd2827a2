//! What a new machine enters.

use super::{Plan, Route};
use crate::model::{ROOT, StateId};
use crate::syntax::Hook;

#[derive(Default)]
pub struct Start {
    pub states: Vec<StateId>,
    /// The data that `new` must be given, by state and index.
    pub needed: Vec<(StateId, usize)>,
    /// Whether starting runs none of the user's code.
    pub is_const: bool,
}

impl Start {
    pub(super) fn new(plan: &Plan) -> Self {
        let tree = plan.tree;
        let states = plan.entered(tree[ROOT].children[0], &Route::default());
        let data =
            states.iter().flat_map(|&state| tree[state].data.iter().enumerate().map(move |datum| (state, datum)));
        let needed = data.clone().filter(|(_, (_, datum))| datum.default.is_none());
        let runs_code = |&state: &StateId| {
            let mut timers = plan.slots.timers_of[state.0].iter().map(|&timer| plan.timers[timer].timer);
            !plan.hooks_of(Hook::Enter, state).is_empty() || timers.any(|timer| timer.delay.code().is_some())
        };
        Self {
            needed: needed.map(|(state, (index, _))| (state, index)).collect(),
            is_const: data.flat_map(|(_, (_, datum))| &datum.default).all(|default| default.is_literal())
                && !states.iter().any(runs_code)
                && plan.newly_done(&states, &Route::default()).is_empty(),
            states,
        }
    }
}

impl Plan<'_> {
    /// Whether the machine can be made from nothing, without waiting.
    pub fn has_default(&self) -> bool {
        let machine = &self.model.machine;
        self.start.needed.is_empty() && (self.start.is_const || machine.parameters.is_empty() && !machine.is_async)
    }
}
