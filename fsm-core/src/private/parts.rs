//! What passes between a host and the functions of a part.

use super::impossible;

/// A later piece of a row's code, which holds what an earlier one has bound. Unlike the output of `FnOnce`, `Out` can be
/// an `impl Trait`, and unlike `AsyncFnOnce`, it lets a future be `Send`.
pub trait Later<A>: FnOnce(A) -> Self::Out {
    type Out;
}

impl<A, Out, F: FnOnce(A) -> Out> Later<A> for F {
    type Out = Out;
}

/// Runs such a piece. Taking the `Option` whole ends the borrows that its type has.
#[inline(always)]
pub fn proceed<A, F: Later<A>>(piece: Option<F>, arguments: A) -> F::Out {
    piece.unwrap_or_else(|| impossible())(arguments)
}

/// Lets a bound give a type another name. With the `Part` that has the bound, it does not apply to the parts within.
pub trait Itself<Part> {
    type Type: ?Sized;
}

impl<Part, T: ?Sized> Itself<Part> for T {
    type Type = T;
}

/// The events that a piece has raised.
pub struct Raised<V, const N: usize> {
    events: [Option<V>; N],
    count: usize,
}

impl<V, const N: usize> Raised<V, N> {
    pub const NONE: Self = Self { events: [const { None }; N], count: 0 };

    #[inline]
    pub fn raise(&mut self, event: V) {
        self.events[self.count] = Some(event);
        self.count += 1;
    }

    #[inline]
    pub fn hand_to(self, raise: impl FnMut(V)) {
        self.events.into_iter().flatten().for_each(raise);
    }
}

/// The event that is being offered, as one of a part's. Dropping this puts it back, also after a panic or with a future.
pub struct Converted<'a, Host: From<Part>, Part> {
    home: &'a mut Option<Host>,
    pub event: Option<Part>,
}

impl<'a, Host: From<Part>, Part> Converted<'a, Host, Part> {
    #[inline]
    pub fn new(home: &'a mut Option<Host>, convert: impl FnOnce(Host) -> Part) -> Self {
        Self { event: home.take().map(convert), home }
    }
}

impl<Host: From<Part>, Part> Drop for Converted<'_, Host, Part> {
    #[inline]
    fn drop(&mut self) {
        *self.home = self.event.take().map(Host::from);
    }
}
