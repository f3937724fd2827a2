use core::convert::Infallible;

use serde::ser::{SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::fields::{Named, Values};
use super::{FIELDS_OF_FORMAT_1, MACHINE_FIELDS, OWED, STATE_FIELDS, SavedClock};
use crate::__private::shape::children;
use crate::__private::{Progress, Shape, Spot};

/// The private core of a machine with the option `serde`.
pub trait Save {
    const SHAPE: Shape;

    /// Visits each state before those inside it, and saved states, oldest first, before the active one.
    fn walk<S: Sink>(&self, sink: &mut S) -> Result<(), S::Error>;
    fn owes_done(&self, _state: usize) -> bool {
        false
    }
    fn last_child(&self) -> &[u16];
    /// Oldest first.
    fn history(&self) -> impl ExactSizeIterator<Item = &'static str>;

    /// `None` in a table without `defer`.
    fn deferred(&self) -> Option<impl Serialize> {
        None::<()>
    }

    /// `from_status` can leave a timer with progress that format 1 does not have.
    const HAS_STATUS: bool = false;
}

pub trait Sink {
    type Error;

    fn state(&mut self, spot: Spot<'_>, data: impl Values) -> Result<(), Self::Error>;
}

pub fn save<M: Save, S: Serializer>(machine: &M, to: S) -> Result<S::Ok, S::Error> {
    // The older format is written wherever it will do.
    let deferred = machine.deferred();
    let needs_format_2 = deferred.is_some() || M::HAS_STATUS && machine.walk(&mut FitsFormat1).is_err();
    let (format, length) = if needs_format_2 { (2_u32, MACHINE_FIELDS.len()) } else { (1, FIELDS_OF_FORMAT_1) };
    let mut fields = to.serialize_struct("Machine", length)?;
    fields.serialize_field(MACHINE_FIELDS[0], &format)?;
    fields.serialize_field(MACHINE_FIELDS[1], &States(machine))?;
    fields.serialize_field(MACHINE_FIELDS[2], &LastChildren(machine))?;
    fields.serialize_field(MACHINE_FIELDS[3], &History(machine))?;
    match deferred {
        Some(deferred) => fields.serialize_field(MACHINE_FIELDS[4], &deferred)?,
        None if needs_format_2 => fields.serialize_field::<[()]>(MACHINE_FIELDS[4], &[])?,
        None => {}
    }
    fields.end()
}

/// Fails at a timer whose progress format 1 does not have.
struct FitsFormat1;

impl Sink for FitsFormat1 {
    type Error = ();

    fn state(&mut self, spot: Spot<'_>, _: impl Values) -> Result<(), ()> {
        let mut progress = spot.shape().timers.iter().map(|timer| spot.progress(timer));
        if progress.any(|it| matches!(it, Progress::Passed { .. } | Progress::Overdue)) { Err(()) } else { Ok(()) }
    }
}

struct States<'a, M>(&'a M);

/// Formats such as postcard need each length in advance.
struct Counter(usize);

impl Sink for Counter {
    type Error = Infallible;

    fn state(&mut self, _: Spot<'_>, _: impl Values) -> Result<(), Infallible> {
        self.0 += 1;
        Ok(())
    }
}

struct Entries<'a, S, M>(S, &'a M);

impl<S: SerializeSeq, M: Save> Sink for Entries<'_, S, M> {
    type Error = S::Error;

    fn state(&mut self, spot: Spot<'_>, data: impl Values) -> Result<(), S::Error> {
        let timers = Timers { spot, owes_done: self.1.owes_done(spot.state) };
        self.0.serialize_element(&OneEntry(spot.shape().name, State(timers, Named(spot.shape().data, data))))
    }
}

impl<M: Save> Serialize for States<'_, M> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut count = Counter(0);
        let Ok(()) = self.0.walk(&mut count);
        let mut entries = Entries(to.serialize_seq(Some(count.0))?, self.0);
        self.0.walk(&mut entries)?;
        entries.0.end()
    }
}

pub(super) struct OneEntry<T>(pub &'static str, pub T);

impl<T: Serialize> Serialize for OneEntry<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(Some(1))?;
        super::omitted::write_entry(&mut map, self.0, &self.1)?;
        map.end()
    }
}

struct State<'a, L>(Timers<'a>, Named<L>);

impl<L: Values> Serialize for State<'_, L> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let clock = self.0.spot.clock().map(|clock| SavedClock { elapsed: clock.elapsed(), ticks: clock.ticks() });
        let mut fields = to.serialize_struct("State", STATE_FIELDS.len())?;
        fields.serialize_field(STATE_FIELDS[0], &self.0.spot.is_saved)?;
        fields.serialize_field(STATE_FIELDS[1], &clock)?;
        fields.serialize_field(STATE_FIELDS[2], &self.0)?;
        fields.serialize_field(STATE_FIELDS[3], &self.1)?;
        fields.end()
    }
}

struct Timers<'a> {
    spot: Spot<'a>,
    owes_done: bool,
}

impl Serialize for Timers<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let timers = self.spot.shape().timers.iter().map(|timer| (timer.trigger, self.spot.progress(timer)));
        to.collect_map(timers.chain(self.owes_done.then_some((OWED, Progress::Waiting))))
    }
}

struct LastChildren<'a, M>(&'a M);

impl<M: Save> Serialize for LastChildren<'_, M> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(Some(self.0.last_child().len()))?;
        for (parent, state) in M::SHAPE.iter().enumerate() {
            let position = state.record.map(|slot| usize::from(self.0.last_child()[slot]));
            if let Some(child) = position.and_then(|position| children(M::SHAPE, parent).nth(position)) {
                map.serialize_entry(state.name, M::SHAPE[child].name)?;
            }
        }
        map.end()
    }
}

struct History<'a, M>(&'a M);

impl<M: Save> Serialize for History<'_, M> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.history())
    }
}
