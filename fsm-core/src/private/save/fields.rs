//! A state's data or an event's named payload, as a map. In code it is a list: `(a, (b, ()))`.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, IgnoredAny, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::omitted;
use super::parts::{Parts, read_map};

/// The names, and a list of references.
pub struct Named<L>(pub &'static [&'static str], pub L);

pub trait Values {
    fn write<M: SerializeMap>(&self, names: &[&str], map: &mut M) -> Result<(), M::Error>;
}

impl Values for () {
    fn write<M: SerializeMap>(&self, _: &[&str], _: &mut M) -> Result<(), M::Error> {
        Ok(())
    }
}

impl<T: Serialize, Rest: Values> Values for (&T, Rest) {
    fn write<M: SerializeMap>(&self, names: &[&str], map: &mut M) -> Result<(), M::Error> {
        omitted::write_entry(map, names[0], self.0)?;
        self.1.write(&names[1..], map)
    }
}

impl<L: Values> Serialize for Named<L> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(Some(self.0.len()))?;
        self.1.write(self.0, &mut map)?;
        map.end()
    }
}

/// A list of `Option`s.
pub trait Blanks<'de>: Default {
    fn fill<D: Deserializer<'de>>(&mut self, index: usize, value: D) -> Result<(), D::Error>;
}

/// Past the end is what the table no longer has.
impl<'de> Blanks<'de> for () {
    fn fill<D: Deserializer<'de>>(&mut self, _: usize, value: D) -> Result<(), D::Error> {
        IgnoredAny::deserialize(value).map(drop)
    }
}

impl<'de, T: Deserialize<'de>, Rest: Blanks<'de>> Blanks<'de> for (Option<T>, Rest) {
    fn fill<D: Deserializer<'de>>(&mut self, index: usize, value: D) -> Result<(), D::Error> {
        match index.checked_sub(1) {
            Some(index) => self.1.fill(index, value),
            None => T::deserialize(value).map(|value| self.0 = Some(value)),
        }
    }
}

struct Fields<L> {
    names: &'static [&'static str],
    blanks: L,
    /// Of the entry that is being read.
    is_omitted: bool,
}

impl<'de, L: Blanks<'de>> Parts<'de> for Fields<L> {
    const EXPECTING: &'static str = "a map from names to values";

    fn key<E: Error>(&mut self, key: &str) -> Result<usize, E> {
        let name;
        (name, self.is_omitted) = omitted::split_key(key);
        Ok(self.names.iter().take_while(|known| **known != name).count())
    }

    fn part<D: Deserializer<'de>>(&mut self, key: usize, value: D) -> Result<(), D::Error> {
        if self.is_omitted { self.blanks.fill(key, omitted::read_none(value)?) } else { self.blanks.fill(key, value) }
    }
}

pub fn load_fields<'de, L: Blanks<'de>, D: Deserializer<'de>>(
    names: &'static [&'static str],
    from: D,
) -> Result<L, D::Error> {
    let mut fields = Fields { names, blanks: L::default(), is_omitted: false };
    read_map(from, &mut fields)?;
    Ok(fields.blanks)
}

/// A list of values that is saved as a tuple.
pub trait Elements<'de>: Sized {
    const LEN: usize;

    /// `None` if there are too few.
    fn read<A: SeqAccess<'de>>(elements: &mut A) -> Result<Option<Self>, A::Error>;
}

impl<'de> Elements<'de> for () {
    const LEN: usize = 0;

    fn read<A: SeqAccess<'de>>(_: &mut A) -> Result<Option<()>, A::Error> {
        Ok(Some(()))
    }
}

impl<'de, T: Deserialize<'de>, Rest: Elements<'de>> Elements<'de> for (T, Rest) {
    const LEN: usize = 1 + Rest::LEN;

    fn read<A: SeqAccess<'de>>(elements: &mut A) -> Result<Option<Self>, A::Error> {
        let Some(first) = elements.next_element()? else { return Ok(None) };
        Ok(Rest::read(elements)?.map(|rest| (first, rest)))
    }
}

/// serde's own tuples stop at their last element. In CBOR an end mark can follow, which would then end the list
/// around the tuple instead.
pub fn load_tuple<'de, L: Elements<'de>, D: Deserializer<'de>>(from: D) -> Result<L, D::Error> {
    struct Tuple<L>(PhantomData<L>);

    impl<'de, L: Elements<'de>> Visitor<'de> for Tuple<L> {
        type Value = L;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "a tuple of size {}", L::LEN)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<L, A::Error> {
            match L::read(&mut elements)? {
                Some(values) if elements.next_element::<IgnoredAny>()?.is_none() => Ok(values),
                _ => Err(Error::invalid_value(serde::de::Unexpected::Other("another length"), &self)),
            }
        }
    }

    from.deserialize_tuple(L::LEN, Tuple(PhantomData))
}

pub fn missing<E: Error>(owner: &'static str, name: &'static str) -> E {
    E::custom(super::misfit::Misfit::MissingData { owner, name })
}
