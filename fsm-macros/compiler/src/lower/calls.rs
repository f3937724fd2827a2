//! The course of `handle` and of `tick`.
//!
//! The raised events are handled after each phase, and after each timer. If a row has fired by then, the kept events
//! get a round.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The kept events are offered.
    Round,
    /// The rows for the caller's event are tried.
    Event,
    /// The `update` hooks run, and the tick is counted.
    Update,
    /// Time passes: timers fire, and deadlines in time fall.
    Timers,
    /// Deadlines in ticks fall.
    Expiry,
    TickRows,
}

pub const HANDLE: [Phase; 2] = [Phase::Round, Phase::Event];

pub const TICK: [Phase; 5] = [Phase::Update, Phase::Timers, Phase::Round, Phase::Expiry, Phase::TickRows];
