use core::mem;

use super::{Active, Leaf, impossible};
use crate::History;

/// A state that `push` has set aside: its leaves, its stopped clocks and timers, and its data.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Saved<S, const REST: usize, T, D> {
    pub active: Active<S, REST>,
    /// A `TimeSlots`, or `()`, since even an empty one would add padding.
    pub time: T,
    pub data: D,
}

impl<S: Leaf, const REST: usize, T, D> Saved<S, REST, T, D> {
    /// What takes the active state's place while the next one is entered.
    #[inline]
    pub const fn vacant(leaf: S, time: T, data: D) -> Self {
        Self { active: Active::new(leaf), time, data }
    }

    #[inline]
    pub fn swap_leaves<const R: usize>(&mut self, active: &mut Active<S, R>, lane: usize) {
        active.swap(lane, &mut self.active);
    }

    #[inline]
    pub const fn swap_data(&mut self, data: &mut D) {
        mem::swap(&mut self.data, data);
    }
}

/// The saved children of one parent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stack<T, const N: usize>(pub History<T, N>);

impl<S: Leaf, const REST: usize, T, D, const N: usize> Stack<Saved<S, REST, T, D>, N> {
    #[inline]
    pub const fn empty() -> Self {
        Self(History::new())
    }

    #[inline]
    pub const fn has_room(&self) -> bool {
        !self.0.is_full()
    }

    #[inline]
    pub const fn has_saved(&self) -> bool {
        !self.0.is_empty()
    }

    #[inline]
    pub fn save(&mut self, saved: Saved<S, REST, T, D>) {
        if self.0.push(saved).is_err() {
            impossible();
        }
    }

    /// Takes the newest saved state, unless only `keep` are left.
    #[inline]
    pub fn take_above(&mut self, keep: usize) -> Option<Saved<S, REST, T, D>> {
        if self.0.len() > keep { self.0.pop() } else { None }
    }

    /// How many saved states are older than the oldest copy of the child with these leaves.
    #[inline]
    pub fn older_than(&self, first: S, last: S) -> usize {
        self.0.iter().rev().take_while(|saved| !saved.active.is_between(0, first, last)).count()
    }

    #[inline]
    pub fn oldest_leaf_or(&self, active: S) -> S {
        self.0.oldest().map_or(active, |saved| saved.active.first)
    }

    /// The next saved leaf, newest first. `inside` gives those on the stacks within one saved state.
    /// This takes two levels of the bookmark.
    pub fn next_leaf(&self, bookmark: &mut [u16], inside: impl Fn(&D, &mut [u16]) -> Option<S>) -> Option<S> {
        next_among(bookmark, self.0.len(), |age, bookmark| {
            let (saved, (lane, inner)) = (self.0.get(age)?, bookmark.split_first_mut()?);
            while usize::from(*lane) <= REST {
                *lane += 1;
                if let Some(leaf) = saved.active.get(usize::from(*lane) - 1) {
                    return Some(leaf);
                }
            }
            inside(&saved.data, inner).or_else(|| {
                *lane = 0;
                None
            })
        })
    }
}

/// The leaves that `next` finds on the stacks in `node`. Without an allocator, the walk goes on from a *bookmark*,
/// which holds a position for each level on the way down to the last leaf.
pub fn saved_leaves<const LEVELS: usize, N, S>(
    node: &N,
    next: fn(&N, &mut [u16]) -> Option<S>,
) -> impl Iterator<Item = S> + Clone {
    let mut bookmark = [0; LEVELS];
    core::iter::from_fn(move || next(node, &mut bookmark)).fuse()
}

/// Asks each of `parts` for its next leaf, from the one that gave the last. This takes one level of the bookmark,
/// and leaves it at zero when all are through.
pub fn next_among<S>(bookmark: &mut [u16], parts: usize, next: impl Fn(usize, &mut [u16]) -> Option<S>) -> Option<S> {
    let (part, inner) = bookmark.split_first_mut()?;
    while usize::from(*part) < parts {
        if let Some(leaf) = next((*part).into(), inner) {
            return Some(leaf);
        }
        *part += 1;
    }
    *part = 0;
    None
}
