//! What passes between a host and the functions of a part.

use super::bounds::{ArgumentFor, SamePayload, TakesErrorOf};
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

// An argument or a payload is used in many places. Each goes through one of these functions, so that a mistake gives the
// same message everywhere, which rustc then shows once.

/// `&T` or `&mut T`.
pub trait Reference<'a, Wanted: ?Sized + 'a> {
    type Target: ?Sized;
    type Same;

    fn cast<Part>(self) -> Self::Same
    where
        Self::Target: ArgumentFor<Part, Wanted>;
}

impl<'a, T: ?Sized, Wanted: ?Sized + 'a> Reference<'a, Wanted> for &'a T {
    type Target = T;
    type Same = &'a Wanted;

    #[inline(always)]
    fn cast<Part>(self) -> &'a Wanted
    where
        T: ArgumentFor<Part, Wanted>,
    {
        T::shared(self)
    }
}

impl<'a, T: ?Sized, Wanted: ?Sized + 'a> Reference<'a, Wanted> for &'a mut T {
    type Target = T;
    type Same = &'a mut Wanted;

    #[inline(always)]
    fn cast<Part>(self) -> &'a mut Wanted
    where
        T: ArgumentFor<Part, Wanted>,
    {
        T::exclusive(self)
    }
}

/// An argument for a `&mut` parameter, which guards get as a `&`.
#[inline(always)]
pub fn lent_to<'a, Part, Wanted: ?Sized + 'a, R>(_parameter: fn(&'a mut Wanted), argument: R) -> R::Same
where
    R: Reference<'a, Wanted, Target: ArgumentFor<Part, Wanted>>,
{
    argument.cast::<Part>()
}

/// Shows that a field of a host's event has the type that a part has declared for it.
pub struct Same<Host, Own> {
    pub to_part: fn(Host) -> Own,
    pub to_host: fn(Own) -> Host,
    pub shared: fn(&Host) -> &Own,
}

#[inline(always)]
pub fn same_payload<Part, Host: SamePayload<Part, Own>, Own>() -> Same<Host, Own> {
    Same { to_part: Host::to_part, to_host: Host::to_host, shared: Host::shared }
}

#[inline(always)]
pub fn error_of<Part, Host: TakesErrorOf<Part, Own>, Own>(error: Own) -> Host {
    Host::convert(error)
}

/// Calls `fsm!` again, with the value of each condition. Only the crate that a `cfg` is written in can evaluate it.
#[doc(hidden)]
#[macro_export]
macro_rules! __conditions {
    ([] $answers:tt $table:tt) => {
        $crate::fsm! { @answers $answers [] $table }
    };
    ([$condition:tt $($later:tt)*] [$($answers:tt)*] $table:tt) => {
        #[cfg $condition]
        $crate::__conditions! { [$($later)*] [$($answers)* true] $table }
        #[cfg(not $condition)]
        $crate::__conditions! { [$($later)*] [$($answers)* false] $table }
    };
}
