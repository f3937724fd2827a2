//! One plain table, with `cfg` settled and parts in place. This stage does not know what a row means.
//!
//! A macro can see neither a `cfg` nor another item. So it *asks*: it expands to a call of a macro that knows, which
//! calls it again with the *answers*. Conditions are asked first, since a `use` that is off may name nothing.

mod answers;
mod carrier;
mod clashes;
mod conditions;
mod flatten;
mod foreign_types;
mod renaming;
mod splice;
mod switched_off;
#[cfg(test)]
mod tests;

pub use answers::Answers;
#[cfg(feature = "tool")]
pub use answers::Question;
pub use carrier::Carried;
pub use flatten::{Flat, flatten};
pub use foreign_types::{LentType, lent_types};
