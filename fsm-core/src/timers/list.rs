use crate::by_items::impl_by_items;
use crate::ring::Ring;

/// A bounded list, from the middle of which an item can be removed in constant time. That leaves a gap, so
/// the other items keep their places. Comparison and hashing do not see gaps.
#[derive(Clone)]
pub(crate) struct List<T, const N: usize> {
    places: Ring<Option<T>, N>,
    len: u16,
}

impl<T, const N: usize> List<T, N> {
    pub(crate) const fn new() -> Self {
        Self { places: Ring::new(), len: 0 }
    }

    pub(crate) const fn len(&self) -> usize {
        self.len as usize
    }

    pub(crate) fn push(&mut self, item: T) -> Result<(), T> {
        if self.len() == N {
            return Err(item);
        }
        if self.places.len() == N {
            self.close_gaps();
        }
        self.len += u16::from(self.places.push_back(Some(item)).is_ok());
        Ok(())
    }

    /// Afterwards the places are `0..len()`.
    pub(super) fn close_gaps(&mut self) {
        if self.places.len() > self.len() {
            self.places.retain(Option::is_some);
        }
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        for place in 0..self.places.len() {
            if self.get(place).is_some_and(|item| !keep(item)) {
                self.remove(place);
            }
        }
        self.close_gaps();
    }

    pub(super) fn get(&self, place: usize) -> Option<&T> {
        self.places.get(place)?.as_ref()
    }

    pub(super) fn get_mut(&mut self, place: usize) -> Option<&mut T> {
        self.places.get_mut(place)?.as_mut()
    }

    pub(super) fn remove(&mut self, place: usize) -> Option<T> {
        let item = self.places.get_mut(place)?.take()?;
        self.len -= 1;
        Some(item)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.places.iter().flatten()
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.places.iter_mut().flatten()
    }
}

impl_by_items!(List);
