//! What the option `explore` gives a machine.

use core::time::Duration;
use std::string::String;

use super::description::Description;
use super::keys::Key;
use crate::__private::Generated;
use crate::StateMachine;

/// A machine with `#[fsm(explore)]`. Only the macro implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be explored",
    note = "put `#[fsm(explore)]` before the table's `machine` line",
    note = "if `new` returns a `Result`, unwrap it; if it is `async`, block on it"
)]
pub trait Explorable: StateMachine {
    #[doc(hidden)]
    fn __description() -> &'static Description;

    /// Tells the recorder which leaves are active.
    #[doc(hidden)]
    fn __report_leaves(&self);

    #[doc(hidden)]
    fn __write_key(&self, key: &mut Key);
}

/// A machine that the explorer can send an `Event` in the context `Context`. Only the macro implements it.
#[diagnostic::on_unimplemented(
    message = "the explorer cannot send events to `{Self}` in the context `{Context}`",
    note = "the context is `()`, the value of the machine's one parameter, or a tuple with a value for each",
    note = "for a parameter `&T` or `&mut T`, that value is a `T`; for `&str`, `&[T]` or `&dyn`, it is the reference"
)]
pub trait TakesEvents<Event, Context>: Generated {
    /// `Err` describes the table's error.
    #[doc(hidden)]
    fn __handle(&mut self, event: Event, context: &mut Context) -> Result<(), String>;

    #[doc(hidden)]
    fn __as_rust(event: &Event) -> String;
}

/// A machine that the explorer can tick in the context `Context`. Only the macro implements it.
#[diagnostic::on_unimplemented(
    message = "the explorer cannot tick `{Self}` in the context `{Context}`",
    note = "a machine without time has no `tick`",
    note = "the context is `()`, the value of the machine's one parameter, or a tuple with a value for each",
    note = "for a parameter `&T` or `&mut T`, that value is a `T`; for `&str`, `&[T]` or `&dyn`, it is the reference"
)]
pub trait TakesTicks<Context>: Generated {
    #[doc(hidden)]
    fn __tick(&mut self, dt: Duration, context: &mut Context) -> Result<(), String>;
}
