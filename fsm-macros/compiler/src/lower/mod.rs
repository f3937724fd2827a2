//! What each move does, as explicit steps. This is the one place that knows.
//!
//! Later stages print the steps or replay them. This stage does not know which, nor what can follow what.

mod calls;
mod conditions;
mod done;
mod listing;
mod members;
mod moves;
mod popping;
mod route;
mod steps;
mod visits;

#[cfg(test)]
mod tests;

pub use calls::{HANDLE, Phase, TICK};
pub use conditions::{
    Condition, Known, Reading, Response, always_matches, conditions, may_end_in_error, refutable_patterns, response,
};
pub use done::{Done, can_be_done};
pub use listing::listing;
pub use members::{Fault, FaultKind, Lowered, Member, MemberId, lower};
pub use moves::start_in;
pub use route::Route;
pub use steps::{Act, Course, Keep, Move, Need, Position, Step, When};
pub use visits::{Task, in_visiting_order, is_leaving, tasks, visit_order};
