//! Bounds that exist for their messages. Generated code cannot declare them itself, since
//! `#[diagnostic]` is not found under `no_implicit_prelude`.

#[diagnostic::on_unimplemented(
    message = "a machine's parameter must be a reference or `Copy`, and `{Self}` is neither",
    label = "write `&{Self}` or `&mut {Self}`",
    note = "one call hands each parameter to many guards, actions and hooks"
)]
#[doc(hidden)]
pub trait ReferenceOrCopy {
    #[must_use]
    fn handed_on(value: &Self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Copy> ReferenceOrCopy for T {
    #[inline(always)]
    fn handed_on(value: &Self) -> Self {
        *value
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` must be `Clone`, because rows in two regions can both take or keep this payload",
    label = "this row needs its own copy",
    note = "derive `Clone` for `{Self}`, or use the payload in only one of the rows"
)]
#[doc(hidden)]
pub trait ClonedForEachRegion {
    #[must_use]
    fn copy(value: &Self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone> ClonedForEachRegion for T {
    fn copy(value: &Self) -> Self {
        value.clone()
    }
}

#[cfg(feature = "serde")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` must be `Serialize` and `Deserialize`, because the machine has `#[fsm(serde)]`",
    label = "this is part of a save",
    note = "derive both for `{Self}`, or pass it as a parameter instead"
)]
#[doc(hidden)]
pub trait Savable {
    #[doc(hidden)]
    const CHECKED: () = ();
}

#[cfg(feature = "serde")]
#[diagnostic::do_not_recommend]
impl<T: serde::Serialize + serde::Deserialize<'static>> Savable for T {}

#[diagnostic::on_unimplemented(
    message = "an attempt must give a `bool` or `()`, and this gives `{Self}`",
    label = "the row cannot tell whether this has passed",
    note = "for a `Result`, add `?` and an `error` line, or `.is_ok()`; to use the value, write `try let Some(x) = …`",
    note = "for a future, add `.await`; to ignore any other value, write `try {{ …; }}`"
)]
pub trait PassesOrNot {
    fn passes(self) -> bool;
}

#[diagnostic::do_not_recommend]
impl PassesOrNot for bool {
    #[inline(always)]
    fn passes(self) -> bool {
        self
    }
}

#[diagnostic::do_not_recommend]
impl PassesOrNot for () {
    #[inline(always)]
    fn passes(self) -> bool {
        true
    }
}

/// Names the type `!`, which stable Rust allows only as what a function returns.
pub trait Returning {
    type Output;
}

impl<T> Returning for fn() -> T {
    type Output = T;
}

/// For `try todo!()` and `try bail!(…)`.
#[diagnostic::do_not_recommend]
impl PassesOrNot for <fn() -> ! as Returning>::Output {
    fn passes(self) -> bool {
        self
    }
}

/// Never implemented. A parent or a tag that is looked for in the state enum is found under this bound.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has only the states without children; parents and tags are in `{Group}`",
    label = "to ask whether this is active, call `is_in({Group}::…)`"
)]
pub trait HasParentsOf<Group> {}
