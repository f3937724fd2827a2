use core::fmt;
use core::time::Duration;

use super::clock::{NANOS_PER_SEC, nanos_or_more};
use super::timer::{Timer, Turn};
use super::{Clock, DueTimer, TimeSlots, cold_path};

/// Stands in for [`Time`](super::Time) where there is one clock, and each timer is a leaf's only one: an `after` with
/// a literal of less than 65,536 s. The leaf tells which timer that is. `TIMERS` is 0 if the table has none.
///
/// While the timer runs, the clock follows from it, so the two share their bytes. The fields are no wider than 32
/// bits, so that the leaf beside them adds little padding.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LeafTime<const TIMERS: usize> {
    /// While the timer runs, these are `seconds left << 16 | seconds of its whole time`, and the nanoseconds of that
    /// whole time. Otherwise they are the low and the high half of the clock's seconds.
    words: [u32; 2],
    /// Those that the timer has left. With `STANDS`, those of the clock.
    nanos: u32,
    ticks: u32,
}

/// The bits that nanoseconds leave free say that no timer runs, and that one waits.
const STANDS: u32 = 1 << 31;
const WAITS: u32 = 1 << 30;

impl<const TIMERS: usize> LeafTime<TIMERS> {
    pub const STOPPED: Self = Self { words: [0; 2], nanos: STANDS, ticks: 0 };

    #[inline]
    pub const fn time_to_next_timer(&self) -> Option<Duration> {
        if TIMERS > 0 && self.nanos & STANDS == 0 { Some(duration(self.words[0] >> 16, self.nanos)) } else { None }
    }

    #[inline]
    pub const fn is_waiting(&self) -> bool {
        self.nanos & WAITS != 0
    }

    #[inline]
    pub const fn clock(&self, _slot: usize) -> Clock {
        match self.time_to_next_timer() {
            Some(left) => Clock::new(self.whole_time().saturating_sub(left), self.ticks),
            None => self.standing_clock(),
        }
    }

    #[inline]
    const fn whole_time(&self) -> Duration {
        duration(self.words[0] & 0xffff, self.words[1])
    }

    #[inline]
    const fn standing_clock(&self) -> Clock {
        let secs = (self.words[1] as u64) << 32 | self.words[0] as u64;
        Clock { secs, nanos: self.nanos & !(STANDS | WAITS), ticks: self.ticks }
    }

    #[inline]
    pub const fn start_clock(&mut self, _slot: usize) {
        *self = Self::STOPPED;
    }

    /// The clock has just been started.
    #[inline]
    pub const fn start_timer(&mut self, time: Duration) {
        let (secs, nanos) = (time.as_secs() as u32, time.subsec_nanos());
        (self.words, self.nanos) = ([secs << 16 | secs, nanos], nanos);
    }

    #[inline]
    pub const fn count_tick(&mut self) {
        // A branch that is never taken costs less than `saturating_add`.
        match self.ticks.checked_add(1) {
            Some(ticks) => self.ticks = ticks,
            None => cold_path(),
        }
    }

    /// Moves on by `dt` if that gives the timer no turn, and says whether it has.
    #[inline]
    pub const fn pass_quietly(&mut self, dt: Duration) -> bool {
        // Most frames end within the timer's second. `STANDS` makes its nanoseconds negative.
        let nanos = nanos_or_more(dt);
        if (nanos as i64) < self.nanos as i32 as i64 {
            self.nanos -= nanos;
            return true;
        }
        let is_quiet = !self.is_waiting() && self.due_within(dt).is_none();
        if is_quiet {
            self.advance(dt);
        }
        is_quiet
    }

    /// The time that the timer has left, if that is at most `dt`.
    #[inline]
    pub(super) const fn due_within(&self, dt: Duration) -> Option<Duration> {
        match self.time_to_next_timer() {
            Some(left) if dt.checked_sub(left).is_some() => Some(left),
            _ => None,
        }
    }

    /// `dt` must not be more than the timer has left.
    #[inline]
    pub const fn advance(&mut self, dt: Duration) {
        if self.time_to_next_timer().is_some() {
            let (nanos, borrow) = self.nanos.overflowing_sub(dt.subsec_nanos());
            self.nanos = if borrow { nanos.wrapping_add(NANOS_PER_SEC) } else { nanos };
            self.words[0] -= (dt.as_secs() as u32 + borrow as u32) << 16;
        } else {
            let Clock { secs, nanos, .. } = self.standing_clock().plus(dt);
            (self.words, self.nanos) = ([secs as u32, (secs >> 32) as u32], self.nanos & (STANDS | WAITS) | nanos);
        }
    }

    /// Ends the timer. A second call does nothing.
    #[inline]
    pub const fn spend(&mut self, due: &mut DueTimer) {
        if due.take().is_some() {
            self.wait();
            self.nanos &= !WAITS;
        }
    }

    /// For a timer that is due, and for which no row has matched.
    #[inline]
    pub const fn wait(&mut self) {
        if self.time_to_next_timer().is_some() {
            (self.words, self.nanos) = ([self.words[0] & 0xffff, 0], self.words[1] | STANDS | WAITS);
        }
    }

    pub fn debug_fields(&self, fields: &mut fmt::DebugStruct<'_, '_>) {
        let timer = match self.time_to_next_timer() {
            Some(left) => Timer::timing(0, left),
            None if self.is_waiting() => Timer::Waiting { id: 0, turn: Turn::Next },
            None => Timer::Off,
        };
        TimeSlots { clocks: [self.clock(0)], timers: [timer; TIMERS] }.debug_fields(fields);
    }
}

/// `nanos` is less than a second. Saying so spares firmware the division in `Duration::new`.
#[inline]
const fn duration(secs: u32, nanos: u32) -> Duration {
    Duration::new(secs as u64, if nanos < NANOS_PER_SEC { nanos } else { 0 })
}
