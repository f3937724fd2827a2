use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::Cause;
use super::relay::{self, Unhinted};
use crate::__private::save::{LoadVariant, Variants, variants};

/// Declares a wrapper, whose own `serialize` and `deserialize` work on what it wraps.
macro_rules! adapter {
    (
        $(#[$doc:meta])* $name:ident;
        serialize($value:ident, $to:ident) where [$($saves:tt)*] $save:block
        deserialize<$de:lifetime>($from:ident) where [$($loads:tt)*] $load:block
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name<T>(pub T);

        impl<T> $name<T> {
            /// For `#[serde(with)]`.
            pub fn serialize<S: Serializer>($value: &T, $to: S) -> Result<S::Ok, S::Error> where T: $($saves)* $save

            /// For `#[serde(with)]`.
            pub fn deserialize<$de, D: Deserializer<$de>>($from: D) -> Result<T, D::Error> where T: $($loads)* $load
        }

        impl<T: $($saves)*> Serialize for $name<T> {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                Self::serialize(&self.0, to)
            }
        }

        impl<$de, T: $($loads)*> Deserialize<$de> for $name<T> {
            fn deserialize<D: Deserializer<$de>>(from: D) -> Result<Self, D::Error> {
                Self::deserialize(from).map(Self)
            }
        }
    };
}

adapter! {
    /// Saves a state or an event as a map even if it has no payload: `{"Jump": {}}`.
    ///
    /// A tagged variant and a flattened field must be maps. An event with a payload is saved as it always is.
    AsMap;
    serialize(value, to) where [Variants + Serialize] { variants::save_as_map(value, to) }
    deserialize<'de>(from) where [LoadVariant<'de>] { variants::load_from_map(from) }
}

adapter! {
    /// Reads the events anywhere in a value as enums, for a text format that cannot look ahead.
    ///
    /// An event is a name or a map, and serde-json-core tells those apart only for an enum. What is written does not
    /// change. Nothing else in the value may need the format to look ahead, as `#[serde(untagged)]` does.
    AsEnums;
    serialize(value, to) where [Serialize] { value.serialize(to) }
    deserialize<'de>(from) where [Deserialize<'de>] {
        relay::load(from, Unhinted::Enum).map_err(|error| match error.0 {
            Cause::Format(error) => error,
            Cause::Contents(message) => Error::custom(message),
        })
    }
}

#[cfg(feature = "postcard")]
adapter! {
    /// Saves a value as the bytes that postcard makes of it. Needs the feature `postcard`, and an allocator.
    ///
    /// bitcode needs all items of a list to have one type, which a machine's states and an event's payloads have not.
    AsBytes;
    serialize(value, to) where [Serialize] {
        postcard::to_allocvec(value).map_err(serde::ser::Error::custom)?.serialize(to)
    }
    deserialize<'de>(from) where [serde::de::DeserializeOwned] {
        let bytes = alloc::vec::Vec::<u8>::deserialize(from)?;
        super::explain(&mut postcard::Deserializer::from_bytes(&bytes)).map_err(Error::custom)
    }
}
