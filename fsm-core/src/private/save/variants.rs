//! States, groups and events by name. serde's own enums go by position in binary formats.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, EnumAccess, Error, IgnoredAny, IntoDeserializer, MapAccess, VariantAccess, Visitor};
use serde::{Deserializer, Serialize, Serializer};

use super::fields::{Named, load_fields};
use super::misfit::Misfit;
use super::omitted;
use super::parts::Name;
use super::write::OneEntry;

/// A generated enum of states, groups or events.
#[diagnostic::on_unimplemented(message = "`{Self}` is not the states or events of a table with `#[fsm(serde)]`")]
pub trait Variants {
    /// With the former names of states.
    const NAMES: &'static [&'static str];
    /// The indices of those that have a payload, in order.
    const WITH_PAYLOAD: &'static [usize] = &[];

    fn variant_name(&self) -> &'static str;
}

pub trait LoadVariant<'de>: Variants + Sized {
    fn with_payload<D: Deserializer<'de>>(index: usize, payload: D) -> Result<Self, D::Error>;
}

pub fn load_name<'de, T: LoadVariant<'de>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    let find = |name: &str| index_of::<T>(name).ok_or_else(|| D::Error::custom(Misfit::UnknownState(name)));
    T::with_payload(Name::text(find).deserialize(from)??, ().into_deserializer())
}

/// Only a format for people can tell a bare name from a map, so the others always get the map.
pub fn save_event<S: Serializer>(
    name: &'static str,
    payload: Option<impl Serialize>,
    to: S,
) -> Result<S::Ok, S::Error> {
    match payload {
        Some(payload) => OneEntry(name, payload).serialize(to),
        None if to.is_human_readable() => to.serialize_str(name),
        None => OneEntry(name, ()).serialize(to),
    }
}

pub fn load_event<'de, T: LoadVariant<'de>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    let visitor = EventVisitor { reads_to_the_end: !from.is_human_readable(), event: PhantomData };
    if from.is_human_readable() { from.deserialize_any(visitor) } else { from.deserialize_map(visitor) }
}

/// Always a map, with an empty map in place of a payload.
pub(crate) fn save_as_map<T: Variants + Serialize, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    let name = value.variant_name();
    if index_of::<T>(name).is_some_and(has_payload::<T>) {
        value.serialize(to)
    } else {
        OneEntry(name, Named(&[], ())).serialize(to)
    }
}

pub(crate) fn load_from_map<'de, T: LoadVariant<'de>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    from.deserialize_map(EntryFinder(PhantomData))
}

/// Reads what `save_as_map` has written after the name with this index.
pub(super) fn load_payload<'de, T: LoadVariant<'de>, D: Deserializer<'de>>(
    index: usize,
    is_omitted: bool,
    from: D,
) -> Result<T, D::Error> {
    if has_payload::<T>(index) {
        return Payload { index, is_omitted, variant: PhantomData }.deserialize(from);
    }
    load_fields::<(), _>(&[], from)?;
    T::with_payload(index, ().into_deserializer())
}

fn index_of<T: Variants>(name: &str) -> Option<usize> {
    T::NAMES.iter().position(|known| *known == name)
}

fn has_payload<T: Variants>(index: usize) -> bool {
    T::WITH_PAYLOAD.binary_search(&index).is_ok()
}

/// What follows a name.
struct Payload<T> {
    index: usize,
    is_omitted: bool,
    variant: PhantomData<T>,
}

impl<T: Variants> Payload<T> {
    fn after<E: Error>(key: &str) -> Result<Self, E> {
        let (name, is_omitted) = omitted::split_key(key);
        let index = index_of::<T>(name).ok_or_else(|| E::unknown_variant(name, T::NAMES))?;
        Ok(Self { index, is_omitted, variant: PhantomData })
    }
}

impl<'de, T: LoadVariant<'de>> DeserializeSeed<'de> for Payload<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, payload: D) -> Result<T, D::Error> {
        if self.is_omitted {
            T::with_payload(self.index, omitted::read_none(payload)?)
        } else {
            T::with_payload(self.index, payload)
        }
    }
}

struct EventVisitor<T> {
    /// In CBOR an end mark can follow the entry. In text, other entries can: those beside a flattened event.
    reads_to_the_end: bool,
    event: PhantomData<T>,
}

impl<'de, T: LoadVariant<'de>> Visitor<'de> for EventVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an event's name, or a map from it to its payload")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<T, E> {
        Payload::after(name)?.deserialize(().into_deserializer())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<T, A::Error> {
        let payload = entries.next_key_seed(Name::text(Payload::<T>::after::<A::Error>))?;
        let event = entries.next_value_seed(payload.ok_or_else(|| Error::invalid_length(0, &self))??)?;
        if self.reads_to_the_end && entries.next_key::<IgnoredAny>()?.is_some() {
            return Err(Error::invalid_length(2, &self));
        }
        Ok(event)
    }

    /// For `AsEnums`.
    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<T, A::Error> {
        let (payload, rest) = variant.variant_seed(Name::text(Payload::<T>::after::<A::Error>))?;
        let payload = payload?;
        if has_payload::<T>(payload.index) {
            return rest.newtype_variant_seed(payload);
        }
        rest.unit_variant()?;
        payload.deserialize(().into_deserializer())
    }
}

/// Finds the one entry that names a variant. A flattened map also holds those of its neighbours.
struct EntryFinder<T>(PhantomData<T>);

impl<'de, T: LoadVariant<'de>> Visitor<'de> for EntryFinder<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map with one entry that names a state or an event")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<T, A::Error> {
        let (mut found, mut unknown) = (None, None);
        while let Some(key) = entries.next_key_seed(Name::text(Payload::<T>::after::<A::Error>))? {
            match key {
                Ok(_) if found.is_some() => return Err(Error::invalid_length(2, &self)),
                Ok(payload) if has_payload::<T>(payload.index) => found = Some(entries.next_value_seed(payload)?),
                Ok(payload) => {
                    entries.next_value::<EmptyMap>()?;
                    found = Some(payload.deserialize(IntoDeserializer::<A::Error>::into_deserializer(()))?);
                }
                Err(error) => {
                    entries.next_value::<IgnoredAny>()?;
                    unknown = Some(error);
                }
            }
        }
        found.ok_or_else(|| unknown.unwrap_or_else(|| Error::invalid_length(0, &self)))
    }
}

struct EmptyMap;

impl<'de> serde::Deserialize<'de> for EmptyMap {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        load_fields(&[], from).map(|()| Self)
    }
}
