//! Traits for code that drives machines of several types. A machine with `#[fsm(drive)]` has both.
//!
//! `Args` is `()`, the type of the machine's one parameter, or a tuple of several.
//!
//! ```
//! use core::time::Duration;
//! use fsm_core::drive::Tick;
//!
//! fsm_core::fsm! {
//!     #[fsm(drive)]
//!     machine Bomb(noise: &mut u32);
//!     states Lit, final Gone;
//!     Lit + after(1s) => Gone do *noise += 100;
//! }
//!
//! fsm_core::fsm! {
//!     #[fsm(drive)]
//!     machine Bell(noise: &mut u32);
//!     states Up, Down;
//!     Up + after(600ms) => Down do *noise += 1;
//!     Down + after(600ms) => Up;
//! }
//!
//! let mut noise = 0;
//! let mut things: Vec<Box<dyn for<'a> Tick<&'a mut u32>>> =
//!     vec![Box::new(Bomb::default()), Box::new(Bell::default())];
//! for thing in &mut things {
//!     thing.tick(Duration::from_secs(1), &mut noise);
//! }
//! things.retain(|thing| !thing.is_finished());
//!
//! assert_eq!(noise, 101);
//! assert!(things[0].active_names().eq(["Down"]));
//! ```

use core::fmt;
use core::time::Duration;

use crate::__private::{Generated, NamesItsLeaves};
use crate::{Table, Ticked};

/// A machine that time can be given to. Only the macro implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be driven with the arguments `{Args}`",
    note = "the machine needs `#[fsm(drive)]`, and parameters of these types"
)]
pub trait Tick<Args>: Generated {
    /// Moves time on by `dt`. On a machine without time, this does nothing.
    fn tick(&mut self, dt: Duration, args: Args) -> Ticked;

    /// Whether it has reached a top-level final state, where it ignores events and ticks.
    fn is_finished(&self) -> bool;

    /// Its states, events and rows.
    fn table(&self) -> &'static Table;

    /// The names of the active leaves, in declared order.
    fn active_names(&self) -> ActiveNames<'_>;
}

/// A machine that takes events of the type `Event`: its own, or those of a part. Only the macro implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be driven with the event `{Event}` and the arguments `{Args}`",
    note = "the machine needs `#[fsm(drive)]`, that event enum, and parameters of these types"
)]
pub trait Handle<Event, Args>: Tick<Args> {
    /// Fires the first row that matches `event`, and says whether a row took or kept it.
    fn handle(&mut self, event: Event, args: Args) -> bool;
}

/// What [`Tick::active_names`] returns.
#[derive(Clone)]
pub struct ActiveNames<'a> {
    pub(crate) machine: &'a dyn NamesItsLeaves,
    pub(crate) given: usize,
}

impl Iterator for ActiveNames<'_> {
    type Item = &'static str;

    fn next(&mut self) -> Option<&'static str> {
        self.machine.active_name(self.given).inspect(|_| self.given += 1)
    }
}

impl fmt::Debug for ActiveNames<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
