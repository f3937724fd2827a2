//! The doc comments that are written from the table.

mod attributes;
mod comments;
mod links;
mod lists;
mod machine;
mod pages;

pub use attributes::{doc_attribute, documented, links_to_parts};
pub use machine::{Call, part_page};
pub use pages::{Docs, Reader};
