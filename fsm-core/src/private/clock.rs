use core::fmt;
use core::time::Duration;

pub(super) const NANOS_PER_SEC: u32 = 1_000_000_000;

/// Those of a `dt` of less than a second, or else more than are ever left. A loop over machines works this out once,
/// and then needs one compare for each.
#[inline]
pub(super) const fn nanos_or_more(dt: Duration) -> u32 {
    if dt.as_secs() == 0 { dt.subsec_nanos() } else { u32::MAX }
}

/// The time and the ticks since a state was entered. Both saturate.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Clock {
    pub(super) secs: u64,
    pub(super) nanos: u32,
    pub(super) ticks: u32,
}

impl Clock {
    pub const ZERO: Self = Self { secs: 0, nanos: 0, ticks: 0 };

    /// An unused slot stands still, so that machines in the same states compare equal.
    pub(super) const UNUSED: Self = Self { nanos: u32::MAX, ..Self::ZERO };

    pub const fn new(elapsed: Duration, ticks: u32) -> Self {
        Self { secs: elapsed.as_secs(), nanos: elapsed.subsec_nanos(), ticks }
    }

    #[inline]
    pub const fn elapsed(self) -> Duration {
        Duration::new(self.secs, self.nanos)
    }

    #[inline]
    pub const fn ticks(self) -> u32 {
        self.ticks
    }

    #[inline]
    #[must_use]
    pub const fn plus(self, dt: Duration) -> Self {
        let nanos = self.nanos + dt.subsec_nanos();
        let carry = nanos >= NANOS_PER_SEC;
        let nanos = if carry { nanos - NANOS_PER_SEC } else { nanos };
        let (secs, first_overflow) = self.secs.overflowing_add(dt.as_secs());
        let (secs, second_overflow) = secs.overflowing_add(carry as u64);
        if first_overflow || second_overflow {
            Self { secs: u64::MAX, nanos: NANOS_PER_SEC - 1, ..self }
        } else {
            Self { secs, nanos, ..self }
        }
    }

    #[inline]
    pub(super) const fn advance(&mut self, dt: Duration) {
        if self.is_used() {
            *self = self.plus(dt);
        }
    }

    #[inline]
    pub(super) const fn count_tick(&mut self) {
        self.ticks = self.ticks.saturating_add(1);
    }

    #[inline]
    pub(super) const fn is_used(&self) -> bool {
        self.nanos != Self::UNUSED.nanos
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} in {} ticks", self.elapsed(), self.ticks)
    }
}
