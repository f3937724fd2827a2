//! What the options `trace`, `inspect` and `explore` add.

pub mod coverage;
pub mod errors;
#[cfg(feature = "explore")]
mod explored;
pub mod reports;
pub mod searches;
mod values;
#[cfg(feature = "inspect")]
mod watched;

#[cfg(feature = "explore")]
pub use explored::explored_impls;
#[cfg(feature = "inspect")]
pub use watched::watched_impl;
