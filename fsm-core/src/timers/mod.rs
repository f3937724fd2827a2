mod due;
pub(crate) mod list;

use core::time::Duration;

pub use due::Due;
use list::List;

use crate::newer_std::duration_from_nanos;

/// Up to `N` timers that outlive any state, such as cooldowns. `N` is at most 65,535.
///
/// A timer is known by its event. Several may share one, and then [`cancel`](Self::cancel),
/// [`pause`](Self::pause) and [`resume`](Self::resume) act on all of them.
///
/// ```
/// use core::time::Duration;
///
/// let mut timers = fsm_core::Timers::<&str, 4>::new();
/// timers.after(Duration::from_secs(3), "fireball ready").unwrap();
/// timers.every(Duration::from_secs(2), "poison").unwrap();
///
/// let due: Vec<_> = timers.advance(Duration::from_secs(5)).collect();
/// assert_eq!(due, ["poison", "fireball ready", "poison"]);
/// assert_eq!(timers.time_left(&"poison"), Some(Duration::from_secs(1)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Timers<E, const N: usize> {
    timers: List<Timer<E>, N>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Timer<E> {
    event: E,
    /// Negative once overdue, which keeps due timers in order and repeating ones in phase.
    #[cfg_attr(feature = "serde", serde(rename = "left", with = "crate::__private::save::time_left"))]
    nanos_left: i128,
    period: Option<Duration>,
    paused: bool,
}

/// A `Duration` has 94 bits of nanoseconds, so this is exact.
const fn nanos(duration: Duration) -> i128 {
    duration.as_nanos().cast_signed()
}

impl<E, const N: usize> Timers<E, N> {
    /// No timers.
    #[must_use]
    pub const fn new() -> Self {
        Self { timers: List::new() }
    }

    /// Starts a timer that yields `event` once, after `delay`.
    ///
    /// # Errors
    /// Hands `event` back if there are `N` timers already.
    pub fn after(&mut self, delay: Duration, event: E) -> Result<(), E> {
        self.start(delay, None, event)
    }

    /// Starts a timer that yields `event` after each `period`, until it is cancelled.
    /// With a period of zero, it yields once in each [`advance`](Self::advance) that moves time.
    ///
    /// # Errors
    /// Hands `event` back if there are `N` timers already.
    pub fn every(&mut self, period: Duration, event: E) -> Result<(), E> {
        self.start(period.max(Duration::from_nanos(1)), Some(period), event)
    }

    fn start(&mut self, delay: Duration, period: Option<Duration>, event: E) -> Result<(), E> {
        let timer = Timer { event, nanos_left: nanos(delay), period, paused: false };
        self.timers.push(timer).map_err(|timer| timer.event)
    }

    /// Moves time on, and yields the due events: earliest first, then in the order of starting.
    ///
    /// Events that you do not take stay due, and come first in the next call. After a million
    /// events in one call, repeating timers skip the beats that they have missed.
    pub fn advance(&mut self, dt: Duration) -> Due<'_, E, N>
    where
        E: Clone,
    {
        for timer in self.timers.iter_mut().filter(|timer| !timer.paused) {
            timer.nanos_left = timer.nanos_left.saturating_sub(nanos(dt));
        }
        Due::among(&mut self.timers)
    }

    /// How many timers there are, paused ones included.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.timers.len()
    }

    /// Whether there is no timer.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Cancels every timer.
    pub fn clear(&mut self) {
        self.timers.retain(|_| false);
    }

    /// The time until the next event, leaving out paused timers.
    #[must_use]
    pub fn time_to_next(&self) -> Option<Duration> {
        self.soonest(|timer| !timer.paused)
    }

    fn soonest(&self, counts: impl Fn(&Timer<E>) -> bool) -> Option<Duration> {
        let timers = self.timers.iter().filter(|timer| counts(timer));
        let nanos = timers.map(|timer| timer.nanos_left).min()?;
        Some(duration_from_nanos(nanos.max(0).cast_unsigned()))
    }
}

impl<E: PartialEq, const N: usize> Timers<E, N> {
    /// Whether `event` has a timer, paused or not.
    #[must_use]
    pub fn contains(&self, event: &E) -> bool {
        self.time_left(event).is_some()
    }

    /// The time left on the soonest timer of `event`, paused or not.
    #[must_use]
    pub fn time_left(&self, event: &E) -> Option<Duration> {
        self.soonest(|timer| timer.event == *event)
    }

    /// Whether `event` has a paused timer.
    #[must_use]
    pub fn is_paused(&self, event: &E) -> bool {
        self.timers.iter().any(|timer| timer.paused && timer.event == *event)
    }

    /// Removes the timers of `event`, and tells whether there were any.
    pub fn cancel(&mut self, event: &E) -> bool {
        let before = self.len();
        self.timers.retain(|timer| timer.event != *event);
        self.len() < before
    }

    /// Stops the timers of `event` where they are, and tells whether there are any.
    pub fn pause(&mut self, event: &E) -> bool {
        self.set_paused(event, true)
    }

    /// Lets the timers of `event` run on, and tells whether there are any.
    pub fn resume(&mut self, event: &E) -> bool {
        self.set_paused(event, false)
    }

    fn set_paused(&mut self, event: &E, paused: bool) -> bool {
        let mut found = false;
        for timer in self.timers.iter_mut().filter(|timer| timer.event == *event) {
            timer.paused = paused;
            found = true;
        }
        found
    }
}

impl<E, const N: usize> Default for Timers<E, N> {
    fn default() -> Self {
        Self::new()
    }
}
