//! The events of the option `trace`, which `docs/tracing.md` lists.

use core::fmt::Display;

use super::{Active, Fired, Leaf, Source, Unhandled};
use crate::newer_std::written_by;

fn states<S: Leaf, const REST: usize>(active: Active<S, REST>) -> impl Display {
    written_by(move |f| {
        let mut leaves = active.leaves().enumerate();
        leaves.try_for_each(|(index, leaf)| write!(f, "{}{leaf:?}", if index > 0 { "+" } else { "" }))
    })
}

pub fn fired<S: Leaf, const REST: usize>(source: &Source, fired: Fired, from: Active<S, REST>, to: Active<S, REST>) {
    let Source { table, file, lines } = *source;
    tracing::debug!(
        target: "fsm",
        machine = table.name(),
        from = %states(from),
        to = %states(to),
        trigger = fired.event.map_or_else(|| table.row_at(fired.row).trigger(), |event| table.event_at(event).name()),
        file,
        line = lines[fired.row],
        "row fired",
    );
}

pub fn rejected<S: Leaf, const REST: usize>(source: &Source, unhandled: Unhandled, active: Active<S, REST>) {
    tracing::debug!(
        target: "fsm",
        machine = source.table.name(),
        from = %states(active),
        to = %states(active),
        trigger = source.table.event_at(unhandled.event).name(),
        reason = ?unhandled.reason,
        raised = unhandled.is_raised,
        "event rejected",
    );
}
