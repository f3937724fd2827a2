//! The order of a map's items, as indices. It knows no type, so it is compiled once for all maps.

use std::cmp::Ordering;

const LONGEST_RUN: usize = 256;

/// The indices lie in runs of bounded length, so that adding one moves few others.
#[derive(Clone, Debug)]
pub struct Order {
    /// None is empty.
    runs: Vec<Vec<usize>>,
}

/// Where an index is, or belongs.
#[derive(Clone, Copy)]
pub struct Spot {
    run: usize,
    at: usize,
}

#[derive(Clone)]
pub struct Indices<'a> {
    run: &'a [usize],
    later_runs: &'a [Vec<usize>],
}

impl Order {
    pub const fn new() -> Self {
        Self { runs: Vec::new() }
    }

    /// `compare` says how the item with an index stands to the wanted one. Gives its index too, if it is there.
    pub fn find(&self, compare: &dyn Fn(usize) -> Ordering) -> (Spot, Option<usize>) {
        let run = self.runs.partition_point(|run| compare(run[0]).is_le()).saturating_sub(1);
        let Some(indices) = self.runs.get(run) else { return (Spot { run, at: 0 }, None) };
        match indices.binary_search_by(|&index| compare(index)) {
            Ok(at) => (Spot { run, at }, Some(indices[at])),
            Err(at) => (Spot { run, at }, None),
        }
    }

    pub fn insert(&mut self, Spot { run, at }: Spot, index: usize) {
        if self.runs.is_empty() {
            self.runs.push(Vec::new());
        }
        self.runs[run].insert(at, index);
        if self.runs[run].len() > LONGEST_RUN {
            let upper = self.runs[run].split_off(LONGEST_RUN / 2);
            self.runs.insert(run + 1, upper);
        }
    }

    pub fn replace(&mut self, Spot { run, at }: Spot, index: usize) {
        self.runs[run][at] = index;
    }

    pub fn remove(&mut self, Spot { run, at }: Spot) {
        self.runs[run].remove(at);
        if self.runs[run].is_empty() {
            self.runs.remove(run);
        }
    }

    pub fn indices(&self) -> Indices<'_> {
        Indices { run: &[], later_runs: &self.runs }
    }

    pub fn indices_from(&self, Spot { run, at }: Spot) -> Indices<'_> {
        let Some(indices) = self.runs.get(run) else { return self.indices() };
        Indices { run: &indices[at..], later_runs: &self.runs[run + 1..] }
    }

    /// Makes the swaps that put the items in order.
    pub fn arrange(self, swap: &mut dyn FnMut(usize, usize)) {
        let mut sources = self.runs.concat();
        for start in 0..sources.len() {
            let mut place = start;
            loop {
                let source = std::mem::replace(&mut sources[place], place);
                if source == start {
                    break;
                }
                swap(place, source);
                place = source;
            }
        }
    }
}

impl Iterator for Indices<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        if let ([], [run, later_runs @ ..]) = (self.run, self.later_runs) {
            (self.run, self.later_runs) = (run, later_runs);
        }
        self.run.split_off_first().copied()
    }
}
