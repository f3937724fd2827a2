//! What a new machine needs.

use super::arrivals::newly_done;
use super::schedule::Schedule;
use crate::lower::Move;
use crate::model::{Model, StateId};
use crate::syntax::Hook;

pub struct Start {
    pub states: Vec<StateId>,
    /// The data that `new` must be given, by state and index.
    pub needed: Vec<(StateId, usize)>,
    /// Whether starting runs none of the user's code.
    pub is_const: bool,
    /// Whether the machine can be made from nothing, without waiting or failing.
    pub has_default: bool,
}

impl Start {
    pub fn new(model: &Model, start: &Move, schedule: &Schedule) -> Self {
        let (tree, machine) = (&model.tree, &model.machine);
        let states = start.entered().map(|top| start.route.entered(tree, top)).unwrap_or_default();
        let (mut needed, mut is_const) = (Vec::new(), newly_done(tree, schedule, &states, &start.route).is_empty());
        is_const &= schedule.on_transition.is_empty();
        for &state in &states {
            is_const &= schedule.hooks_of(Hook::Enter, state).is_empty();
            for (index, datum) in tree[state].data.iter().enumerate() {
                match &datum.default {
                    Some(default) => is_const &= default.is_literal(),
                    None => needed.push((state, index)),
                }
            }
        }
        let mut started = schedule.timers.iter().filter(|timer| states.binary_search(&timer.state).is_ok());
        is_const &= started.all(|timer| timer.timer.delay.code().is_none());
        let has_default = needed.is_empty()
            && (is_const || machine.parameters.is_empty() && !machine.is_async && machine.error.is_none());
        Self { states, needed, is_const, has_default }
    }
}
