//! The doc comments that are written from the table.

mod attributes;
mod machine;
mod pages;
mod rows;

pub use attributes::{documented, links_to_parts};
pub use machine::part_page;
pub use pages::{Docs, Reader};
