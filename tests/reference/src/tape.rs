//! The answers of guards and the lengths of timers, written out for one run.

use std::collections::BTreeMap;
use std::time::Duration;

/// While a run is recorded, the nth timer or deadline to start gets n times this length. So none comes due by itself,
/// and what is left of one tells which it is and how long it has run.
const SPAN: u32 = 10_000;

/// Marks the written length of an `every`.
pub const REPEATS: u32 = 1 << 20;

#[derive(Clone, Default)]
pub struct Tape {
    /// Each answer, with the number that there were to choose from. Past the end, each is 0 and is added.
    pub answers: Vec<(usize, usize)>,
    pub answered: usize,
    /// Whether timers and deadlines get the lengths that have been recorded.
    pub is_repeated: bool,
    started: u32,
    lengths: BTreeMap<u32, u32>,
    pub(crate) beats: Vec<Beat>,
}

/// The moment at which an `every` fires. Its periods need not be even, so it is polled each millisecond.
#[derive(Clone, PartialEq)]
pub struct Beat {
    pub timer: u32,
    pub state: usize,
    pub elapsed: Duration,
    /// The states entered so far, which tells one stay in a state from the next.
    pub arrivals: usize,
}

impl Tape {
    /// The same from its start, for another machine to follow.
    pub fn rewound(&self) -> Self {
        Self { answered: 0, started: 0, is_repeated: true, ..self.clone() }
    }

    pub(crate) fn answer(&mut self, options: usize) -> usize {
        if self.answered == self.answers.len() {
            self.answers.push((0, options));
        }
        let (answer, recorded) = self.answers[self.answered];
        assert_eq!(options, recorded, "the tape has an answer to another question");
        self.answered += 1;
        answer
    }

    pub(crate) fn length(&mut self, written: u32) -> u32 {
        self.started += 1;
        match self.is_repeated {
            false => self.started * SPAN,
            true if written >= REPEATS => 1,
            true => self.lengths.get(&self.started).copied().unwrap_or(u32::MAX),
        }
    }

    /// An `after` or a deadline comes due now, with this much `left`.
    pub(crate) fn cut_short(&mut self, left: u64) {
        let number = (left as u32).div_ceil(SPAN);
        self.lengths.insert(number, number * SPAN - left as u32);
    }
}
