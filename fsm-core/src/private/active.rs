use core::fmt::Debug;
use core::hash::Hash;
use core::ops::Range;

use super::impossible;
use crate::StateSet;

/// A generated state enum. Leaves are in declared order, so those of one parent form a range.
pub trait Leaf: Copy + Ord + Hash + Debug + Send + Sync + 'static {
    fn index(self) -> usize;
}

/// An [`Active`] of any width.
pub trait ActiveLeaves: Copy + Eq + Hash + Send + Sync + 'static {
    type Leaf: Leaf;

    fn all_leaves(self) -> impl DoubleEndedIterator<Item = Self::Leaf> + Clone;

    fn first_leaf(self) -> Self::Leaf;

    #[inline]
    fn numbers(self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.all_leaves().map(Leaf::index)
    }

    #[inline]
    fn first_among(self, leaves: Range<usize>) -> Option<Self::Leaf> {
        self.all_leaves().find(|leaf| leaves.contains(&leaf.index()))
    }

    #[inline]
    fn any_among(&self, leaves: Range<usize>) -> bool {
        self.numbers().any(|leaf| leaves.contains(&leaf))
    }
}

/// The active leaves, one to a lane. Regions lie side by side and siblings share lanes, so a
/// state's first active leaf is always in that state's first lane.
///
/// Lane 0 is never empty. Keeping it apart lets 256 states fit in one byte.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Active<S, const REST: usize> {
    pub first: S,
    pub rest: [Option<S>; REST],
}

impl<S: Leaf, const REST: usize> Active<S, REST> {
    #[inline]
    pub const fn new(first: S) -> Self {
        Self { first, rest: [None; REST] }
    }

    #[inline]
    pub const fn get(&self, lane: usize) -> Option<S> {
        if lane == 0 { Some(self.first) } else { self.rest[lane - 1] }
    }

    /// The leaf in a lane that is known to be in use.
    #[inline]
    pub const fn leaf(&self, lane: usize) -> S {
        match self.get(lane) {
            Some(leaf) => leaf,
            None => impossible(),
        }
    }

    #[inline]
    pub fn is(&self, lane: usize, leaf: S) -> bool {
        self.get(lane) == Some(leaf)
    }

    #[inline]
    pub fn is_between(&self, lane: usize, first: S, last: S) -> bool {
        self.get(lane).is_some_and(|leaf| first <= leaf && leaf <= last)
    }

    #[inline]
    const fn put(&mut self, lane: usize, leaf: Option<S>) {
        match (lane, leaf) {
            (0, Some(leaf)) => self.first = leaf,
            (0, None) => impossible(),
            _ => self.rest[lane - 1] = leaf,
        }
    }

    /// Fills `lanes` with `leaves`, each given with its lane, and empties the others among them.
    #[inline]
    pub fn set<const N: usize>(&mut self, lanes: Range<usize>, leaves: [(usize, S); N]) {
        self.rest[lanes.start..lanes.end - 1].fill(None);
        for (lane, leaf) in leaves {
            self.put(lane, Some(leaf));
        }
    }

    /// The same whichever leaves are active in the state that has `lanes` and the leaves `first..=last`.
    #[inline]
    pub fn ignoring(mut self, lanes: Range<usize>, first: S, last: S) -> Self {
        if self.is_between(lanes.start, first, last) {
            self.set(lanes.clone(), [(lanes.start, first)]);
        }
        self
    }

    /// Exchanges the lanes from `lane` on with those of `part`.
    #[inline]
    pub(super) fn swap<const R: usize>(&mut self, lane: usize, part: &mut Active<S, R>) {
        for offset in 0..=R {
            let ours = self.get(lane + offset);
            self.put(lane + offset, part.get(offset));
            part.put(offset, ours);
        }
    }

    #[inline]
    pub fn leaves(self) -> impl DoubleEndedIterator<Item = S> + Clone {
        core::iter::once(self.first).chain(self.rest.into_iter().flatten())
    }

    #[inline]
    pub fn first_in(self, states: impl StateSet<S>) -> Option<S> {
        (0..=REST).filter_map(|lane| self.get(lane)).find(|&leaf| states.contains(leaf))
    }
}

impl<S: Leaf, const REST: usize> ActiveLeaves for Active<S, REST> {
    type Leaf = S;

    #[inline]
    fn all_leaves(self) -> impl DoubleEndedIterator<Item = S> + Clone {
        self.leaves()
    }

    #[inline]
    fn first_leaf(self) -> S {
        self.first
    }
}
