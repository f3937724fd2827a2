//! A machine's table, as the page is sent it. `page/types.js` has the same shapes.

use std::string::ToString;
use std::vec::Vec;

use serde_json::{Value, json};

use super::__watch::Description;
use crate::__private::Length;
use crate::table::{StateInfo, TriggerKind};

pub fn described(Description { table, shape, svg, parts }: &Description) -> Value {
    let states = table.states().zip(&shape[1..]).map(|(state, shape)| {
        let timers = shape.timers.iter().map(|timer| {
            let length = match timer.length {
                Length::Time(time) => time.map(|time| time.as_secs_f64()),
                Length::Ticks(ticks) => ticks.map(f64::from),
            };
            json!({ "trigger": timer.trigger, "length": length })
        });
        json!({
            "name": state.name(),
            "parent": state.parent().map(StateInfo::index),
            "leaves": [shape.leaves.start, shape.leaves.end],
            "lane": shape.lanes.start,
            "isLeaf": state.is_leaf(),
            "isParallel": state.is_parallel(),
            "data": shape.data,
            "timers": Vec::from_iter(timers),
        })
    });
    let rows = table.rows().map(|row| {
        json!({
            "text": row.to_string(),
            "trigger": row.trigger(),
            "guard": row.guard(),
            "attempt": row.attempt(),
            "target": row.target(),
            "isHook": row.trigger_kind() == TriggerKind::Hook,
            "part": parts.get(row.index()).filter(|part| !part.is_empty()),
            "file": row.file(),
            "line": row.line(),
            "sources": Vec::from_iter(row.sources().map(StateInfo::index)),
            "excepted": Vec::from_iter(row.excepted().map(StateInfo::index)),
            "events": Vec::from_iter(row.events().map(|event| event.name())),
        })
    });
    json!({
        "name": table.name(),
        "svg": svg,
        "states": Vec::from_iter(states),
        "events": Vec::from_iter(table.events().map(|event| event.name())),
        "rows": Vec::from_iter(rows),
    })
}
