use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::str::FromStr;

use crate::__private::{ActiveLeaves, Generated};
use crate::{Table, UnknownName};

/// What every machine made by [`fsm!`](crate::fsm) can tell, for code that works with any of them.
///
/// Machines have these as inherent methods too, so the trait is needed only in generic code.
/// Only the macro implements it.
///
/// ```
/// use fsm_core::StateMachine;
///
/// fn label<M: StateMachine>(machine: &M) -> String {
///     format!("{}: {}", M::TABLE.name(), machine.state())
/// }
///
/// fsm_core::fsm! {
///     machine Lamp;
///     states Off, On;
///     Off + Press => On;
///     On + Press => Off;
/// }
///
/// assert_eq!(label(&Lamp::new()), "Lamp: Off");
/// ```
pub trait StateMachine: Generated {
    /// The enum of its leaves: the states that have no children.
    type State: Copy
        + Ord
        + Hash
        + Debug
        + Display
        + FromStr<Err = UnknownName>
        + StateSet<Self::State>
        + Send
        + Sync
        + 'static;

    #[doc(hidden)]
    type __Active: ActiveLeaves<Leaf = Self::State>;

    /// Its states, events and rows.
    const TABLE: &'static Table;

    /// The active leaf; with regions, that of the first region.
    fn state(&self) -> Self::State;

    /// All active leaves, in declared order.
    fn active_states(&self) -> impl Iterator<Item = Self::State> + Clone;

    /// The names of the events that have a row from the active states, whatever its guard.
    fn event_names(&self) -> impl Iterator<Item = &'static str> + Clone;

    /// Whether a leaf, a parent or a member of a tag is active.
    fn is_in(&self, states: impl StateSet<Self::State>) -> bool {
        self.active_states().any(|leaf| states.contains(leaf))
    }

    /// Whether it has reached a top-level final state, where it ignores events and ticks.
    fn is_finished(&self) -> bool;

    /// Whether a panic interrupted a transition. Any other use of a poisoned machine panics.
    fn is_poisoned(&self) -> bool;
}

/// What `is_in` accepts: a machine's state enum `S`, or its enum of parents and tags.
/// Only the macro implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state or a group of this machine",
    label = "expected a `{S}`, or one of that machine's groups"
)]
pub trait StateSet<S>: Copy + Generated {
    /// Whether `leaf` is this state, or lies in this group.
    fn contains(self, leaf: S) -> bool;

    #[doc(hidden)]
    #[inline]
    fn __group_name(_: Self) -> Option<&'static str> {
        None
    }
}

/// The event enum of a machine. Only the macro implements it.
pub trait MachineEvent: Generated {
    #[doc(hidden)]
    type Active: ActiveLeaves;

    #[doc(hidden)]
    const TABLE: &'static Table;

    /// The name of the variant.
    fn name(&self) -> &'static str;
}

/// What a typed wrapper can hold: the machine `T`, or `&mut T`.
///
/// Use it to write one function for owned and borrowed wrappers:
///
/// ```
/// fsm_core::fsm! {
///     states Off, On;
///     Off + Press => On;
///     On + Press => Off;
/// }
///
/// fn blink<M: fsm_core::Holds<Machine>>(lamp: machine::Off<M>) -> machine::Off<M> {
///     lamp.press().press()
/// }
/// ```
pub trait Holds<T>: sealed::Holder<T> {}

impl<T: StateMachine> Holds<T> for T {}
impl<T: StateMachine> Holds<T> for &mut T {}

pub(crate) mod sealed {
    /// Sealed, since a holder that swapped machines between calls could forge a wrapper.
    pub trait Holder<T> {
        fn held(&self) -> &T;
        fn held_mut(&mut self) -> &mut T;

        #[inline]
        fn with_held<R>(holder: &mut Self, body: impl FnOnce(&mut T) -> R) -> R {
            body(holder.held_mut())
        }
    }

    impl<T> Holder<T> for T {
        fn held(&self) -> &T {
            self
        }

        fn held_mut(&mut self) -> &mut T {
            self
        }
    }

    impl<T> Holder<T> for &mut T {
        fn held(&self) -> &T {
            self
        }

        fn held_mut(&mut self) -> &mut T {
            self
        }
    }
}
