//! The runtime machine: its enums, its storage, and the functions that run it.

mod acts;
mod choices;
mod clocks;
pub mod data;
mod debug;
mod definition;
pub mod dispatch;
mod done;
mod enums;
mod guards;
mod history;
mod in_place;
mod jumps;
mod lending;
mod lone_names;
mod lookup;
mod moves;
mod next;
mod passes;
mod places;
mod read_only;
mod returns;
pub mod rows;
pub mod scope;
mod search;
pub mod stacks;
pub mod start;
pub mod storage;
mod taking;
mod tick;
pub mod user_code;
mod view;

pub use definition::definition;
pub use enums::{enums, misplaced_groups};
pub use storage::definitions;
pub use view::view;
