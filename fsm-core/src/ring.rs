use crate::by_items::impl_by_items;

/// A bounded deque. Comparison and hashing see its items, not where they lie.
#[derive(Clone, Copy)]
pub(crate) struct Ring<T, const N: usize> {
    slots: [Option<T>; N],
    start: u16,
    len: u16,
}

/// What [`Ring::sift`] does after an item.
pub(crate) enum Sifted<T> {
    Keep(T),
    Remove,
    RemoveAndStop,
}

impl<T, const N: usize> Ring<T, N> {
    pub(crate) const fn new() -> Self {
        const { assert!(N <= u16::MAX as usize, "the capacity is at most 65,535") };
        Self { slots: [const { None }; N], start: 0, len: 0 }
    }

    pub(crate) const fn len(&self) -> usize {
        self.len as usize
    }

    const fn slot(&self, index: usize) -> usize {
        let slot = self.start as usize + index;
        if slot >= N { slot - N } else { slot }
    }

    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        if index < self.len() { self.slots[self.slot(index)].as_ref() } else { None }
    }

    pub(crate) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        if index < self.len() { self.slots[self.slot(index)].as_mut() } else { None }
    }

    pub(crate) fn push_back(&mut self, item: T) -> Result<(), T> {
        if self.len() >= N {
            return Err(item);
        }
        self.slots[self.slot(self.len())] = Some(item);
        self.len += 1;
        Ok(())
    }

    /// Adds `item`, and returns what had to go to make room.
    pub(crate) fn force_back(&mut self, item: T) -> Option<T> {
        let oldest = if self.len() == N { self.pop_front() } else { None };
        self.push_back(item).err().or(oldest)
    }

    pub(crate) fn pop_back(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        self.slots[self.slot(self.len())].take()
    }

    pub(crate) fn pop_front(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        let item = self.slots[self.slot(0)].take();
        self.start = self.slot(1) as u16;
        item
    }

    /// Takes out the item at `index`. The work is linear in its distance from the nearer end.
    pub(crate) fn remove(&mut self, index: usize) -> Option<T> {
        let last = self.len().checked_sub(1).filter(|&last| index <= last)?;
        let mut swap_with_next = |index: usize| {
            let (a, b) = (self.slot(index), self.slot(index + 1));
            self.slots.swap(a, b);
        };
        if index < last - index {
            (0..index).rev().for_each(&mut swap_with_next);
            self.pop_front()
        } else {
            (index..last).for_each(&mut swap_with_next);
            self.pop_back()
        }
    }

    /// There must be room.
    fn push_front(&mut self, item: T) {
        self.start = self.slot(N - 1) as u16;
        self.slots[self.slot(0)] = Some(item);
        self.len += 1;
    }

    /// Hands the items to `visit`, oldest first, until it says to stop. Each that it hands back keeps its place.
    /// Returns whether it stopped. The work is linear in the items visited.
    pub(crate) fn sift(&mut self, mut visit: impl FnMut(T) -> Sifted<T>) -> bool {
        /// Kept items wait at the back. This returns them to the front, also if `visit` panics.
        struct Parked<'a, T, const N: usize> {
            ring: &'a mut Ring<T, N>,
            count: usize,
        }

        impl<T, const N: usize> Drop for Parked<'_, T, N> {
            fn drop(&mut self) {
                for _ in 0..self.count {
                    self.ring.pop_back().into_iter().for_each(|item| self.ring.push_front(item));
                }
            }
        }

        let mut parked = Parked { ring: self, count: 0 };
        for _ in 0..parked.ring.len() {
            match parked.ring.pop_front().map(&mut visit) {
                Some(Sifted::Keep(item)) => parked.count += usize::from(parked.ring.push_back(item).is_ok()),
                Some(Sifted::RemoveAndStop) => return true,
                Some(Sifted::Remove) | None => {}
            }
        }
        false
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            if self.get(index).is_some_and(&mut keep) {
                let (from, to) = (self.slot(index), self.slot(kept));
                self.slots.swap(from, to);
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        while self.len() > len {
            self.pop_back();
        }
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.get(index).expect("the first `len` slots are filled"))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        let len = self.len();
        let (wrapped, first) = self.slots.split_at_mut(self.start.into());
        first.iter_mut().chain(wrapped).take(len).flatten()
    }
}

impl_by_items!(Ring);
