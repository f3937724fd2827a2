//! Finds the tables that a build has, without building it.
//!
//! `walk` reads a crate's modules, `crates` does that for each target and its dependencies, `names` follows imports,
//! `survey` picks the tables out, and `program` gives each the answers that rustc would give it.

mod choose;
mod crates;
mod files;
mod macros;
mod names;
mod outline;
mod program;
mod survey;
mod table;
mod walk;

pub use files::Files;
pub use macros::{TEXT_MACROS, names_of_the_macro};
pub use outline::Outline;
pub use program::Program;
pub use table::{Entry, Origin, Table};
pub use walk::walk;
