use core::marker::PhantomData;

use super::{impossible, misread};
use crate::Holds;

/// A generated machine, as its typed wrappers see it.
pub trait Provable {
    fn leaf_is_active(&self, leaf: usize) -> bool;

    /// Stores a leaf that is active already, which lets the optimiser drop the dispatch on it.
    fn reaffirm(&mut self, leaf: usize);
}

/// A machine in which leaf number `LEAF` is active. Every way to make one checks that.
/// `G` stands for the machine's generic parameters.
pub struct Proof<M, const LEAF: usize, G = ()>(M, PhantomData<fn() -> G>);

impl<M, const LEAF: usize, G> Proof<M, LEAF, G> {
    #[inline]
    pub fn check<T: Provable>(machine: M) -> Result<Self, M>
    where
        M: Holds<T>,
    {
        if machine.held().leaf_is_active(LEAF) { Ok(Self(machine, PhantomData)) } else { Err(machine) }
    }

    /// For a leaf that the table guarantees.
    #[inline]
    pub fn expect<T: Provable>(machine: M) -> Self
    where
        M: Holds<T>,
    {
        Self::check(machine).unwrap_or_else(|_| impossible())
    }

    /// For a leaf that the table guarantees if `names` are bindings.
    #[inline]
    pub fn expect_if_bindings<T: Provable>(machine: M, names: &str) -> Self
    where
        M: Holds<T>,
    {
        Self::check(machine).unwrap_or_else(|_| misread(names))
    }

    #[inline]
    pub fn machine<T>(&self) -> &T
    where
        M: Holds<T>,
    {
        self.0.held()
    }

    /// Only for `state_data_mut`, which cannot change the state.
    #[inline]
    pub fn machine_mut<T>(&mut self) -> &mut T
    where
        M: Holds<T>,
    {
        self.0.held_mut()
    }

    #[inline]
    pub fn release<T: Provable>(mut self) -> M
    where
        M: Holds<T>,
    {
        self.0.held_mut().reaffirm(LEAF);
        self.0
    }
}

/// A typed wrapper, around the [`Proof`] `P`. Code that makes wrappers is generic over this, so that rustc checks it
/// once and not for each state.
pub trait Wrapper<P> {
    fn around(proof: P) -> Self;
}

/// What `TryFrom` does for a wrapper.
#[inline]
pub fn try_wrap<T: Provable, M: Holds<T>, const LEAF: usize, G, W>(machine: M) -> Result<W, M>
where
    W: Wrapper<Proof<M, LEAF, G>>,
{
    Proof::check(machine).map(W::around)
}

#[inline]
pub fn held<T, M: Holds<T>>(holder: &M) -> &T {
    holder.held()
}

#[inline]
pub fn held_mut<T, M: Holds<T>>(holder: &mut M) -> &mut T {
    holder.held_mut()
}

/// In a release build, rustc walks all that each typed method can call, which for a large table takes quadratic time.
/// It cannot follow a method of an unknown holder, so the walk ends here.
#[inline]
pub fn with_held<T, M: Holds<T>, R>(holder: &mut M, body: impl FnOnce(&mut T) -> R) -> R {
    M::with_held(holder, body)
}
