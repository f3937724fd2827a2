//! What a part expands to: a type whose hidden functions hold its Rust, and its enums.

mod assemble;
mod bodies;
mod choice;
mod definition;
mod fields;
mod functions;
mod parameters;

pub use assemble::generate_part;
