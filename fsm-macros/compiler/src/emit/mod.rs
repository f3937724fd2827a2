//! The plan as Rust. The generators print the steps from `lower`, and decide nothing about what a table means.
//!
//! Public types go where the macro was called. All else goes into one anonymous block, as free
//! functions over the machine's private core, so that it adds no names to the user's module.
//!
//! Each folder imports only from those before it: `common`, `docs`, `observe`, `machine`, then `part`, `typed` and
//! `serde`.

mod assemble;
mod common;
mod docs;
mod machine;
mod observe;
mod part;
#[cfg(feature = "serde")]
mod serde;
mod stand_ins;
mod typed;

#[cfg(test)]
mod tests;

pub use assemble::generate;
pub use common::names::Names;
#[cfg(feature = "tool")]
pub use common::table::packed;
pub use docs::Reader;
pub use part::generate_part;
pub use stand_ins::{error_type, silence_for_hosts, silenced_by, stand_in_events, stand_ins};
