//! The events of the option `trace`, which `docs/tracing.md` lists.

use core::fmt::Display;

use super::{Active, Fate, Fired, Leaf, Unhandled};
use crate::Table;
use crate::newer_std::written_by;

fn states<S: Leaf, const REST: usize>(active: Active<S, REST>) -> impl Display {
    written_by(move |f| {
        let mut leaves = active.leaves().enumerate();
        leaves.try_for_each(|(index, leaf)| write!(f, "{}{leaf:?}", if index > 0 { "+" } else { "" }))
    })
}

pub fn fired<S: Leaf, const REST: usize>(
    table: &'static Table,
    fired: Fired,
    from: Active<S, REST>,
    to: Active<S, REST>,
) {
    let row = table.row_at(fired.row);
    tracing::debug!(
        target: "fsm",
        machine = table.name(),
        from = %states(from),
        to = %states(to),
        trigger = table.trigger_name(fired.row, fired.event),
        file = row.file(),
        line = row.line(),
        "row fired",
    );
}

pub fn rejected<S: Leaf, const REST: usize>(table: &'static Table, unhandled: Unhandled, active: Active<S, REST>) {
    tracing::debug!(
        target: "fsm",
        machine = table.name(),
        from = %states(active),
        to = %states(active),
        trigger = table.event_at(unhandled.event).name(),
        reason = ?unhandled.reason,
        raised = unhandled.is_raised,
        "event rejected",
    );
}

pub fn kept<S: Leaf, const REST: usize>(table: &'static Table, event: usize, fate: Fate, active: Active<S, REST>) {
    let message = match fate {
        Fate::Deferred => "event deferred",
        Fate::Expired => "deferred event expired",
        Fate::Replaced => "deferred event replaced",
        Fate::Dropped => "deferred event dropped",
    };
    tracing::debug!(
        target: "fsm",
        machine = table.name(),
        from = %states(active),
        to = %states(active),
        trigger = table.event_at(event).name(),
        "{message}",
    );
}

/// For a move without a row.
pub fn moved<S: Leaf, const REST: usize>(
    table: &'static Table,
    message: &str,
    from: Active<S, REST>,
    to: Active<S, REST>,
) {
    tracing::debug!(target: "fsm", machine = table.name(), from = %states(from), to = %states(to), "{message}");
}
