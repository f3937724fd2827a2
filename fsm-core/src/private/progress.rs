use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::timer::{Timer, Turn};

/// How far a timer has come. This is part of the save format: variants may only be added, at the end.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Progress {
    /// An `after` whose row has fired.
    Spent,
    /// An `after` for which no row has matched yet.
    Waiting,
    /// Its time is an expression that the next tick will evaluate.
    Unstarted,
    Time {
        left: Duration,
    },
    /// An `every` whose period came from an expression.
    EveryTime {
        left: Duration,
        period: Duration,
    },
    Ticks {
        left: u32,
    },
    EveryTicks {
        left: u32,
        period: u32,
        due: bool,
    },
    /// As `Unstarted`, where this much counts as passed. Only format 2 has it.
    Passed {
        time: Duration,
    },
    /// As `Waiting`, for one that was due before `from_status` and has not been tried. Only format 2 has it.
    Overdue,
}

impl Progress {
    /// That of the timer in the first of `slots`.
    pub(super) fn of(slots: &[Timer]) -> Self {
        match (slots[0], slots.get(1)) {
            (Timer::Off | Timer::Period { .. }, _) => Self::Spent,
            (Timer::Waiting { turn: Turn::Overdue, .. }, _) => Self::Overdue,
            (Timer::Waiting { .. }, _) => Self::Waiting,
            (Timer::Unstarted { .. }, _) => Self::Unstarted,
            (Timer::Passed { secs, nanos, .. }, _) => Self::Passed { time: Duration::new(secs, nanos) },
            (Timer::Timing { secs, nanos, .. }, next) => {
                let left = Duration::new(secs, nanos);
                match next {
                    Some(&Timer::Period { secs, nanos }) => {
                        Self::EveryTime { left, period: Duration::new(secs, nanos) }
                    }
                    _ => Self::Time { left },
                }
            }
            (Timer::Counting { left, period: None, .. }, _) => Self::Ticks { left },
            (Timer::Counting { left, period: Some(period), turn, .. }, _) => {
                Self::EveryTicks { left, period, due: turn != Turn::NotDue }
            }
        }
    }
}
