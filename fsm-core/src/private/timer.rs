use core::fmt;
use core::time::Duration;

use super::clock::NANOS_PER_SEC;

/// One timer slot. `id` is the timer's place in table order.
///
/// Timers count down rather than compare with a clock, so they still run once it has saturated.
/// Times are split into `secs` and `nanos`, which packs a slot into 16 bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Timer {
    Off,
    Timing {
        id: u16,
        secs: u64,
        nanos: u32,
    },
    /// The period of the `every(expression)` in the slot before.
    Period {
        secs: u64,
        nanos: u32,
    },
    /// A timer in ticks. `period` is what `left` restarts from, for an `every`.
    Counting {
        id: u16,
        left: u32,
        period: Option<u32>,
        turn: Turn,
    },
    /// An `after` for which no row has matched.
    Waiting {
        id: u16,
        turn: Turn,
    },
    /// A timer that a load or `from_status` has added. Its time is an expression, which needs the parameters.
    Unstarted {
        id: u16,
    },
    /// The same, where this much of its time counts as passed.
    Passed {
        id: u16,
        secs: u64,
        nanos: u32,
    },
}

/// When a counted or waiting timer is tried, in terms of a tick's third step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Turn {
    NotDue,
    /// It began to wait in this tick's second step.
    AfterNext,
    Next,
    /// As `Next`, for one that was due before `from_status`.
    Overdue,
    /// In the third step that is under way.
    Now,
}

impl Timer {
    #[inline]
    pub(crate) const fn timing(id: u16, left: Duration) -> Self {
        Self::Timing { id, secs: left.as_secs(), nanos: left.subsec_nanos() }
    }

    #[inline]
    pub(crate) const fn counting(id: u16, left: u32, period: Option<u32>) -> Self {
        Self::Counting { id, left, period, turn: if left == 0 { Turn::Next } else { Turn::NotDue } }
    }

    #[inline]
    pub(crate) const fn time_left(&self) -> Option<(Duration, u16)> {
        match *self {
            Self::Timing { id, secs, nanos } => Some((Duration::new(secs, nanos), id)),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn has_turn(&self) -> bool {
        matches!(*self, Self::Counting { turn, .. } | Self::Waiting { turn, .. } if turn != Turn::NotDue)
    }

    /// It stops at zero.
    #[inline]
    pub(crate) const fn advance(&mut self, dt: Duration) {
        if let Self::Timing { secs, nanos, .. } = self {
            let (rest, borrow) = nanos.overflowing_sub(dt.subsec_nanos());
            let (whole, first_underflow) = secs.overflowing_sub(dt.as_secs());
            let (whole, second_underflow) = whole.overflowing_sub(borrow as u64);
            let rest = if borrow { rest.wrapping_add(NANOS_PER_SEC) } else { rest };
            (*secs, *nanos) = if first_underflow || second_underflow { (0, 0) } else { (whole, rest) };
        }
    }

    #[inline]
    pub(crate) fn count_tick(&mut self) {
        if let Self::Counting { left, period, turn, .. } = self {
            *left = left.saturating_sub(1);
            if *left == 0 {
                *turn = Turn::Next;
                *left = period.unwrap_or(0);
            }
        }
    }

    #[inline]
    pub(crate) const fn turn(&mut self) -> Option<(u16, &mut Turn)> {
        match self {
            Self::Counting { id, turn, .. } | Self::Waiting { id, turn } => Some((*id, turn)),
            _ => None,
        }
    }

    /// Forgets how far the current tick has come, for a timer that outlasts it.
    #[inline]
    pub(crate) fn settle(&mut self) {
        if let Some((_, turn @ (Turn::AfterNext | Turn::Now))) = self.turn() {
            *turn = Turn::Next;
        }
    }
}

impl fmt::Debug for Timer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Off => f.write_str("off"),
            Self::Timing { secs, nanos, .. } => write!(f, "in {:?}", Duration::new(secs, nanos)),
            Self::Period { secs, nanos } => write!(f, "then every {:?}", Duration::new(secs, nanos)),
            Self::Counting { left, turn: Turn::NotDue, .. } => write!(f, "in {left} ticks"),
            Self::Counting { .. } => f.write_str("due"),
            Self::Waiting { .. } => f.write_str("waiting"),
            Self::Unstarted { .. } => f.write_str("unstarted"),
            Self::Passed { secs, nanos, .. } => write!(f, "unstarted, {:?} in", Duration::new(secs, nanos)),
        }
    }
}
