//! What the options `trace` and `inspect` add.

pub mod errors;
pub mod reports;
pub mod searches;
mod values;
#[cfg(feature = "inspect")]
mod watched;

#[cfg(feature = "inspect")]
pub use watched::watched_impl;
