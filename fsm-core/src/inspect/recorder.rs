//! The inspector's part of a machine, which turns what the machine reports into records.

use core::convert::Infallible;
use core::hash::{Hash, Hasher};
use std::sync::Arc;

use super::__watch::Description;
use super::clock::{self, Epoch, NOT_RECORDING};
use super::leaves::Leaves;
use super::log::Topic;
use super::record::{Cause, Details, Happening, Moment};
use super::registry::{self, Instance};
use super::snapshot::{Sink, Snapshot};

/// The private core of a machine with the option `inspect`.
pub trait Watched {
    fn description() -> &'static Description;
    fn watch(&mut self) -> &mut Watch;
    fn leaves(&self) -> impl Iterator<Item = usize>;
    fn walk(&self, sink: &mut Sink<'_>) -> Result<(), Infallible>;
}

/// It takes no part in comparing or hashing, and a clone of a machine is a new instance.
#[derive(Default)]
pub struct Watch {
    pub(super) instance: Option<Arc<Instance>>,
    /// Of the leaves in the latest record. They change without one if a panic cuts a row short.
    fingerprint: u32,
    /// That in which `is_detailed` was read.
    epoch: Epoch,
    pub(super) is_detailed: bool,
}

impl Watch {
    pub const NEW: Self = Self { instance: None, fingerprint: 0, epoch: NOT_RECORDING, is_detailed: false };

    /// The data may be changed from outside, so the next call takes a sample.
    #[inline]
    pub const fn touch(&mut self) {
        if self.is_detailed {
            self.epoch = NOT_RECORDING;
        }
    }

    #[inline]
    pub(super) fn detailed(&self) -> Option<&Arc<Instance>> {
        self.instance.as_ref().filter(|_| self.is_detailed)
    }
}

impl Clone for Watch {
    fn clone(&self) -> Self {
        Self::NEW
    }
}

impl PartialEq for Watch {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Watch {}

impl Hash for Watch {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Drop for Watch {
    fn drop(&mut self) {
        let Some(instance) = &self.instance else { return };
        if clock::epoch() == NOT_RECORDING {
            return registry::lock().remove(instance.id);
        }
        instance.log().add_move(Happening::Ended, Leaves::NONE, None);
        instance.pass_on_troubles();
        registry::lock().end(instance.id);
    }
}

/// The machine's instance, which is registered the first time.
pub fn instance_of<M: Watched>(machine: &mut M) -> &Arc<Instance> {
    machine.watch().instance.get_or_insert_with(|| registry::lock().add(M::description()))
}

/// Whether anything is recorded. If so, the machine has an instance and knows whether that has details.
#[inline]
pub fn is_ready(machine: &mut impl Watched) -> bool {
    let epoch = clock::epoch();
    if machine.watch().epoch != epoch {
        enter_epoch(machine, epoch);
    }
    epoch != NOT_RECORDING
}

#[cold]
fn enter_epoch(machine: &mut impl Watched, epoch: Epoch) {
    let is_detailed = instance_of(machine).is_detailed();
    let watch = machine.watch();
    (watch.epoch, watch.is_detailed) = (epoch, is_detailed);
}

#[inline]
fn fingerprint(machine: &impl Watched) -> u32 {
    machine.leaves().fold(1, |hash: u32, leaf| (hash.rotate_left(5) ^ leaf as u32).wrapping_mul(0x9e37_79b9))
}

#[inline]
pub fn has_moved(machine: &mut impl Watched) -> bool {
    fingerprint(machine) != machine.watch().fingerprint
}

#[inline]
pub fn is_behind(machine: &mut impl Watched) -> bool {
    let epoch = clock::epoch();
    epoch != NOT_RECORDING && (machine.watch().epoch != epoch || has_moved(machine))
}

/// Records what has changed without a report.
#[cold]
pub fn catch_up(machine: &mut impl Watched) {
    if clock::epoch() == NOT_RECORDING {
        return;
    }
    enter_epoch(machine, clock::epoch());
    if has_moved(machine) { _ = add_move(machine, Happening::Seen, None) } else { sample(machine) }
}

fn snapshot(machine: &mut impl Watched) -> Option<Snapshot> {
    let instance = Arc::clone(machine.watch().detailed()?);
    let mut desk = instance.desk();
    let mut sink = Sink::new(&mut desk.scribe);
    let Ok(()) = machine.walk(&mut sink);
    Some(sink.finish())
}

fn sample(machine: &mut impl Watched) {
    if let Some(snapshot) = snapshot(machine) {
        instance_of(machine).log().add_sample(snapshot);
    }
}

#[cold]
pub fn sample_if_due(machine: &mut impl Watched) {
    if machine.watch().detailed().is_some_and(|instance| instance.desk().allows_sample()) {
        sample(machine);
    }
}

fn details(machine: &mut impl Watched, cause: Option<Cause>) -> Option<Details> {
    Some(Details { snapshot: Some(snapshot(machine)?), cause: cause.unwrap_or_default() })
}

pub fn add_move(machine: &mut impl Watched, what: Happening, cause: Option<Cause>) -> Moment {
    let (leaves, details) = (machine.leaves().map(|leaf| leaf as u16).collect(), details(machine, cause));
    machine.watch().fingerprint = fingerprint(machine);
    instance_of(machine).log().add_move(what, leaves, details)
}

pub fn add_note(machine: &mut impl Watched, topic: Topic, what: Happening, cause: Option<Cause>) -> Moment {
    if has_moved(machine) {
        add_move(machine, Happening::Seen, None);
    }
    // Each event that a row takes, or that is kept, may change what the machine holds.
    let can_repeat = matches!(what, Happening::Rejected { .. } | Happening::Fired { event: None, .. });
    let repeated = can_repeat.then(|| instance_of(machine).log().repeat(topic, what, cause.as_ref())).flatten();
    if let Some(at) = repeated {
        if matches!(what, Happening::Rejected { .. }) {
            sample_if_due(machine);
        }
        return at;
    }
    let details = details(machine, cause);
    instance_of(machine).log().add_note(topic, what, details)
}

/// For the middle of a row, where the machine cannot be read.
pub fn add_bare_note(instance: &Instance, topic: Topic, what: Happening, cause: Option<Cause>) {
    let mut log = instance.log();
    if log.repeat(topic, what, cause.as_ref()).is_none() {
        log.add_note(topic, what, cause.map(|cause| Details { cause, snapshot: None }));
    }
}
