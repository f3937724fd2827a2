//! What the standard library gained after the oldest Rust that this crate supports.

use core::fmt::{self, Debug, Display, Formatter};
use core::time::Duration;

/// `fmt::from_fn`.
pub(crate) const fn written_by<F: Fn(&mut Formatter<'_>) -> fmt::Result>(write: F) -> WrittenBy<F> {
    WrittenBy(write)
}

pub(crate) struct WrittenBy<F>(F);

impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for WrittenBy<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Debug for WrittenBy<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

/// `Duration::from_nanos_u128`, but it saturates.
pub(crate) fn duration_from_nanos(nanos: u128) -> Duration {
    const PER_SEC: u128 = 1_000_000_000;
    u64::try_from(nanos / PER_SEC).map_or(Duration::MAX, |secs| Duration::new(secs, (nanos % PER_SEC) as u32))
}

/// `str::floor_char_boundary`.
#[cfg(any(feature = "serde", feature = "inspect"))]
pub(crate) fn floor_char_boundary(text: &str, index: usize) -> usize {
    (0..=index.min(text.len())).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0)
}

/// `hint::cold_path`.
#[cold]
#[inline]
pub const fn cold_path() {}
