//! Where a machine keeps each state's parts, for saving, loading, inspecting and exploring it.

use core::ops::Range;
use core::time::Duration;

use super::timer::Timer;
use super::{Active, Clock, Leaf, TimeSlots};

/// By state number, in declared order. State 0 is the machine itself.
pub type Shape = &'static [StateShape];

pub struct StateShape {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub parent: usize,
    /// The first state after its subtree.
    pub end: usize,
    pub is_parallel: bool,
    pub leaves: Range<usize>,
    pub lanes: Range<usize>,
    pub data: &'static [&'static str],
    pub clock: Option<usize>,
    pub timers: &'static [TimerShape],
    /// The slot in which it remembers its last child.
    pub record: Option<usize>,
    pub has_stack: bool,
    /// Whether it can be active while its parent has saved nothing.
    pub may_be_bottom: bool,
    /// Whether a row pushes it.
    pub is_pushed: bool,
    /// The states that can be on top of its parent's stack while it is active.
    pub beneath: &'static [usize],
}

pub struct TimerShape {
    pub trigger: &'static str,
    pub id: u16,
    pub slot: usize,
    pub repeats: bool,
    pub can_wait: bool,
    /// Whether `from_status` can leave it waiting.
    pub can_be_overdue: bool,
    pub length: Length,
}

/// `None` stands for an expression.
#[derive(Clone, Copy)]
pub enum Length {
    Time(Option<Duration>),
    Ticks(Option<u32>),
}

impl StateShape {
    /// What a state has unless the macro says otherwise.
    pub const PLAIN: Self = Self {
        name: "",
        aliases: &[],
        parent: 0,
        end: 0,
        is_parallel: false,
        leaves: 0..0,
        lanes: 0..1,
        data: &[],
        clock: None,
        timers: &[],
        record: None,
        has_stack: false,
        may_be_bottom: true,
        is_pushed: false,
        beneath: &[],
    };

    #[cfg(feature = "serde")]
    pub(crate) fn may_cover(&self, saved: usize) -> bool {
        self.beneath.binary_search(&saved).is_ok()
    }
}

pub(crate) fn children(shape: Shape, parent: usize) -> impl Iterator<Item = usize> + Clone {
    let inside = move |state: usize| (state < shape[parent].end).then_some(state);
    core::iter::successors(inside(parent + 1), move |&child| inside(shape[child].end))
}

/// `state` and its ancestors, without the machine itself.
#[cfg(feature = "serde")]
pub(crate) fn lineage(shape: Shape, state: usize) -> impl Iterator<Item = usize> {
    core::iter::successors(Some(state), |&state| Some(shape[state].parent)).take_while(|&state| state != 0)
}

#[cfg(feature = "serde")]
pub(crate) fn contains(shape: Shape, outer: usize, inner: usize) -> bool {
    (outer..shape[outer].end).contains(&inner)
}

/// The leaves, clocks and timers of a machine, or of one saved state in it.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(crate) shape: Shape,
    lanes: &'a dyn Lanes,
    clocks: &'a [Clock],
    timers: &'a [Timer],
    /// The machine's numbers for the first lane, clock and timer.
    offsets: [usize; 3],
}

trait Lanes {
    fn leaf(&self, lane: usize) -> Option<usize>;
}

impl<S: Leaf, const REST: usize> Lanes for Active<S, REST> {
    fn leaf(&self, lane: usize) -> Option<usize> {
        self.get(lane).map(Leaf::index)
    }
}

/// One active or saved state.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    frame: Frame<'a>,
    pub(crate) state: usize,
    /// Whether it lies directly on its parent's stack.
    pub(crate) is_saved: bool,
}

impl<'a> Frame<'a> {
    pub fn new<S: Leaf, const REST: usize>(shape: Shape, active: &'a Active<S, REST>) -> Self {
        Self { shape, lanes: active, clocks: &[], timers: &[], offsets: [0; 3] }
    }

    #[must_use]
    pub const fn with_time<const C: usize, const T: usize>(self, time: &'a TimeSlots<C, T>) -> Self {
        Self { clocks: &time.clocks, timers: &time.timers, ..self }
    }

    #[must_use]
    pub fn of_saved<S: Leaf, const REST: usize>(self, active: &'a Active<S, REST>, offsets: [usize; 3]) -> Self {
        Self { offsets, ..Self::new(self.shape, active) }
    }

    pub const fn spot(self, state: usize, is_saved: bool) -> Spot<'a> {
        Spot { frame: self, state, is_saved }
    }

    /// Visits the active child of `parent`, which has no data or stack in it, and all that is active inside.
    pub fn walk_child<E>(
        self,
        parent: usize,
        is_saved: bool,
        visit: &mut impl FnMut(Spot<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let leaf = self.lanes.leaf(self.shape[parent].lanes.start - self.offsets[0]);
        let is_active = |child: &usize| leaf.is_some_and(|leaf| self.shape[*child].leaves.contains(&leaf));
        children(self.shape, parent).find(is_active).map_or(Ok(()), |child| self.walk(child, is_saved, visit))
    }

    /// The same for `state` itself.
    pub fn walk<E>(
        self,
        state: usize,
        is_saved: bool,
        visit: &mut impl FnMut(Spot<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        visit(self.spot(state, is_saved))?;
        if self.shape[state].is_parallel {
            children(self.shape, state).try_for_each(|region| self.walk(region, false, visit))
        } else {
            self.walk_child(state, false, visit)
        }
    }
}

impl Spot<'_> {
    pub(crate) fn shape(self) -> &'static StateShape {
        &self.frame.shape[self.state]
    }

    pub(crate) fn clock(self) -> Option<Clock> {
        self.shape().clock.map(|slot| self.frame.clocks[slot - self.frame.offsets[1]])
    }

    /// The timer's slot, and the next if that has its period.
    pub(crate) fn slots(&self, timer: &TimerShape) -> &[Timer] {
        let slots = &self.frame.timers[timer.slot - self.frame.offsets[2]..];
        &slots[..1 + usize::from(matches!(slots.get(1), Some(Timer::Period { .. })))]
    }

    #[cfg(any(feature = "serde", feature = "inspect"))]
    pub(crate) fn progress(self, timer: &TimerShape) -> super::Progress {
        super::Progress::of(self.slots(timer))
    }
}
