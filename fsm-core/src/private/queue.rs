use super::impossible;
use crate::ring::Ring;

pub enum Signal<E> {
    Event(E),
    /// A state has become done. The number is its place among those with `done` rows.
    Done(u16),
}

/// Raised events that wait for the current rows to finish. The macro proves that `N` is enough.
pub struct Queue<E, const N: usize>(Ring<Signal<E>, N>);

impl<E, const N: usize> Queue<E, N> {
    #[inline]
    pub const fn empty() -> Self {
        Self(Ring::new())
    }

    #[inline]
    pub fn raise(&mut self, event: E) {
        self.add(Signal::Event(event));
    }

    #[inline]
    pub fn done(&mut self, turn: u16) {
        self.add(Signal::Done(turn));
    }

    #[inline]
    fn add(&mut self, signal: Signal<E>) {
        if self.0.push_back(signal).is_err() {
            impossible();
        }
    }

    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.0.len() == 0
    }

    #[inline]
    pub fn take(&mut self) -> Option<Signal<E>> {
        self.0.pop_front()
    }
}
