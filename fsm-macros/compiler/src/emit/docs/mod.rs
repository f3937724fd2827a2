//! The doc comments that are written from the table.

mod attributes;
mod machine;
mod pages;
mod rows;

pub use attributes::documented;
pub use pages::{Docs, Reader};
