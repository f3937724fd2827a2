use core::fmt;

use crate::ring::Ring;

/// A stack of at most `N` values, stored inline. `N` is at most 65,535.
///
/// ```
/// let mut pages = fsm_core::History::<&str, 2>::new();
/// pages.push("main").unwrap();
/// pages.push("settings").unwrap();
/// assert_eq!(pages.push("audio"), Err("audio"));
///
/// assert_eq!(pages.record("audio"), Some("main"));
/// assert!(pages.iter().eq(&["audio", "settings"]));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct History<T, const N: usize> {
    items: Ring<T, N>,
}

impl<T, const N: usize> History<T, N> {
    /// An empty history.
    #[must_use]
    pub const fn new() -> Self {
        Self { items: Ring::new() }
    }

    /// Puts `value` on top.
    ///
    /// # Errors
    /// Hands `value` back if the history is full.
    pub fn push(&mut self, value: T) -> Result<(), T> {
        self.items.push_back(value)
    }

    /// Puts `value` on top. If the history is full, forgets the oldest value and returns it.
    pub fn record(&mut self, value: T) -> Option<T> {
        self.items.force_back(value)
    }

    /// Takes the newest value off.
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop_back()
    }

    /// The value that [`pop`](Self::pop) would return.
    #[must_use]
    pub fn newest(&self) -> Option<&T> {
        self.get(0)
    }

    /// The value that has `age` newer ones above it.
    pub(crate) fn get(&self, age: usize) -> Option<&T> {
        self.items.get(self.len().checked_sub(age + 1)?)
    }

    /// The value that has been here longest.
    #[must_use]
    pub fn oldest(&self) -> Option<&T> {
        self.items.get(0)
    }

    /// The values, newest first.
    #[must_use]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        self.items.iter().rev()
    }

    /// How many values it holds.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether it holds nothing.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it holds `N` values.
    #[must_use]
    pub const fn is_full(&self) -> bool {
        self.len() == N
    }

    /// Keeps the oldest `len` values and drops the rest, newest first.
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Drops every value, newest first.
    pub fn clear(&mut self) {
        self.truncate(0);
    }
}

impl<T, const N: usize> Default for History<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

/// Lists the values newest first.
impl<T: fmt::Debug, const N: usize> fmt::Debug for History<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
