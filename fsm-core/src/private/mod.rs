//! What generated code needs. None of this is public API: any release may change it.

mod active;
pub(crate) mod bounds;
mod call;
mod changes;
mod clock;
mod conditions;
mod deadline;
mod due;
mod kept;
mod leaf_time;
mod lent;
#[cfg(any(feature = "tracing", feature = "inspect"))]
mod observed;
mod offer;
mod offset;
mod owed;
pub(crate) mod part_bounds;
mod parts;
#[cfg(any(feature = "serde", feature = "inspect"))]
mod progress;
mod proof;
mod queue;
mod resumed;
#[cfg(feature = "serde")]
pub mod save;
mod search;
#[cfg(any(feature = "serde", feature = "inspect", feature = "explore"))]
pub(crate) mod shape;
mod slots;
mod stack;
mod tick;
mod time;
pub(crate) mod timer;
#[cfg(feature = "tracing")]
pub mod trace;
mod unpacked;

use core::fmt;

pub use active::{Active, ActiveLeaves, Leaf};
pub use bounds::HasParentsOf;
pub use call::{Call, Witness, or_failed};
pub use changes::{Occasion, Position, transition};
pub use deadline::{Deadline, Lapse, Left};
#[cfg(feature = "defmt")]
pub use defmt;
pub use due::DueTimer;
pub use kept::{Kept, KeptEvent};
pub use leaf_time::LeafTime;
pub use lent::{Lent, as_if_mut, bound, lend, lend_mut, lend_mut_while, lend_while, offered, offered_mut, once};
pub use offer::{Offer, Origin};
pub use resumed::Overdue;

pub use clock::Clock;
#[cfg(any(feature = "tracing", feature = "inspect"))]
pub use observed::{Fate, Fired, Unhandled};
pub use offset::Offset;
pub use owed::Owed;
pub use parts::{Converted, Itself, Later, Raised, proceed};
#[cfg(any(feature = "serde", feature = "inspect"))]
pub(crate) use progress::Progress;
pub use proof::{Proof, Provable, Wrapper, held, held_mut, try_wrap, with_held};
pub use queue::{Queue, Signal};
pub use search::{Picks, Search};
#[cfg(any(feature = "serde", feature = "inspect", feature = "explore"))]
pub use shape::{Frame, Length, Shape, Spot, StateShape, TimerShape};
pub use slots::TimeSlots;
pub use stack::{Saved, Stack, next_among, saved_leaves};
pub use tick::{Tick, ZeroBeats};
pub use time::Time;
pub use unpacked::{Part, Unpacked};

#[cfg(feature = "explore")]
pub use crate::explore::__hooks as explore;
#[cfg(feature = "inspect")]
pub use crate::inspect::__watch::{self as watch, Watch};
pub use crate::newer_std::cold_path;

use crate::newer_std::written_by;
use crate::{MachineEvent, Reason, Refused, Rejected, Table, UnknownName};

/// Keeps the public traits for generated types, so that they can gain items.
pub trait Generated {}

pub const fn table(text: &'static str, words: &'static [u8]) -> Table {
    Table { text, words, places: None }
}

/// Where a table's rows are written.
pub struct Places {
    pub file: &'static str,
    /// That of each row, in a table with parts.
    pub files: &'static [&'static str],
    pub lines: &'static [u32],
}

/// The table that users see. Generated code reads the one without places, so only a program that asks has those.
pub const fn placed(table: &Table, places: &'static Places) -> Table {
    Table { places: Some(places), ..*table }
}

/// A machine with the option `drive`.
pub trait NamesItsLeaves {
    fn active_name(&self, nth: usize) -> Option<&'static str>;
}

pub fn active_names(machine: &dyn NamesItsLeaves) -> crate::drive::ActiveNames<'_> {
    crate::drive::ActiveNames { machine, given: 0 }
}

pub fn event_names<A: ActiveLeaves>(table: &'static Table, active: A) -> impl Iterator<Item = &'static str> + Clone {
    table.event_names(active)
}

#[inline]
pub fn rejected<S, E: MachineEvent>(
    state: S,
    state_name: &'static str,
    event: E,
    reason: Reason,
    active: E::Active,
) -> Rejected<S, E> {
    Rejected { state, event, reason, state_name, active }
}

/// Puts a typed wrapper in place of the state.
#[inline]
pub fn rejected_by<W, S, E: MachineEvent>(
    wrapper: W,
    state_name: &'static str,
    rejected: Rejected<S, E>,
) -> Rejected<W, E> {
    let Rejected { event, reason, active, .. } = rejected;
    Rejected { state: wrapper, event, reason, state_name, active }
}

pub const fn needs_data(state: &'static str, data: &'static str) -> Refused {
    Refused::NeedsData { state, data }
}

pub const fn only_pushed(state: &'static str) -> Refused {
    Refused::OnlyPushed { state }
}

pub fn parse<T: Copy>(
    text: &str,
    enum_name: &'static str,
    names: &'static [&'static str],
    values: &[T],
) -> Result<T, UnknownName> {
    let index = names.iter().position(|name| *name == text);
    index.map(|index| values[index]).ok_or(UnknownName { enum_name, names })
}

/// Makes an iterator's items `Debug` as a list.
pub fn list<I: Iterator<Item: fmt::Debug> + Clone>(items: I) -> impl fmt::Debug {
    written_by(move |f| f.debug_list().entries(items.clone()).finish())
}

#[cold]
#[track_caller]
pub const fn poisoned() -> ! {
    panic!(
        "this state machine is poisoned: a panic or a dropped future cut a transition short; replace it with a new one"
    )
}

#[cold]
#[track_caller]
pub fn stray_return(row: &str) -> ! {
    panic!(
        "`return` left the row `{row}` in the middle of its move; decide in a guard or a `match` whether the row moves"
    )
}

/// A typed call has ended outside its signature, which takes `names` in patterns for bindings.
#[cold]
#[track_caller]
pub fn misread(names: &str) -> ! {
    if names.is_empty() {
        impossible();
    }
    panic!(
        "this typed call takes {names} in a pattern for a binding, but it is a constant that does not fit; \
         write its path, as in `self::name`"
    )
}

/// Gives `true`, or panics if one of `count` names is a constant. `_probe` matches them by reference and returns a
/// closure that uses each, which captures a binding but not a constant.
#[track_caller]
pub const fn all_bind<'a, E, C>(_: &'a E, _probe: &impl Fn(&'a E) -> Option<C>, count: usize, message: &str) -> bool {
    assert!(size_of::<C>() == count * size_of::<&E>(), "{}", message);
    true
}

/// Marks a branch that the table rules out.
#[cold]
#[track_caller]
pub const fn impossible() -> ! {
    panic!("a state machine disagrees with its own table; this is a bug in fsm-core")
}

/// The same, where the code after it must not be reported as unreachable.
#[cold]
#[track_caller]
pub const fn ruled_out<T>() -> T {
    impossible()
}
