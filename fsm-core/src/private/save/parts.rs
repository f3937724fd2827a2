//! Reads a struct, map or sequence part by part into something that exists already.
//!
//! serde's derives build a value from its parts, which for a machine would need an allocator.

use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

pub(crate) trait Parts<'de> {
    const EXPECTING: &'static str;
    /// The field of a struct that a format without a null may leave out.
    const OPTIONAL: &'static str = "";

    /// How many of a struct's `fields` it has, given those that have been read.
    fn length(&self, fields: &[&str]) -> usize {
        fields.len()
    }

    /// The number that `part` will get for this key of a map.
    fn key<E: Error>(&mut self, name: &str) -> Result<usize, E> {
        Err(E::invalid_type(serde::de::Unexpected::Str(name), &Self::EXPECTING))
    }

    /// In a struct or a sequence, `key` is the position.
    fn part<D: Deserializer<'de>>(&mut self, key: usize, value: D) -> Result<(), D::Error>;
}

pub(crate) fn read_map<'de, D: Deserializer<'de>>(from: D, parts: &mut impl Parts<'de>) -> Result<(), D::Error> {
    from.deserialize_map(Reader { parts, form: Form::Map })
}

pub(crate) fn read_sequence<'de, D: Deserializer<'de>>(from: D, parts: &mut impl Parts<'de>) -> Result<(), D::Error> {
    from.deserialize_seq(Reader { parts, form: Form::Sequence })
}

/// Every field but an optional one must be there, once. `fields` are at most 32.
pub(crate) fn read_struct<'de, D: Deserializer<'de>>(
    from: D,
    name: &'static str,
    fields: &'static [&'static str],
    parts: &mut impl Parts<'de>,
) -> Result<(), D::Error> {
    from.deserialize_struct(name, fields, Reader { parts, form: Form::Struct(fields) })
}

#[derive(Clone, Copy)]
enum Form {
    Struct(&'static [&'static str]),
    Map,
    Sequence,
}

struct Reader<'a, P> {
    parts: &'a mut P,
    form: Form,
}

impl<'de, P: Parts<'de>> Visitor<'de> for Reader<'_, P> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(P::EXPECTING)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let mut index = 0;
        match self.form {
            Form::Map => return Err(Error::invalid_type(serde::de::Unexpected::Seq, &self)),
            Form::Sequence => {
                while items.next_element_seed(Part(self.parts, index))?.is_some() {
                    index += 1;
                }
            }
            Form::Struct(fields) => {
                while index < self.parts.length(fields) {
                    items
                        .next_element_seed(Part(self.parts, index))?
                        .ok_or_else(|| Error::missing_field(fields[index]))?;
                    index += 1;
                }
                // A format that stores no length, such as postcard, offers every field that it was asked for.
                for _ in index..fields.len() {
                    if items.next_element_seed(Unread)?.is_none() {
                        return Ok(());
                    }
                }
                // This also reads the end mark that CBOR may have here.
                if items.next_element::<IgnoredAny>()?.is_some() {
                    return Err(Error::invalid_length(fields.len() + 1, &self));
                }
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Form::Struct(fields) = self.form else {
            while let Some(key) = entries.next_key_seed(Name::text(|name: &str| self.parts.key::<A::Error>(name)))? {
                entries.next_value_seed(Part(self.parts, key?))?;
            }
            return Ok(());
        };
        let position = |name: &str| {
            fields.iter().position(|field| *field == name).ok_or_else(|| A::Error::unknown_field(name, fields))
        };
        let mut seen = 0_u32;
        while let Some(key) = entries.next_key_seed(Name { find: position, is_identifier: true })?.transpose()? {
            if seen & 1 << key != 0 {
                return Err(Error::duplicate_field(fields[key]));
            }
            seen |= 1 << key;
            entries.next_value_seed(Part(self.parts, key))?;
        }
        let length = self.parts.length(fields);
        if let Some(extra) = (length..fields.len()).find(|key| seen & 1 << key != 0) {
            return Err(Error::unknown_field(fields[extra], &fields[..length]));
        }
        let missing =
            fields[..length].iter().enumerate().find(|&(key, field)| seen & 1 << key == 0 && *field != P::OPTIONAL);
        missing.map_or(Ok(()), |(_, field)| Err(Error::missing_field(field)))
    }
}

struct Unread;

impl<'de> DeserializeSeed<'de> for Unread {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, _: D) -> Result<(), D::Error> {
        Ok(())
    }
}

struct Part<'a, P>(&'a mut P, usize);

impl<'de, P: Parts<'de>> DeserializeSeed<'de> for Part<'_, P> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        self.0.part(self.1, value)
    }
}

/// Hands a string to `find`, wherever the format keeps it.
pub(crate) struct Name<F> {
    find: F,
    is_identifier: bool,
}

impl<F> Name<F> {
    pub(crate) const fn text(find: F) -> Self {
        Self { find, is_identifier: false }
    }
}

impl<'de, T, F: FnOnce(&str) -> T> DeserializeSeed<'de> for Name<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        if self.is_identifier { from.deserialize_identifier(self) } else { from.deserialize_str(self) }
    }
}

impl<T, F: FnOnce(&str) -> T> Visitor<'_> for Name<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<T, E> {
        Ok((self.find)(name))
    }
}
