//! Stands between a format and a type at every depth. The type then makes its errors as `LoadError`s, which keep
//! their text, and its requests can be changed.

use core::cell::Cell;
use core::fmt;

use serde::de::{DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::error::{Cause, LoadError, Message};

/// What the format is asked for when a type gives no hint, as an event in text does.
#[derive(Clone, Copy)]
pub(super) enum Unhinted {
    Any,
    Enum,
}

struct Context {
    unhinted: Unhinted,
    /// The text of the error that is on its way out through the format.
    message: Cell<Option<Message>>,
}

pub(super) fn load<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
    unhinted: Unhinted,
) -> Result<T, LoadError<D::Error>> {
    T::deserialize(Relay(from, &Context { unhinted, message: Cell::new(None) }))
}

impl Context {
    fn for_format<E: Error>(&self, error: LoadError<E>) -> E {
        match error.0 {
            Cause::Format(error) => error,
            Cause::Contents(message) => {
                self.message.set(Some(message));
                E::custom(message)
            }
        }
    }

    fn for_type<E>(&self, error: E) -> LoadError<E> {
        self.message.take().map_or(LoadError::of_format(error), |message| LoadError(Cause::Contents(message)))
    }
}

struct Relay<'c, T>(T, &'c Context);

/// Methods that hand a visitor to the format.
macro_rules! requests {
    ($($method:ident($($name:ident: $ty:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $ty,)* visitor: V) -> Result<V::Value, Self::Error> {
            self.0.$method($($name,)* Relay(visitor, self.1)).map_err(|error| self.1.for_type(error))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Relay<'_, D> {
    type Error = LoadError<D::Error>;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        match self.1.unhinted {
            Unhinted::Any => self.0.deserialize_any(Relay(visitor, self.1)).map_err(|error| self.1.for_type(error)),
            Unhinted::Enum => self.deserialize_enum("Event", &[], visitor),
        }
    }

    requests! {
        deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf() deserialize_identifier()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map() deserialize_ignored_any()
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple(length: usize)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

/// Methods that hand a plain value to the type.
macro_rules! values {
    ($($method:ident($($ty:ty)?))*) => {$( values!(@one $method $(value: $ty)?); )*};
    (@one $method:ident $($name:ident: $ty:ty)?) => {
        fn $method<E: Error>(self, $($name: $ty)?) -> Result<V::Value, E> {
            self.0.$method($($name)?).map_err(|error| self.1.for_format(error))
        }
    };
}

/// Methods that hand the type something to read from.
macro_rules! readers {
    ($($method:ident($bound:ident))*) => {$(
        fn $method<R: $bound<'de>>(self, reader: R) -> Result<V::Value, R::Error> {
            self.0.$method(Relay(reader, self.1)).map_err(|error| self.1.for_format(error))
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Relay<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    // `visit_string` and `visit_byte_buf` need an allocator. serde turns them into the borrowing forms.
    values! {
        visit_bool(bool) visit_char(char) visit_f32(f32) visit_f64(f64) visit_none() visit_unit()
        visit_i8(i8) visit_i16(i16) visit_i32(i32) visit_i64(i64) visit_i128(i128)
        visit_u8(u8) visit_u16(u16) visit_u32(u32) visit_u64(u64) visit_u128(u128)
        visit_str(&str) visit_borrowed_str(&'de str) visit_bytes(&[u8]) visit_borrowed_bytes(&'de [u8])
    }

    readers! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Relay<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Relay(from, self.1)).map_err(|error| self.1.for_format(error))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Relay<'_, A> {
    type Error = LoadError<A::Error>;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Self::Error> {
        self.0.next_element_seed(Relay(seed, self.1)).map_err(|error| self.1.for_type(error))
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Relay<'_, A> {
    type Error = LoadError<A::Error>;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Self::Error> {
        self.0.next_key_seed(Relay(seed, self.1)).map_err(|error| self.1.for_type(error))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Self::Error> {
        self.0.next_value_seed(Relay(seed, self.1)).map_err(|error| self.1.for_type(error))
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'c, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Relay<'c, A> {
    type Error = LoadError<A::Error>;
    type Variant = Relay<'c, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), Self::Error> {
        let (name, rest) = self.0.variant_seed(Relay(seed, self.1)).map_err(|error| self.1.for_type(error))?;
        Ok((name, Relay(rest, self.1)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Relay<'_, A> {
    type Error = LoadError<A::Error>;

    fn unit_variant(self) -> Result<(), Self::Error> {
        self.0.unit_variant().map_err(|error| self.1.for_type(error))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Self::Error> {
        self.0.newtype_variant_seed(Relay(seed, self.1)).map_err(|error| self.1.for_type(error))
    }

    requests! { tuple_variant(length: usize) struct_variant(fields: &'static [&'static str]) }
}
