use super::impossible;

/// Lends `value` for the length of `body`, so that what `if let` or `try let` binds cannot keep the borrow.
#[inline(always)]
pub fn lend<T: ?Sized, R>(value: &T, body: impl FnOnce(&T) -> R) -> R {
    body(value)
}

#[inline(always)]
pub fn lend_mut<T: ?Sized, R>(value: &mut T, body: impl FnOnce(&mut T) -> R) -> R {
    body(value)
}

/// The same for as long as `_token` lives, for code that awaits and so cannot be in a closure.
#[inline(always)]
pub const fn lend_mut_while<'a, T: ?Sized>(value: &'a mut T, _token: &'a ()) -> &'a mut T {
    value
}

#[inline(always)]
pub const fn lend_while<'a, T: ?Sized>(value: &'a T, _token: &'a ()) -> &'a T {
    value
}

/// The event that is being offered, before any row has taken it.
#[inline]
pub const fn offered<V>(event: &Option<V>) -> &V {
    match event {
        Some(event) => event,
        None => impossible(),
    }
}

#[inline]
pub const fn offered_mut<V>(event: &mut Option<V>) -> &mut V {
    match event {
        Some(event) => event,
        None => impossible(),
    }
}

/// What a row that has matched has bound.
#[inline]
pub fn bound<T>(bindings: &mut Option<T>) -> T {
    bindings.take().unwrap_or_else(|| impossible())
}

/// A kept event that is out of its place while rows are tried. Dropping this hands back what is left of it, also
/// after a panic or with a future.
pub struct Lent<'a, M, V, O, F: Fn(&mut M, Option<V>, &O)> {
    pub machine: &'a mut M,
    pub event: Option<V>,
    pub offer: &'a mut O,
    hand_back: F,
}

impl<'a, M, V, O, F: Fn(&mut M, Option<V>, &O)> Lent<'a, M, V, O, F> {
    #[inline]
    pub const fn new(machine: &'a mut M, event: Option<V>, offer: &'a mut O, hand_back: F) -> Self {
        Self { machine, event, offer, hand_back }
    }
}

impl<M, V, O, F: Fn(&mut M, Option<V>, &O)> Drop for Lent<'_, M, V, O, F> {
    #[inline]
    fn drop(&mut self) {
        (self.hand_back)(self.machine, self.event.take(), self.offer);
    }
}

/// For code that is there only for its types.
#[allow(clippy::mut_from_ref)]
pub fn as_if_mut<T: ?Sized>(_: &T) -> &mut T {
    impossible()
}

/// Without this, a closure that is called in place is an `FnMut`, and cannot store a `&mut` that it has captured.
#[inline(always)]
pub const fn once<R, F: FnOnce() -> R>(body: F) -> F {
    body
}
