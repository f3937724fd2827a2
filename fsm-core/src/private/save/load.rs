//! What loading needs of a machine.

use serde::Deserializer;
use serde::de::Error;

use crate::__private::timer::Timer;
use crate::__private::{Active, Clock, Leaf, Shape, Time};

/// The private core of a machine with the option `serde`.
pub trait Load<'de> {
    type State: Leaf;
    /// Room for the data of each parent.
    type Kept;

    const SHAPE: Shape;
    const LEAVES: &'static [Self::State];

    fn slots(&mut self) -> Slots<'_, Self::State>;
    fn nothing_kept() -> Self::Kept;
    /// Stores the data of a leaf, whose parent has been opened. That of a parent goes into `kept`.
    fn read_data<D: Deserializer<'de>>(&mut self, state: usize, kept: &mut Self::Kept, data: D)
    -> Result<(), D::Error>;
    /// Stores the data that is kept for `state`, whose parent has been opened. Does nothing for a leaf.
    fn open_parent<E: Error>(&mut self, state: usize, kept: &mut Self::Kept, opening: Opening) -> Result<(), E>;
    /// Puts the active child of `parent` on its stack, unless that is full.
    fn push_child(&mut self, parent: usize) -> bool;
    fn record(&mut self, leaf: Self::State);
    fn owe_done(&mut self, _state: usize) {}

    fn read_deferred<D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        super::kept::load_none(from)
    }
}

pub enum Opening {
    /// Data that is not kept gets its default.
    Anew,
    /// It is open, and what is inside it stays.
    Again,
}

pub struct Slots<'a, S> {
    pub(super) first: &'a mut S,
    pub(super) rest: &'a mut [Option<S>],
    pub(super) clocks: &'a mut [Clock],
    pub(super) timers: &'a mut [Timer],
    pub(super) last_child: &'a mut [u16],
}

impl<'a, S> Slots<'a, S> {
    pub const fn new<const REST: usize>(active: &'a mut Active<S, REST>, last_child: &'a mut [u16]) -> Self {
        Self { first: &mut active.first, rest: &mut active.rest, clocks: &mut [], timers: &mut [], last_child }
    }

    #[must_use]
    pub const fn with_time<const C: usize, const T: usize>(self, time: &'a mut Time<C, T>) -> Self {
        let time = time.slots_mut();
        Self { clocks: &mut time.clocks, timers: &mut time.timers, ..self }
    }
}
