//! Catches a panic with its place, and without printing it, since shrinking repeats it many times.

use core::cell::{Cell, RefCell};
use std::borrow::ToOwned;
use std::boxed::Box;
use std::format;
use std::panic::{self, AssertUnwindSafe};
use std::string::String;
use std::sync::Once;

std::thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// `Err` has the panic's place and message, as ` at file:line: message`.
pub fn caught<T>(code: impl FnOnce() -> T) -> Result<T, String> {
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| match info.location().filter(|_| IS_CATCHING.get()) {
            Some(place) => PLACE.set(format!(" at {}:{}", place.file(), place.line())),
            None => earlier(info),
        }));
    });
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    IS_CATCHING.set(was_catching);
    result.map_err(|cause| {
        let message = cause.downcast_ref::<&str>().copied().or(cause.downcast_ref::<String>().map(String::as_str));
        PLACE.take() + &message.map_or("".to_owned(), |message| format!(": {message}"))
    })
}
