use core::fmt;
use core::ops::{Deref, DerefMut};

/// A machine that is a state's data, and that the state's `exit` hook can stop.
///
/// `stop` takes a machine by value, and a hook has only `&mut` to its data. [`take`](Self::take) bridges that.
/// Until then, this is used and saved as the machine itself is.
///
/// ```
/// use fsm_core::Inner;
///
/// fsm_core::fsm! {
///     machine Attack(hitbox: &mut bool);
///     states Strike, final Over;
///     Strike + enter do *hitbox = true;
///     Strike + exit do *hitbox = false;
///     Strike + after(100ms) => Over;
/// }
///
/// fsm_core::fsm! {
///     machine Slime(hitbox: &mut bool);
///     states Bite(attack: Inner<Attack> = Inner::new(Attack::new(hitbox))), final Dead;
///     Bite + update(dt) do attack.tick(dt, hitbox);
///     Bite + exit do attack.take().stop(hitbox);
///     Bite + Hit => Dead;
/// }
///
/// let mut hitbox = false;
/// Slime::new(&mut hitbox).handle(SlimeEvent::Hit, &mut hitbox);
/// assert!(!hitbox);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Inner<M>(Option<M>);

const TAKEN: &str = "this inner machine has been taken; take it in the last `exit` hook that uses it";

impl<M> Inner<M> {
    /// Holds `machine`.
    pub const fn new(machine: M) -> Self {
        Self(Some(machine))
    }

    /// Moves the machine out.
    ///
    /// # Panics
    /// If it has been taken already. So does every other use from then on, but for `Debug` and comparing.
    #[must_use = "dropping a machine runs no hook; call `stop` on it"]
    #[track_caller]
    pub fn take(&mut self) -> M {
        self.0.take().expect(TAKEN)
    }
}

impl<M: Default> Default for Inner<M> {
    fn default() -> Self {
        Self::new(M::default())
    }
}

impl<M> Deref for Inner<M> {
    type Target = M;

    #[track_caller]
    fn deref(&self) -> &M {
        self.0.as_ref().expect(TAKEN)
    }
}

impl<M> DerefMut for Inner<M> {
    #[track_caller]
    fn deref_mut(&mut self) -> &mut M {
        self.0.as_mut().expect(TAKEN)
    }
}

impl<M: fmt::Debug> fmt::Debug for Inner<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(machine) => machine.fmt(f),
            None => f.write_str("taken"),
        }
    }
}

#[cfg(feature = "serde")]
impl<M: serde::Serialize> serde::Serialize for Inner<M> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(to)
    }
}

#[cfg(feature = "serde")]
impl<'de, M: serde::Deserialize<'de>> serde::Deserialize<'de> for Inner<M> {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        M::deserialize(from).map(Self::new)
    }
}
