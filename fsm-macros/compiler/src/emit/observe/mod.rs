//! What the options `trace` and `inspect` add.

pub mod reports;
#[cfg(feature = "inspect")]
mod watched;

#[cfg(feature = "inspect")]
pub use watched::watched_impl;
