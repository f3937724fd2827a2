//! How often each row of a machine has fired, in all its instances.

use std::boxed::Box;
use std::sync::atomic::{AtomicU64, Ordering};
use std::vec::Vec;

use super::record::Moment;

pub struct Tally(Box<[Count]>);

struct Count {
    times: AtomicU64,
    first: AtomicU64,
}

impl Tally {
    pub fn of(rows: usize) -> Self {
        Self((0..rows).map(|_| Count { times: AtomicU64::new(0), first: AtomicU64::new(Moment::MAX) }).collect())
    }

    pub fn count(&self, row: u16, at: Moment) {
        let Count { times, first } = &self.0[usize::from(row)];
        if at < first.load(Ordering::Relaxed) {
            first.fetch_min(at, Ordering::Relaxed);
        }
        times.fetch_add(1, Ordering::Release);
    }

    /// For each row that has fired: how often, and when first.
    pub fn read(&self) -> Vec<Option<(u64, Moment)>> {
        let read = |count: &Count| match count.times.load(Ordering::Acquire) {
            0 => None,
            times => Some((times, count.first.load(Ordering::Relaxed))),
        };
        self.0.iter().map(read).collect()
    }
}
