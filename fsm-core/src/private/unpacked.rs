//! A state's node, taken apart for the length of a `match` target.
//!
//! The scrutinee may borrow one datum while an arm takes another by value. Rust allows that only for separate
//! places, and not for two fields of an enum that is behind a `&mut`.

use core::ops::{Deref, DerefMut};

use super::impossible;

/// One field of the node.
pub struct Part<T>(Option<T>);

impl<T> Part<T> {
    #[inline]
    pub const fn new(value: T) -> Self {
        Self(Some(value))
    }

    #[inline]
    pub const fn is_there(&self) -> bool {
        self.0.is_some()
    }

    /// Not a method, which would hide one of `T`.
    #[inline]
    pub fn take(part: &mut Self) -> T {
        part.0.take().unwrap_or_else(|| impossible())
    }
}

impl<T> Deref for Part<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().unwrap_or_else(|| impossible())
    }
}

impl<T> DerefMut for Part<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().unwrap_or_else(|| impossible())
    }
}

/// Puts the node back when it is dropped, even by a panic, unless a part has been taken.
pub struct Unpacked<'a, Slot, Parts, Pack: FnMut(&mut Parts) -> Option<Slot>> {
    slot: &'a mut Slot,
    pub parts: Parts,
    pack: Pack,
}

impl<'a, Slot, Parts, Pack: FnMut(&mut Parts) -> Option<Slot>> Unpacked<'a, Slot, Parts, Pack> {
    #[inline]
    pub fn new(slot: &'a mut Slot, vacant: Slot, unpack: impl FnOnce(Slot) -> Parts, pack: Pack) -> Self {
        Self { parts: unpack(core::mem::replace(slot, vacant)), slot, pack }
    }
}

impl<Slot, Parts, Pack: FnMut(&mut Parts) -> Option<Slot>> Drop for Unpacked<'_, Slot, Parts, Pack> {
    #[inline]
    fn drop(&mut self) {
        if let Some(node) = (self.pack)(&mut self.parts) {
            *self.slot = node;
        }
    }
}
