//! Whether anything is recorded, and for how long it has been.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Instant;

use super::record::Moment;

pub const MILLISECOND: Moment = 1_000_000;

/// Changes whenever an instance may have to be recorded differently. A machine compares it with the one that it knows,
/// so that most calls touch no memory of the inspector's but this.
pub type Epoch = u16;

/// The epoch until the inspector is started.
pub const NOT_RECORDING: Epoch = 0;

static BEGAN: OnceLock<Instant> = OnceLock::new();
static EPOCH: AtomicU16 = AtomicU16::new(NOT_RECORDING);

pub fn start() {
    BEGAN.get_or_init(Instant::now);
    begin_epoch();
}

pub fn now() -> Moment {
    BEGAN.get().map_or(0, |began| began.elapsed().as_nanos() as Moment)
}

#[inline]
pub fn epoch() -> Epoch {
    EPOCH.load(Ordering::Acquire)
}

pub fn begin_epoch() {
    let next = |epoch: Epoch| Some(epoch.checked_add(1).unwrap_or(NOT_RECORDING + 1));
    let _ = EPOCH.fetch_update(Ordering::Release, Ordering::Relaxed, next);
}
