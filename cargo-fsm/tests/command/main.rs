//! The command, run as a process on projects in temporary folders.

mod doc;
mod finding;
mod formatting;
mod messages;
mod project;
mod properties;
mod scatter;
mod sync;
