//! What can follow what: which members can fire, what stacks and the queue can hold, and where a call can end.
//!
//! It replays the steps from `lower`, and knows nothing else about how a move works. It goes region by region,
//! never over their product.

mod arrivals;
pub mod cells;
pub mod evidence;
pub mod gaps;
pub mod jumps;
pub mod keeping;
mod obstacle;
mod occupants;
pub mod outcomes;
mod plan;
pub mod raises;
pub mod reach;
pub mod retries;
mod scenes;
mod schedule;
mod shadow;
mod slots;
mod stacks;
mod start;
pub mod together;
pub mod ways;

#[cfg(test)]
mod tests;

pub use arrivals::{may_enter, newly_done};
pub use plan::Plan;
pub use scenes::done_after;
pub use schedule::{Signal, TimerPlan};
pub use slots::Layout;
pub use stacks::saved_states;
