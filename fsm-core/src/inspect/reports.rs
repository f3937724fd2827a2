//! What the page is sent when it asks what is new. `page/types.js` has the same shapes.

use std::sync::Arc;
use std::vec::Vec;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::described::described;
use super::log::{Log, Topic};
use super::record::{Moment, Move, Note, Sample};
use super::registry::{self, Instance};
use super::{clock, texts};

#[derive(Default)]
pub struct Poll {
    /// The `now` of the last answer that the page has.
    pub since: Moment,
    pub follow: Option<u64>,
    pub known_machines: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer<'a> {
    run: &'a str,
    /// All that came before this is in the answer.
    now: Moment,
    first_machine: usize,
    machines: Vec<Value>,
    counts: Vec<Vec<Option<(u64, Moment)>>>,
    updates: Updates,
    /// If instances were removed since the page last asked: the ranges of the ids that are left.
    left: Option<Vec<[u64; 2]>>,
}

/// Each is written out as soon as it is made, so that those of a crowd are never in memory together.
struct Updates {
    instances: Vec<Arc<Instance>>,
    since: Moment,
}

impl Serialize for Updates {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.instances.iter().filter_map(|instance| update(instance, self.since)))
    }
}

#[derive(Serialize)]
struct Update {
    instance: Summary,
    /// How many moves came before those in `records`.
    first: u64,
    /// In order of time. Only an instance with details sends its notes.
    records: Vec<Sent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<Vec<Sample>>,
}

#[derive(Serialize)]
struct Summary {
    id: u64,
    machine: usize,
    name: Option<Arc<str>>,
    ordinal: u64,
    born: Moment,
    ended: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Sent {
    Move(Move),
    Note {
        topic: Topic,
        /// How many of the topic came before it.
        number: u64,
        #[serde(flatten)]
        note: Note,
    },
}

pub fn answer<'a>(&Poll { since, follow, known_machines }: &Poll, run: &'a str) -> Answer<'a> {
    texts::note_reader();
    follow.into_iter().for_each(|id| registry::lock().follow(id));
    let now = clock::now();
    let (machines, instances, forgotten) = {
        let registry = registry::lock();
        (registry.machines.clone(), Vec::from_iter(registry.instances.values().cloned()), registry.forgotten)
    };
    let runs_of_ids = instances.chunk_by(|one, next| one.id + 1 == next.id);
    Answer {
        run,
        now,
        first_machine: known_machines,
        machines: machines.iter().skip(known_machines).map(|(machine, _)| described(machine.description)).collect(),
        counts: machines.iter().map(|(machine, _)| machine.tally.read()).collect(),
        left: forgotten
            .filter(|&forgotten| forgotten >= since)
            .map(|_| runs_of_ids.map(|run| [run[0].id, run[run.len() - 1].id]).collect()),
        updates: Updates { instances, since },
    }
}

fn update(instance: &Instance, since: Moment) -> Option<Update> {
    let log = instance.log();
    if log.changed < since && log.detailed.is_none() {
        return None;
    }
    let (first, moves) = log.moves.after(|it| it.record.at < since);
    let mut records = Vec::from_iter(moves.cloned().map(Sent::Move));
    if let Some(detailed) = &log.detailed {
        // The page was sent no note while the instance had no details.
        records.extend(notes(&log, if detailed.since < since { since } else { 0 }));
    }
    let samples =
        log.detailed.as_ref().map(|it| it.samples.iter().filter(|sample| sample.at >= since).cloned().collect());
    let (name, ended) = (log.name.clone(), log.has_ended());
    drop(log);
    records.sort_by_key(|(Sent::Move(Move { record, .. }) | Sent::Note { note: Note { record, .. }, .. })| record.at);
    let &Instance { id, ref machine, ordinal, born, .. } = instance;
    let instance = Summary { id, machine: machine.index, name, ordinal, born, ended };
    Some(Update { instance, first, records, samples })
}

/// Those that are new or have repeated.
fn notes(log: &Log, since: Moment) -> impl Iterator<Item = Sent> {
    Topic::ALL.into_iter().filter_map(|topic| Some((topic, log.notes(topic)?))).flat_map(move |(topic, shelf)| {
        let (first, notes) = shelf.after(move |note| note.record.at < Log::settled_before(since));
        let changed = (first..).zip(notes).filter(move |(_, note)| note.last_at() >= since);
        changed.map(move |(number, note)| Sent::Note { topic, number, note: note.clone() })
    })
}
