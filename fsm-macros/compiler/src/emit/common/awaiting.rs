//! Where the code of an `async machine` can await.

use crate::lean::Lean;
use crate::model::{Model, Row, Trigger};
use crate::rust::Code;

pub struct Awaiting {
    /// In what entering and leaving states runs: hooks, defaults and the times of timers.
    pub in_moves: bool,
    pub anywhere: bool,
}

impl Awaiting {
    pub fn of(model: &Model) -> Self {
        let defaults = model.tree.states.iter().concat_map(|state| &state.data).concat_map(|datum| &datum.default);
        let times = model.rows.iter().filter_map(|row| match &row.trigger {
            Trigger::Timer(timer) => timer.delay.code(),
            _ => None,
        });
        let hooks = model.rows.iter().filter(|row| row.is_hook()).concat_map(Row::code);
        // A part's functions are `async` by its own line.
        let has_parts = model.machine.is_async && !model.included.is_empty();
        let in_moves = has_parts || defaults.chain(times).chain(hooks).any(|code| awaits(model, code));
        let anywhere = in_moves || model.rows.iter().concat_map(Row::code).any(|code| awaits(model, code));
        Self { in_moves, anywhere }
    }
}

/// A macro such as `select!` may await too.
pub fn awaits(model: &Model, code: &Code) -> bool {
    model.machine.is_async && (code.may_await() || code.facts.calls_a_macro)
}
