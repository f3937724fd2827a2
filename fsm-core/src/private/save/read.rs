//! Reads a save, and hands each part to the `Restorer`.

use serde::de::{DeserializeSeed, Error};
use serde::{Deserialize, Deserializer};

use super::load::Load;
use super::misfit::Misfit;
use super::parts::{Name, Parts, read_map, read_sequence, read_struct};
use super::place::Marks;
use super::restore::{Note, Presence, Restorer};
use super::{FIELDS_OF_FORMAT_1, MACHINE_FIELDS, NEWEST_FORMAT, OWED, STATE_FIELDS, SavedClock, timers};
use crate::__private::{Clock, Progress};

/// `machine` is blank. It has `STATES` states with the root, and `TIMERS` timers.
pub fn load<'de, const STATES: usize, const TIMERS: usize, M: Load<'de>, D: Deserializer<'de>>(
    machine: &mut M,
    from: D,
) -> Result<(), D::Error> {
    let mut notes = [Note::BLANK; STATES];
    notes[0].presence = Presence::Listed;
    let mut restorer = Restorer {
        machine,
        notes: &mut notes,
        kept: M::nothing_kept(),
        progress: &mut [None; TIMERS],
        last_parent: None,
        pending: Marks::NONE,
        format: 1,
    };
    read_struct(from, "Machine", MACHINE_FIELDS, &mut restorer)
}

impl<'de, M: Load<'de>> Parts<'de> for Restorer<'_, 'de, M> {
    const EXPECTING: &'static str = "a saved state machine";

    fn length(&self, fields: &[&str]) -> usize {
        if self.format == 1 { FIELDS_OF_FORMAT_1 } else { fields.len() }
    }

    fn part<D: Deserializer<'de>>(&mut self, field: usize, value: D) -> Result<(), D::Error> {
        match MACHINE_FIELDS[field] {
            "format" => match u32::deserialize(value)? {
                format @ 1..=NEWEST_FORMAT => {
                    self.format = format;
                    Ok(())
                }
                other => Err(Error::custom(Misfit::Format(other))),
            },
            "states" => {
                read_sequence(value, &mut States(self))?;
                self.end_entries()
            }
            "last_child" => read_map(value, &mut LastChildren(self)),
            "history" => read_sequence(value, &mut History(self)),
            _ => self.machine.read_deferred(value),
        }
    }
}

struct States<'r, 'a, 'de, M: Load<'de>>(&'r mut Restorer<'a, 'de, M>);

impl<'de, M: Load<'de>> Parts<'de> for States<'_, '_, 'de, M> {
    const EXPECTING: &'static str = "a list of states";

    fn part<D: Deserializer<'de>>(&mut self, _: usize, value: D) -> Result<(), D::Error> {
        let mut entry = Entry { restorer: self.0, is_read: false };
        read_map(value, &mut entry)?;
        entry.is_read.then_some(()).ok_or_else(|| Error::custom(Misfit::NotOneState))
    }
}

struct Entry<'r, 'a, 'de, M: Load<'de>> {
    restorer: &'r mut Restorer<'a, 'de, M>,
    is_read: bool,
}

impl<'de, M: Load<'de>> Parts<'de> for Entry<'_, '_, 'de, M> {
    const EXPECTING: &'static str = "a map from a state's name to its contents";

    fn key<E: Error>(&mut self, name: &str) -> Result<usize, E> {
        if core::mem::replace(&mut self.is_read, true) {
            return Err(E::custom(Misfit::NotOneState));
        }
        Restorer::<M>::find(name).ok_or_else(|| E::custom(Misfit::UnknownState(name)))
    }

    fn part<D: Deserializer<'de>>(&mut self, state: usize, value: D) -> Result<(), D::Error> {
        self.restorer.begin_entry(state)?;
        read_struct(value, "State", STATE_FIELDS, &mut State(self.restorer, state))
    }
}

struct State<'r, 'a, 'de, M: Load<'de>>(&'r mut Restorer<'a, 'de, M>, usize);

impl<'de, M: Load<'de>> Parts<'de> for State<'_, '_, 'de, M> {
    const EXPECTING: &'static str = "the contents of a state";
    const OPTIONAL: &'static str = "clock";

    fn part<D: Deserializer<'de>>(&mut self, field: usize, value: D) -> Result<(), D::Error> {
        let Self(restorer, state) = self;
        match STATE_FIELDS[field] {
            "saved" => {
                if bool::deserialize(value)? {
                    restorer.mark_saved(*state)
                } else {
                    Ok(())
                }
            }
            "clock" => {
                if let Some(SavedClock { elapsed, ticks }) = Option::deserialize(value)? {
                    restorer.set_clock(*state, Clock::new(elapsed, ticks));
                }
                Ok(())
            }
            "timers" => read_map(value, &mut Timers(restorer, *state, timers::Finder::default())),
            _ => restorer.machine.read_data(*state, &mut restorer.kept, value),
        }
    }
}

struct Timers<'r, 'a, 'de, M: Load<'de>>(&'r mut Restorer<'a, 'de, M>, usize, timers::Finder);

impl<'de, M: Load<'de>> Parts<'de> for Timers<'_, '_, 'de, M> {
    const EXPECTING: &'static str = "a map from timers to their progress";

    fn key<E: Error>(&mut self, trigger: &str) -> Result<usize, E> {
        if trigger == OWED {
            self.0.machine.owe_done(self.1);
        }
        Ok(self.2.position(M::SHAPE[self.1].timers, trigger))
    }

    fn part<D: Deserializer<'de>>(&mut self, index: usize, value: D) -> Result<(), D::Error> {
        let progress = Progress::deserialize(value)?;
        M::SHAPE[self.1].timers.get(index).map_or(Ok(()), |timer| self.0.set_timer(self.1, timer, progress))
    }
}

/// History may name a state that the table has lost since, and is then forgotten.
fn read_past_state<'de, M: Load<'de>, D: Deserializer<'de>>(from: D) -> Result<Option<usize>, D::Error> {
    Name::text(Restorer::<M>::find).deserialize(from)
}

struct LastChildren<'r, 'a, 'de, M: Load<'de>>(&'r mut Restorer<'a, 'de, M>);

impl<'de, M: Load<'de>> Parts<'de> for LastChildren<'_, '_, 'de, M> {
    const EXPECTING: &'static str = "a map from parents to their last children";

    fn key<E: Error>(&mut self, name: &str) -> Result<usize, E> {
        // The root has no history to remember.
        Ok(Restorer::<M>::find(name).unwrap_or(0))
    }

    fn part<D: Deserializer<'de>>(&mut self, parent: usize, value: D) -> Result<(), D::Error> {
        if let Some(child) = read_past_state::<M, D>(value)? {
            self.0.remember(parent, child);
        }
        Ok(())
    }
}

struct History<'r, 'a, 'de, M: Load<'de>>(&'r mut Restorer<'a, 'de, M>);

impl<'de, M: Load<'de>> Parts<'de> for History<'_, '_, 'de, M> {
    const EXPECTING: &'static str = "a list of names of states";

    fn part<D: Deserializer<'de>>(&mut self, _: usize, value: D) -> Result<(), D::Error> {
        if let Some(state) = read_past_state::<M, D>(value)? {
            self.0.machine.record(M::LEAVES[M::SHAPE[state].leaves.start]);
        }
        Ok(())
    }
}
