//! What the page is sent. `page/types.js` has the same shapes.

use std::collections::BTreeMap;
use std::string::ToString;
use std::sync::Arc;
use std::vec::Vec;

use serde_json::{Value, json};

use super::__watch::Description;
use super::log::Moment;
use super::registry::{self, Instance};
use crate::__private::{Length, StateShape};
use crate::table::StateInfo;

/// Instances of one machine in the page's list. The filter finds the others.
const LISTED: usize = 40;

#[derive(Default)]
pub struct Poll<'a> {
    /// In lower case.
    pub filter: &'a str,
    pub follow: Option<u64>,
    pub known_machines: usize,
    /// By instance: the number of the last record, and the time of the last sample, that the page has.
    pub cursors: BTreeMap<u64, (u64, Moment)>,
}

pub fn answer(poll: &Poll<'_>, run: &str) -> Value {
    let (machines, instances, detailed) = {
        let mut registry = registry::lock();
        if let Some(followed) = poll.follow.and_then(|id| registry.instances.get(&id)).cloned() {
            registry.follow(&followed);
        }
        let instances: Vec<Arc<Instance>> = registry.instances.values().cloned().collect();
        (registry.machines.clone(), instances, registry.detailed.clone())
    };
    let mut found: Vec<Vec<&Instance>> = machines.iter().map(|_| Vec::new()).collect();
    for instance in instances.iter().filter(|instance| matches(instance, machines[instance.machine], poll.filter)) {
        found[instance.machine].push(instance);
    }
    for instances in &mut found {
        instances.sort_by_cached_key(|instance| {
            let log = instance.log();
            (log.has_ended(), log.name.is_none())
        });
    }
    let listed = found.iter().flat_map(|instances| instances.iter().take(LISTED));
    json!({
        "run": run,
        "now": registry::now(),
        "firstMachine": poll.known_machines,
        "machines": Vec::from_iter(machines.iter().skip(poll.known_machines).copied().map(machine)),
        "matching": Vec::from_iter(found.iter().map(Vec::len)),
        "listed": Vec::from_iter(listed.map(|instance| summary(instance))),
        "updates": Vec::from_iter(detailed.iter().map(|instance| update(instance, poll))),
    })
}

/// Each word of the filter must be in the name, the machine's name, an active leaf, or be the number.
fn matches(instance: &Instance, machine: &Description, filter: &str) -> bool {
    filter.split_whitespace().all(|word| {
        let has = |text: &str| text.to_lowercase().contains(word);
        let log = instance.log();
        let leaves = log.records.back().map_or(&[][..], |record| &record.leaves);
        let is_active = |state: &&StateShape| leaves.iter().any(|&leaf| state.leaves.contains(&usize::from(leaf)));
        word.trim_start_matches('#').parse() == Ok(instance.id)
            || has(machine.table.name())
            || log.name.as_deref().is_some_and(has)
            || machine.shape[1..].iter().filter(is_active).any(|state| has(state.name))
    })
}

fn summary(instance: &Instance) -> Value {
    let (name, ended, leaves) = {
        let log = instance.log();
        (log.name.clone(), log.has_ended(), log.records.back().map(|record| record.leaves.clone()))
    };
    let leaves = leaves.unwrap_or_default();
    json!({ "id": instance.id, "machine": instance.machine, "name": name, "ended": ended, "leaves": leaves })
}

/// The last record that the page has is sent again, since it may have repeated.
fn update(instance: &Instance, poll: &Poll<'_>) -> Value {
    let (last_record, last_sample) = poll.cursors.get(&instance.id).copied().unwrap_or_default();
    let (first, records, samples) = {
        let log = instance.log();
        let first = last_record.max(log.dropped);
        let records = log.records.iter().skip((first - log.dropped) as usize);
        let samples = log.samples.iter().filter(|sample| sample.at > last_sample);
        (first, Vec::from_iter(records.cloned()), Vec::from_iter(samples.cloned()))
    };
    json!({ "instance": summary(instance), "first": first, "records": records, "samples": samples })
}

fn machine(Description { table, shape, svg }: &Description) -> Value {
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
