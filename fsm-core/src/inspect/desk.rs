//! What an instance with details needs between records. Only the thread that has the machine uses it.

use super::clock;
use super::log::BETWEEN_SAMPLES;
use super::record::{Cause, Moment, Outcome};
use super::texts::{Scribe, Troubles};

/// This many samples may come at once, so that a machine that is ticked a few times and then rests shows its last tick.
const BURST: Moment = 4;

#[derive(Default)]
pub struct Desk {
    pub scribe: Scribe,
    /// Of the latest search for a row.
    pub search: Cause,
    pub event: Option<u16>,
    /// When the samples so far would be over, had each taken [`BETWEEN_SAMPLES`].
    sampled_until: Moment,
}

impl Desk {
    pub fn inheriting(troubles: Troubles) -> Self {
        Self { scribe: Scribe { is_named: false, troubles }, ..Self::default() }
    }

    pub fn begin_search(&mut self, event: Option<u16>) {
        (self.search, self.event) = (Cause::default(), event);
    }

    /// A row with several sources is tried once for each, and its last outcome counts.
    pub fn note(&mut self, row: u16, outcome: Outcome) {
        self.search.tried.retain(|&(other, _)| other != row);
        self.search.tried.push((row, outcome));
    }

    pub fn allows_sample(&mut self) -> bool {
        let now = clock::now();
        let until = self.sampled_until.max(now) + BETWEEN_SAMPLES;
        let is_allowed = until <= now + BURST * BETWEEN_SAMPLES;
        if is_allowed {
            self.sampled_until = until;
        }
        is_allowed
    }
}
