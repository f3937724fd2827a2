//! Every question about a piece of the user's Rust: where it ends, what it names and binds, whether it awaits, and
//! how it is spaced. This stage knows nothing of tables.
//!
//! Types and generics are parsed by syn. Expressions and patterns go through our own `Reader`, which never fails and
//! leaves them as tokens. So rustc reports their mistakes, an editor can complete them while they are half typed, and
//! no user builds syn's `full` feature. `tests/tests/compiler/differential` holds the reader to syn's answers.

mod chain;
mod code;
mod coverage;
mod exits;
mod facts;
mod field_tests;
mod formatting;
mod generics;
mod grammar_of_expressions;
mod grammar_of_items;
mod grammar_of_patterns;
mod grammar_of_types;
#[cfg(feature = "explore")]
pub(crate) mod holding;
mod hygiene;
mod pattern;
mod reader;
mod shape;
pub mod tokens;
mod type_walk;
mod types;

#[cfg(test)]
mod tests;

pub use chain::{Link, chain, chain_of_attempt};
pub use code::{Code, Setting, text, type_text};
pub use coverage::is_covered;
pub use facts::{Facts, Usage, Use};
pub use field_tests::{FieldTest, field_of, field_tests};
pub use generics::{Generic, GenericKind, Generics, Predicate};
pub use hygiene::{has_fragment, with_hygiene, with_receiver_dereferenced, with_receiver_renamed};
pub use pattern::Pattern;
pub use shape::{Label, Shape};
pub use types::Type;
