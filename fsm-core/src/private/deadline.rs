use core::fmt;
use core::hash::Hash;
use core::time::Duration;

/// How long a kept event has left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Left {
    Time(Duration),
    Ticks(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Deadline {
    pub(crate) left: Left,
    /// Whether a plain `defer` keeps the event.
    pub(crate) stands_still: bool,
}

/// A point of a tick at which deadlines can fall.
#[derive(Clone, Copy)]
pub enum Lapse {
    /// This much time has passed, and a timer is due. Deadlines of the same instant come after it.
    UpToTimer(Duration),
    /// The rest of `dt` has passed.
    Rest(Duration),
    /// The tick's round is over.
    Round,
}

/// What a kept event stores of its deadline, which is nothing in a table without `defer for`.
pub trait DeadlineSlot: Copy + Eq + Hash {
    fn holding(deadline: Option<Deadline>) -> Self;
    fn get(self) -> Option<Deadline>;
}

impl DeadlineSlot for () {
    #[inline]
    fn holding(_: Option<Deadline>) {}

    #[inline]
    fn get(self) -> Option<Deadline> {
        None
    }
}

impl DeadlineSlot for Option<Deadline> {
    #[inline]
    fn holding(deadline: Self) -> Self {
        deadline
    }

    #[inline]
    fn get(self) -> Self {
        self
    }
}

impl Deadline {
    pub(super) const fn time_left(self) -> Option<Duration> {
        if let (Left::Time(left), false) = (self.left, self.stands_still) { Some(left) } else { None }
    }

    pub(super) const fn count_tick(&mut self) {
        if let (Left::Ticks(left), false) = (&mut self.left, self.stands_still) {
            *left = left.saturating_sub(1);
        }
    }

    /// Moves on to `lapse`, and says whether it has fallen.
    pub(super) fn falls_at(&mut self, lapse: Lapse) -> bool {
        match (&mut self.left, lapse) {
            _ if self.stands_still => false,
            (Left::Time(left), Lapse::UpToTimer(passed) | Lapse::Rest(passed)) => {
                let has_fallen = *left < passed || *left == passed && matches!(lapse, Lapse::Rest(_));
                *left = left.saturating_sub(passed);
                has_fallen
            }
            (Left::Ticks(left), Lapse::Round) => *left == 0,
            (Left::Time(_), Lapse::Round) | (Left::Ticks(_), _) => false,
        }
    }
}

impl fmt::Display for Left {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(left) => write!(f, "{left:?}"),
            Self::Ticks(left) => write!(f, "{left} ticks"),
        }
    }
}
