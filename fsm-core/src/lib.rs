//! State machines from an inline transition table, checked at compile time.
//!
//! ```
//! fsm_core::fsm! {
//!     states Idle, SkillA, SkillB;
//!     Idle + ButtonA => SkillA;
//!     SkillA + ButtonA => SkillB;
//!     * + Timeout => Idle
//! }
//!
//! // The runtime form fits in a struct field and takes any event.
//! let mut machine = Machine::new();
//! machine.handle(Event::ButtonA);
//! assert_eq!(machine.state(), State::SkillA);
//!
//! // In the typed form, an event that has no row does not compile.
//! let skill: machine::SkillB = Machine::new_typed().button_a().button_a();
//! ```
//!
//! Start at [`fsm!`]. [`Timers`], [`History`] and [`Inbox`] work beside a machine or without one.
//! Without features, nothing here needs `std`, an allocator or `unsafe`, and neither does generated code.

#![no_std]
#![deny(missing_docs)]

#[cfg(feature = "postcard")]
extern crate alloc;
#[cfg(any(feature = "inspect", feature = "explore"))]
extern crate std;

mod by_items;
pub mod drive;
#[cfg(feature = "explore")]
pub mod explore;
mod failed;
mod history;
mod inbox;
mod inner;
#[cfg(feature = "inspect")]
pub mod inspect;
#[cfg(feature = "defmt")]
mod logged;
mod machine;
mod newer_std;
mod refused;
mod rejected;
mod ring;
#[cfg(feature = "serde")]
pub mod saves;
pub mod table;
mod ticked;
mod timers;
mod transition;
mod unknown_name;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

// At the top, so that rustc's messages name them without an internal path.
#[doc(hidden)]
pub use __private::{bounds::*, part_bounds::*};
// rustc's notes show the path by which the macro is called, so it does not go through `__private`.
pub use failed::{Cause, Failed, StateOf};
#[doc(hidden)]
pub use fsm_macros;
pub use history::History;
pub use inbox::{Inbox, IntoEvent, Keep};
pub use inner::Inner;
pub use machine::{Holds, MachineEvent, StateMachine, StateSet};
pub use refused::Refused;
pub use rejected::{Reason, Rejected};
pub use table::Table;
pub use ticked::Ticked;
pub use timers::{Due, Timers};
pub use transition::Transition;
pub use unknown_name::UnknownName;

/// Turns a transition table into a state machine.
///
/// ```
/// use core::time::Duration;
///
/// fsm_core::fsm! {
///     /// A door that closes by itself.
///     pub machine Door(has_key: bool);
///     states Closed, Open, final Broken;
///     events Push, Kick(u32);
///
///     Closed + Push if has_key => Open;
///     Open + after(3s) => Closed;
///     * + Kick(100..) => Broken;
/// }
///
/// let mut door = Door::new(true);
/// door.handle(DoorEvent::Push, true);
/// door.tick(Duration::from_secs(3), true);
/// assert_eq!(door.state(), DoorState::Closed);
/// ```
///
/// # Declarations
///
/// | Declaration | Meaning |
/// | --- | --- |
/// | `pub machine Name(params);` | Optional. Methods that can run your code take the parameters. |
/// | `states A, B(hp: u32 = 9), final C;` | The first state of each list is the initial one. |
/// | `Parent { A, B }` | One child is active while the parent is. |
/// | `parallel P { R1 { … }, R2 { … } }` | All its children are active together. |
/// | `events A, B(u32), C { x: f32 };` | Optional. Without it, events are taken from the rows. |
/// | `tag Name = A \| B;` | A named set of states. |
/// | `error MyError;` | Lets rows use `?`. Methods that run your code then return a `Result`. |
/// | `pub part Name(params);` | In place of `machine`: a piece of table for other tables to use. |
/// | `use Part(args);` | Puts a part here. With `in Parent` or `as Leaf` before the `;`, inside that state. |
///
/// `#[cfg(…)]` switches off a state, an event, a tag, a row, a rule or a `use`.
///
/// Options go in `#[fsm(…)]` before `machine`: `clock`, `stack = N`, `history = N`, `defer = N`, `force`, `status`,
/// `drive`, `no_typed`, `module = name`, `svg`, `exhaustive`, `explore` and `allow(…)`; and `serde`, `trace` and
/// `inspect`, which need the cargo features `serde`, `tracing` and `inspect`. `#[fsm(no_inspect)]` on a datum, an
/// event, a field or the `error` line keeps its value from the inspector. With the cargo feature `defmt`, states and
/// events are `defmt::Format`.
///
/// # Rows
///
/// ```text
/// Source + Trigger [if guard] [try attempt] [=> Target] [do action] [raise Event]… ;
/// ```
///
/// The first row that matches wins, top to bottom, as in `match`.
///
/// | Clause | Forms |
/// | --- | --- |
/// | Source | `A`, `A \| B`, a tag, `*`; then optionally `except C \| D` |
/// | Trigger | `Go`, `Hit(damage)`, `Go \| Run`, `*`, `after(2s)`, `every(6 ticks)`, `tick`, `tick(dt)`, `done` |
/// | Guard | `if ready`, `if let Some(x) = found && x > 0`; it only reads |
/// | Attempt | `try body.jump()`, `try let Some(item) = body.pick_up()`; it may act, await and fail |
/// | Hook | `enter`, `exit`, `suspend`, `resume`, `update(dt)`, `transition(t)`, in the trigger's place |
/// | Target | `B`, `B(args)`, `P(args) { B }`, `stay`, `push B`, `pop`, `history P`, `deep history P`, `match … { … }` |
/// | Not firing | `reject`, `reject(error)`, `defer`, `defer for 150ms`, `defer for 6 ticks`, in the target's place |
///
/// # Rules
///
/// The compiler proves these, taking each guard to go either way, or shows a shortest run that breaks one.
///
/// | Rule | Holds if |
/// | --- | --- |
/// | `never A & B;` | No call ends with both active. |
/// | `never A before B;`, `never A after B;` | No run enters `A` before it has entered `B`; or once it has. |
/// | `can reach A \| B;` | Wherever a call ends, some run still leads to one of them. |
/// | `#[fsm(exhaustive)]` | On the machine, a state or an event: no pair of state and event lacks a row. |
///
/// The module `explore`, behind the cargo feature of that name, checks the real guards and actions in a test.
///
/// # What it generates
///
/// | For `machine Hero` | Without a name | What it is |
/// | --- | --- | --- |
/// | `Hero` | `Machine` | The runtime machine |
/// | `HeroState` | `State` | The states that have no children |
/// | `HeroGroup` | `Group` | Parents and tags |
/// | `HeroEvent` | `Event` | The events |
/// | `hero::Stand`, … | `machine::Idle`, … | One typed wrapper per state |
/// | `HeroTyped` | `Typed` | An enum of the wrappers |
/// | `HeroStatus`, `HeroStatusRef` | `Status`, `StatusRef` | With the option `status`: a state with its data |
///
/// `cargo doc` documents each of them. The manual is in the repository's `docs` folder.
#[macro_export]
macro_rules! fsm {
    ($($table:tt)*) => {
        #[cfg(any(not(doc), doctest))]
        $crate::fsm_macros::fsm! { $crate compiler $($table)* }
        // Only rustdoc pays for laying out the diagram.
        #[cfg(all(doc, not(doctest)))]
        $crate::fsm_macros::fsm! { $crate rustdoc $($table)* }
    };
}
