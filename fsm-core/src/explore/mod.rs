//! Runs a machine with its real guards and actions in every order of some events, from an ordinary test.
//!
//! The table needs the option `explore`, which does nothing without this cargo feature. So turn the feature on in
//! `[dev-dependencies]`.
//!
//! ```
//! use core::time::Duration;
//! use fsm_core::explore::Explorer;
//!
//! fsm_core::fsm! {
//!     #[fsm(explore)]
//!     machine Gun(ammo: &mut u32);
//!     states Ready, Cooling;
//!
//!     Ready + Fire if *ammo > 0 => Cooling do *ammo -= 1;
//!     Ready + Reload do *ammo = 6;
//!     Cooling + after(300ms) => Ready;
//! }
//!
//! Explorer::new(|| 6, Gun::new)
//!     .events(GunEvent::ALL)
//!     .ticks([Duration::from_millis(100)])
//!     .invariant(|gun, ammo| gun.is_in(GunState::Ready) || *ammo < 6)
//!     .search()
//!     .assert_proved()
//!     .assert_covered();
//! ```

#[doc(hidden)]
mod description;
mod explorer;
#[doc(hidden)]
mod keys;
#[doc(hidden)]
mod literals;
mod machine;
mod panics;
#[doc(hidden)]
mod recorder;
mod report;
mod script;
mod search;
mod trial;
mod walks;

pub use explorer::{Explorer, Verdict};
pub use machine::{Explorable, TakesEvents, TakesTicks};
pub use report::{Extent, Failure, Report, Unreached};
pub use script::Change;

#[doc(inline)]
pub use crate::__changes as changes;

/// What generated code calls.
#[doc(hidden)]
pub mod __hooks {
    pub use std::boxed::Box;
    pub use std::string::String;

    pub use pollster::block_on;

    pub use super::description::Description;
    pub use super::keys::{ByBits, ByDebug, ByHash, ByNothing, Key, Seen};
    pub use super::literals::{InNoWords, InWords, event_as_rust};
    pub use super::recorder::{clock_is_read, leaves_are_active, row_is_used};
}
