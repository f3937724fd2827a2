//! For the formats and uses of serde that the generated impls cannot serve alone. Needs the feature `serde`.
//!
//! | Use | With |
//! | --- | --- |
//! | [`explain`] | postcard and serde-json-core, whose errors have no room for the reason why a save does not fit |
//! | [`AsMap`] | A state or event under `#[serde(tag)]` or `#[serde(flatten)]` |
//! | [`AsEnums`] | Events in serde-json-core |
//! | `AsBytes` | bitcode. Needs the feature `postcard`. |
//!
//! Each of the three types is both a wrapper and a path for `#[serde(with = "…")]`.

#![expect(
    clippy::result_large_err,
    clippy::large_enum_variant,
    reason = "without an allocator, an error holds its text"
)]

mod adapters;
mod error;
mod relay;

#[cfg(feature = "postcard")]
pub use adapters::AsBytes;
pub use adapters::{AsEnums, AsMap};
pub use error::LoadError;
pub(crate) use error::Message;
use serde::{Deserialize, Deserializer};

/// Loads a `T`, with an error that says why it does not fit even if the format's own error would not.
///
/// `T` can be a machine or anything that holds one. This needs no allocator.
///
/// # Errors
/// Whenever `T::deserialize(from)` would fail.
pub fn explain<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<T, LoadError<D::Error>> {
    relay::load(from, relay::Unhinted::Any)
}
