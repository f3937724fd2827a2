//! The typed wrappers, which hold a machine and call it.

mod accessors;
mod calls;
mod conversions;
mod sending;
mod suspects;
mod types;
mod wrappers;

pub use calls::calls_of;
pub use wrappers::wrappers;
