//! What must fit between a host and a part, as bounds that exist for their messages.
//!
//! An argument or a payload is used in many places. Each use goes through one of these functions, so that a mistake
//! gives the same message everywhere, which rustc then shows once.
//! Each trait is hidden, or rustdoc would list its impl on the page of every type.

/// Gives a host the types that a part names. With a type of the host's as `Local`, rustc knows in the host's crate that
/// no other impl can come, and so lets `Type` stand in the head of an impl.
#[doc(hidden)]
pub trait PartType<'a, const NUMBER: usize, Local = ()> {
    type Type: ?Sized;
}

#[diagnostic::on_unimplemented(
    message = "the part `{Part}` takes a `&mut {Wanted}` here, and this refers to a `{Self}`",
    label = "expected `&mut {Wanted}`",
    note = "pass a place of that type; to reach one through a pointer, write `&mut **pointer`"
)]
#[doc(hidden)]
pub trait ArgumentFor<Part, Wanted: ?Sized> {
    fn shared(value: &Self) -> &Wanted;
    fn exclusive(value: &mut Self) -> &mut Wanted;
}

#[diagnostic::do_not_recommend]
impl<Part, T: ?Sized> ArgumentFor<Part, T> for T {
    #[inline(always)]
    fn shared(value: &T) -> &T {
        value
    }

    #[inline(always)]
    fn exclusive(value: &mut T) -> &mut T {
        value
    }
}

#[diagnostic::on_unimplemented(
    message = "an event of the part `{Part}` has a `{Own}` in its payload, and this table's event of that name a `{Self}`",
    label = "events join by name",
    note = "give both the same payload, or rename one"
)]
#[doc(hidden)]
pub trait SamePayload<Part, Own> {
    fn to_part(value: Self) -> Own;
    fn to_host(value: Own) -> Self;
    fn shared(value: &Self) -> &Own;
}

#[diagnostic::do_not_recommend]
impl<Part, T> SamePayload<Part, T> for T {
    #[inline(always)]
    fn to_part(value: T) -> T {
        value
    }

    #[inline(always)]
    fn to_host(value: T) -> T {
        value
    }

    #[inline(always)]
    fn shared(value: &T) -> &T {
        value
    }
}

#[diagnostic::on_unimplemented(
    message = "the part `{Part}` can fail with `{Own}`, which does not convert into this table's error, `{Self}`",
    label = "its errors have nowhere to go",
    note = "implement `From<{Own}>` for `{Self}`"
)]
#[doc(hidden)]
pub trait TakesErrorOf<Part, Own> {
    fn convert(error: Own) -> Self;
}

#[diagnostic::do_not_recommend]
impl<Part, Own, T: From<Own>> TakesErrorOf<Part, Own> for T {
    #[inline(always)]
    fn convert(error: Own) -> T {
        T::from(error)
    }
}

/// `&T` or `&mut T`.
#[doc(hidden)]
pub trait SharedOrExclusive<'a, Wanted: ?Sized + 'a> {
    type Target: ?Sized;
    type Same;

    fn cast<Part>(self) -> Self::Same
    where
        Self::Target: ArgumentFor<Part, Wanted>;
}

impl<'a, T: ?Sized, Wanted: ?Sized + 'a> SharedOrExclusive<'a, Wanted> for &'a T {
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

impl<'a, T: ?Sized, Wanted: ?Sized + 'a> SharedOrExclusive<'a, Wanted> for &'a mut T {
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
pub fn part_argument<'a, Part, Wanted: ?Sized + 'a, R>(_parameter: fn(&'a mut Wanted), argument: R) -> R::Same
where
    R: SharedOrExclusive<'a, Wanted, Target: ArgumentFor<Part, Wanted>>,
{
    argument.cast::<Part>()
}

/// Shows that a field of a host's event has the type that a part has declared for it.
pub struct SameField<Host, Own> {
    pub to_part: fn(Host) -> Own,
    pub to_host: fn(Own) -> Host,
    pub shared: fn(&Host) -> &Own,
}

#[inline(always)]
pub fn part_payload<Part, Host: SamePayload<Part, Own>, Own>() -> SameField<Host, Own> {
    SameField { to_part: Host::to_part, to_host: Host::to_host, shared: Host::shared }
}

#[inline(always)]
pub fn part_error<Part, Host: TakesErrorOf<Part, Own>, Own>(error: Own) -> Host {
    Host::convert(error)
}
