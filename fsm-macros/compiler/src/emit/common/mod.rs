//! What the generators share.

pub mod awaiting;
pub mod contents;
pub mod context;
pub mod copies;
pub mod event_index;
pub mod events;
pub mod form;
pub mod generics;
pub mod kept_events;
pub mod names;
pub mod nodes;
pub mod pieces;
pub mod routines;
pub mod signatures;
pub mod states;
pub mod table;
pub mod traits;
#[cfg(any(feature = "serde", feature = "inspect", feature = "explore"))]
pub mod walk;
