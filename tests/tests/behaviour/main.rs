//! One test for each rule in the manual's language, semantics and API pages.

mod api;
mod borrows;
mod conditions;
mod configured;
mod declarations;
mod deferring;
mod drive;
mod errors;
mod events;
mod hero;
mod history;
mod inner;
mod matches;
mod panics;
mod part_code;
mod part_items;
mod parts;
mod patterns;
mod regions;
mod retries;
mod rows;
mod small_clocks;
mod smallest;
mod stack;
mod status;
mod time;
mod transitions;
mod triggers;
mod typed;
mod user_macros;
mod user_rust;

use std::time::Duration;

/// What the code in a table has done.
#[derive(Default)]
struct Log(Vec<String>);

impl Log {
    fn note(&mut self, line: impl ToString) {
        self.0.push(line.to_string());
    }

    /// All since the last call.
    fn take(&mut self) -> String {
        std::mem::take(&mut self.0).join(", ")
    }
}

/// The message of the panic that `code` must end in.
fn panic_of<T>(code: impl FnOnce() -> T) -> String {
    let cause = std::panic::catch_unwind(std::panic::AssertUnwindSafe(code)).err().expect("it did not panic");
    cause.downcast_ref::<String>().cloned().unwrap_or_else(|| cause.downcast_ref::<&str>().unwrap().to_string())
}

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}
