//! The `deferred` field of format 2.

use core::marker::PhantomData;
use core::time::Duration;

use serde::de::Error;
use serde::ser::{SerializeSeq, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::misfit::Misfit;
use super::parts::{Name, Parts, read_map, read_sequence, read_struct};
use super::variants::{LoadVariant, Variants, load_payload, save_as_map};
use crate::__private::deadline::{Deadline, DeadlineSlot, Left};
use crate::__private::kept::Entry;
use crate::__private::{Kept, Shape, StateShape};

const FIELDS: &[&str] = &["event", "deadline", "closed_to"];

/// This is part of the save format: variants may only be added, at the end.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Deadline", rename_all = "snake_case", deny_unknown_fields)]
enum SavedDeadline {
    Never,
    Time { left: Duration, stands_still: bool },
    Ticks { left: u32, stands_still: bool },
}

impl From<Option<Deadline>> for SavedDeadline {
    fn from(deadline: Option<Deadline>) -> Self {
        match deadline {
            None => Self::Never,
            Some(Deadline { left: Left::Time(left), stands_still }) => Self::Time { left, stands_still },
            Some(Deadline { left: Left::Ticks(left), stands_still }) => Self::Ticks { left, stands_still },
        }
    }
}

impl From<SavedDeadline> for Option<Deadline> {
    fn from(saved: SavedDeadline) -> Self {
        match saved {
            SavedDeadline::Never => None,
            SavedDeadline::Time { left, stands_still } => Some(Deadline { left: Left::Time(left), stands_still }),
            SavedDeadline::Ticks { left, stands_still } => Some(Deadline { left: Left::Ticks(left), stands_still }),
        }
    }
}

/// Each region, with its byte and its bit in a set of regions.
fn regions(shape: Shape) -> impl Iterator<Item = (&'static StateShape, usize, u8)> + Clone {
    let regions = shape[1..].iter().filter(|state| shape[state.parent].is_parallel);
    regions.enumerate().map(|(index, region)| (region, index / 8, 1 << (index % 8)))
}

/// Something to save, with the shape that names its regions.
pub struct WithShape<'a, T>(pub &'a T, pub Shape);

impl<K: Variants + Serialize, A, D: DeadlineSlot, const N: usize, const BYTES: usize> Serialize
    for WithShape<'_, Kept<K, A, D, N, BYTES>>
{
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.entries.iter().map(|entry| WithShape(entry, self.1)))
    }
}

impl<K: Variants + Serialize, D: DeadlineSlot, const BYTES: usize> Serialize for WithShape<'_, Entry<K, D, BYTES>> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        struct Event<'a, K>(&'a K);

        impl<K: Variants + Serialize> Serialize for Event<'_, K> {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                save_as_map(self.0, to)
            }
        }

        let Self(entry, shape) = *self;
        let event =
            entry.event.as_ref().ok_or_else(|| serde::ser::Error::custom("a leaked future has a kept event"))?;
        let mut fields = to.serialize_struct("Deferred", FIELDS.len())?;
        fields.serialize_field(FIELDS[0], &Event(event))?;
        fields.serialize_field(FIELDS[1], &SavedDeadline::from(entry.deadline.get()))?;
        fields.serialize_field(FIELDS[2], &WithShape(&entry.closed, shape))?;
        fields.end()
    }
}

impl<const BYTES: usize> Serialize for WithShape<'_, [u8; BYTES]> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut closed = regions(self.1).filter(|&(_, byte, bit)| self.0.get(byte).is_some_and(|it| it & bit != 0));
        let mut names = to.serialize_seq(Some(closed.clone().count()))?;
        closed.try_for_each(|(region, ..)| names.serialize_element(region.name))?;
        names.end()
    }
}

pub fn load_kept<'de, K: LoadVariant<'de>, A, D: DeadlineSlot, const N: usize, const BYTES: usize, F>(
    kept: &mut Kept<K, A, D, N, BYTES>,
    shape: Shape,
    from: F,
) -> Result<(), F::Error>
where
    F: Deserializer<'de>,
{
    let add = |entry| kept.entries.push_back(entry).is_ok();
    read_sequence(from, &mut Entries { shape, room: N, add, entry: PhantomData })
}

/// For a table without `defer`, which takes only an empty list.
pub(super) fn load_none<'de, F: Deserializer<'de>>(from: F) -> Result<(), F::Error> {
    enum Nothing {}

    impl Variants for Nothing {
        const NAMES: &'static [&'static str] = &[];

        fn variant_name(&self) -> &'static str {
            match *self {}
        }
    }

    impl<'de> LoadVariant<'de> for Nothing {
        fn with_payload<D: Deserializer<'de>>(_: usize, _: D) -> Result<Self, D::Error> {
            crate::__private::impossible()
        }
    }

    let add = |_: Entry<Nothing, (), 0>| false;
    read_sequence(from, &mut Entries { shape: &[StateShape::PLAIN], room: 0, add, entry: PhantomData })
}

struct Entries<T, F> {
    shape: Shape,
    room: usize,
    /// Says whether there was room.
    add: F,
    entry: PhantomData<T>,
}

impl<'de, K: LoadVariant<'de>, D: DeadlineSlot, const BYTES: usize, F: FnMut(Entry<K, D, BYTES>) -> bool> Parts<'de>
    for Entries<Entry<K, D, BYTES>, F>
{
    const EXPECTING: &'static str = "a list of deferred events";

    fn part<V: Deserializer<'de>>(&mut self, _: usize, value: V) -> Result<(), V::Error> {
        let mut fields = Fields(Entry { event: None, deadline: D::holding(None), closed: [0; BYTES] }, self.shape);
        read_struct(value, "Deferred", FIELDS, &mut fields)?;
        (self.add)(fields.0).then_some(()).ok_or_else(|| Error::custom(Misfit::TooManyKept(self.room)))
    }
}

struct Fields<T>(T, Shape);

impl<'de, K: LoadVariant<'de>, D: DeadlineSlot, const BYTES: usize> Parts<'de> for Fields<Entry<K, D, BYTES>> {
    const EXPECTING: &'static str = "a deferred event";

    fn part<V: Deserializer<'de>>(&mut self, field: usize, value: V) -> Result<(), V::Error> {
        let Self(entry, shape) = self;
        match FIELDS[field] {
            "event" => {
                read_map(value, &mut OneEvent { event: &mut entry.event, is_omitted: false })?;
                entry.event.as_ref().map(drop).ok_or_else(|| Error::custom(Misfit::NotOneEvent))
            }
            "deadline" => SavedDeadline::deserialize(value).map(|saved| entry.deadline = D::holding(saved.into())),
            _ => read_sequence(value, &mut ClosedTo(&mut entry.closed, shape)),
        }
    }
}

struct OneEvent<'a, K> {
    event: &'a mut Option<K>,
    is_omitted: bool,
}

impl<'de, K: LoadVariant<'de>> Parts<'de> for OneEvent<'_, K> {
    const EXPECTING: &'static str = "a map from an event's name to its payload";

    fn key<E: Error>(&mut self, key: &str) -> Result<usize, E> {
        let name;
        (name, self.is_omitted) = super::omitted::split_key(key);
        match K::NAMES.iter().position(|known| *known == name) {
            _ if self.event.is_some() => Err(E::custom(Misfit::NotOneEvent)),
            index => index.ok_or_else(|| E::custom(Misfit::NeverDeferred(name))),
        }
    }

    fn part<V: Deserializer<'de>>(&mut self, index: usize, value: V) -> Result<(), V::Error> {
        load_payload(index, self.is_omitted, value).map(|event| *self.event = Some(event))
    }
}

struct ClosedTo<'a>(&'a mut [u8], Shape);

impl<'de> Parts<'de> for ClosedTo<'_> {
    const EXPECTING: &'static str = "a list of names of regions";

    /// A name that is no longer a region's is forgotten.
    fn part<V: Deserializer<'de>>(&mut self, _: usize, value: V) -> Result<(), V::Error> {
        let find = |name: &str| regions(self.1).find(|(it, ..)| it.name == name || it.aliases.contains(&name));
        if let Some((_, byte, bit)) = serde::de::DeserializeSeed::deserialize(Name::text(find), value)? {
            self.0.get_mut(byte).into_iter().for_each(|byte| *byte |= bit);
        }
        Ok(())
    }
}
