//! A `None` in a format that has no null, as TOML has not.
//!
//! Such a format leaves the whole entry out, which would read as a datum that the save does not have and bring its
//! default back. So an entry that was left out is followed by `"name?" = "none"`.

use core::cell::Cell;
use core::marker::PhantomData;

use serde::de::{Error, IgnoredAny, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, forward_to_deserialize_any};

/// No name in a table can end in this.
const SUFFIX: char = '?';

pub(super) fn write_entry<M: SerializeMap>(map: &mut M, name: &str, value: &impl Serialize) -> Result<(), M::Error> {
    let value = Watched { value, was_refused: Cell::new(false) };
    map.serialize_entry(name, &value)?;
    if value.was_refused.get() { map.serialize_entry(&format_args!("{name}{SUFFIX}"), "none") } else { Ok(()) }
}

struct Watched<'a, T> {
    value: &'a T,
    was_refused: Cell<bool>,
}

impl<T: Serialize> Serialize for Watched<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        // Only the last try counts: the `toml` crate first learns a value's kind by a try that always fails.
        let outcome = self.value.serialize(to);
        self.was_refused.set(outcome.is_err());
        outcome
    }
}

/// The name in a key, and whether its entry stands for one that was left out.
pub(super) fn split_key(key: &str) -> (&str, bool) {
    key.strip_suffix(SUFFIX).map_or((key, false), |name| (name, true))
}

/// Reads the value of such an entry, and gives the `None` that it stands for.
pub(super) fn read_none<'de, D: Deserializer<'de>>(from: D) -> Result<Omitted<D::Error>, D::Error> {
    IgnoredAny::deserialize(from).map(|_| Omitted(PhantomData))
}

pub(super) struct Omitted<E>(PhantomData<E>);

impl<'de, E: Error> Deserializer<'de> for Omitted<E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_none()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, E> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
