//! The inspector's part of a machine, and what generated code tells it.

use core::convert::Infallible;
use core::fmt::{self, Debug, Display, Write};
use core::hash::{Hash, Hasher};
use std::boxed::Box;
use std::ops::Range;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::log::{Happening, Moment, Record, Sample, Snapshot, StateSnapshot, Why};
use super::registry::{self, Instance};
use crate::__private::{Fate, Fired, Shape, Spot, Unhandled};
use crate::newer_std::floor_char_boundary;
use crate::{Reason, Table};

const BETWEEN_SAMPLES: Moment = 50_000;
/// Of one datum's `Debug` text or of a name, in bytes.
const LONGEST_TEXT: usize = 200;

/// What is the same for every instance of a machine.
pub struct Description {
    pub table: &'static Table,
    pub shape: Shape,
    pub svg: &'static str,
}

/// The private core of a machine with the option `inspect`.
pub trait Watched {
    fn description() -> &'static Description;
    fn watch(&mut self) -> &mut Watch;
    fn leaves(&self) -> impl Iterator<Item = usize>;
    fn walk(&self, sink: &mut Sink) -> Result<(), Infallible>;
}

/// It takes no part in comparing or hashing, and a clone of a machine is a new instance.
#[derive(Default)]
pub struct Watch(Option<Arc<Instance>>);

impl Watch {
    pub const NEW: Self = Self(None);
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
        if let Some(instance) = &self.0 {
            add(instance, Happening::Ended, Box::default(), None);
            registry::lock().end(instance.id);
        }
    }
}

fn add(instance: &Instance, what: Happening, leaves: Box<[u16]>, states: Option<Snapshot>) {
    let record = Record { at: registry::now(), what, times: 1, leaves, states };
    instance.log().add(record, instance.is_detailed());
}

fn note<M: Watched>(machine: &mut M, what: Happening) {
    if !registry::is_recording() && what != Happening::Seen {
        return;
    }
    let leaves = machine.leaves().map(|leaf| leaf as u16).collect();
    let is_detailed = machine.watch().0.get_or_insert_with(|| registry::lock().add(M::description())).is_detailed();
    let states = is_detailed.then(|| snapshot(machine));
    if let Some(instance) = &machine.watch().0 {
        add(instance, what, leaves, states);
    }
}

fn snapshot(machine: &impl Watched) -> Snapshot {
    let mut sink = Sink::default();
    let Ok(()) = machine.walk(&mut sink);
    Arc::new(sink.states)
}

#[inline]
pub fn used(machine: &mut impl Watched) {
    if machine.watch().0.is_none() && registry::is_recording() {
        note(machine, Happening::Seen);
    }
}

#[inline]
pub fn ticked(machine: &mut impl Watched) {
    match &machine.watch().0 {
        Some(instance) if instance.is_detailed() => sample(machine),
        Some(_) => {}
        None => used(machine),
    }
}

#[cold]
fn sample(machine: &mut impl Watched) {
    let (Some(instance), at) = (machine.watch().0.clone(), registry::now()) else { return };
    if instance.log().samples.back().is_none_or(|last| at >= last.at + BETWEEN_SAMPLES) {
        let states = snapshot(machine);
        instance.log().add_sample(Sample { at, states });
    }
}

pub fn fired(machine: &mut impl Watched, Fired { row, event }: Fired) {
    note(machine, Happening::Fired { row: row as u16, event: event.map(|event| event as u16) });
}

pub fn rejected(machine: &mut impl Watched, Unhandled { event, reason, is_raised }: Unhandled) {
    let reason = match reason {
        Reason::NoRow => Why::NoRow,
        Reason::Guard => Why::Guard,
        Reason::StackFull => Why::StackFull,
        Reason::StackEmpty => Why::StackEmpty,
        Reason::Finished => Why::Finished,
        Reason::Reject => Why::Reject,
        Reason::QueueFull => Why::QueueFull,
    };
    note(machine, Happening::Rejected { event: event as u16, reason, raised: is_raised });
}

pub fn kept(machine: &mut impl Watched, event: usize, fate: Fate) {
    note(machine, Happening::Kept { event: event as u16, fate });
}

pub fn jumped(machine: &mut impl Watched) {
    note(machine, Happening::Jumped);
}

pub fn restarted(machine: &mut impl Watched, watch: Watch) {
    *machine.watch() = watch;
    note(machine, Happening::Restarted);
}

pub fn name(machine: &mut impl Watched, name: impl Display) {
    if machine.watch().0.is_none() {
        note(machine, Happening::Seen);
    }
    if let Some(instance) = &machine.watch().0 {
        let name = shortened(name);
        instance.log().name = Some(name);
        registry::lock().offer_details(instance);
    }
}

#[derive(Default)]
pub struct Sink {
    states: Vec<StateSnapshot>,
    /// The states inside the saved one that is being walked.
    inside_saved: Range<usize>,
}

impl Sink {
    pub fn state(&mut self, spot: Spot<'_>, data: &[Option<&dyn Debug>]) -> Result<(), Infallible> {
        let is_inside_saved = self.inside_saved.contains(&spot.state);
        if !is_inside_saved {
            self.inside_saved = if spot.is_saved { spot.state + 1..spot.shape().end } else { 0..0 };
        }
        self.states.push(StateSnapshot {
            state: spot.state - 1,
            saved: spot.is_saved || is_inside_saved,
            clock: spot.clock().map(|clock| (clock.elapsed().as_secs_f64(), clock.ticks())),
            timers: spot.shape().timers.iter().map(|timer| spot.progress(timer)).collect(),
            data: data.iter().map(|datum| datum.map(|datum| shortened(format_args!("{datum:?}")))).collect(),
        });
        Ok(())
    }
}

/// Stops formatting at the limit, so that a huge datum costs no more than a small one.
fn shortened(text: impl Display) -> String {
    struct Limited(String);

    impl Write for Limited {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            let fitting = floor_char_boundary(piece, LONGEST_TEXT - self.0.len());
            self.0 += &piece[..fitting];
            if fitting < piece.len() { Err(fmt::Error) } else { Ok(()) }
        }
    }

    let mut limited = Limited(String::new());
    if write!(limited, "{text}").is_ok() { limited.0 } else { limited.0 + "…" }
}

/// `(&Shown(value)).__shown()` finds [`IfDebug`] where that applies, and else [`IfNotDebug`].
pub struct Shown<'a, T>(pub &'a T);

pub trait IfDebug<'a> {
    fn __shown(&self) -> Option<&'a dyn Debug>;
}

impl<'a, T: Debug> IfDebug<'a> for Shown<'a, T> {
    fn __shown(&self) -> Option<&'a dyn Debug> {
        Some(self.0)
    }
}

pub trait IfNotDebug<'a> {
    fn __shown(&self) -> Option<&'a dyn Debug> {
        None
    }
}

impl<'a, T> IfNotDebug<'a> for &Shown<'a, T> {}
