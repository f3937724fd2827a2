//! Decides where each entry of a save goes in a tree that may have changed since.
//!
//! The saved leaves decide. A parent's entry waits until a leaf inside it comes, and is dropped if its leaves have
//! all moved away. A `saved` flag becomes a mark on the next leaf. It is used up where a later entry finds that leaf
//! in its way, so the new table says which stack it is.

use core::iter::successors;
use core::ops::Range;

use serde::de::Error;

use super::load::Load;
use super::misfit::Misfit;
use super::restore::{Note, Presence, Restorer};
use crate::__private::Clock;
use crate::__private::shape::{children, contains, lineage};

/// `saved` flags that have not led to a push yet.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    count: u16,
    /// The entry that had the last of them.
    origin: u16,
}

impl Marks {
    pub const NONE: Self = Self { count: 0, origin: 0 };

    fn and(self, later: Self) -> Self {
        Self { count: self.count.saturating_add(later.count), ..if later.count > 0 { later } else { self } }
    }
}

/// An active state that is where `wanted` must go. They may be the same state.
#[derive(Clone, Copy)]
struct Conflict {
    present: usize,
    wanted: usize,
}

impl<'de, M: Load<'de>> Restorer<'_, 'de, M> {
    /// Comes before the entry's contents. A leaf is placed at once.
    pub fn begin_entry<E: Error>(&mut self, state: usize) -> Result<(), E> {
        if let Some(last) = self.last_parent.take().filter(|&last| self.was_a_leaf(last, state)) {
            self.place_leaf(last)?;
        }
        let end = M::SHAPE[state].end;
        if self.notes[state].waiting.is_some() || self.notes[state].presence == Presence::Listed {
            // What waits in there belongs to the earlier copy.
            self.settle(state..end, None)?;
        }
        (self.notes[state].waiting, self.notes[state].is_saved) = (Some(Clock::ZERO), false);
        M::SHAPE[state].timers.iter().for_each(|timer| self.progress[usize::from(timer.id)] = None);
        if end == state + 1 {
            return self.place_leaf(state);
        }
        self.last_parent = Some(state);
        Ok(())
    }

    pub fn mark_saved<E: Error>(&mut self, state: usize) -> Result<(), E> {
        self.notes[state].is_saved = true;
        self.pending = self.pending.and(Marks { count: 1, origin: state as u16 });
        if self.last_parent.is_some() { Ok(()) } else { self.attach_marks(state) }
    }

    pub fn end_entries<E: Error>(&mut self) -> Result<(), E> {
        if let Some(last) = self.last_parent.take() {
            self.place_leaf(last)?;
        }
        let states = 1..M::SHAPE.len();
        self.settle(states.clone(), None)?;
        if let Some(state) = states.clone().find(|&state| self.is_listed_again(state)) {
            return Err(E::custom(Misfit::ListedTwice(M::SHAPE[state].name)));
        }
        let Marks { count, origin } = self.marks_in(0);
        if count > 0 {
            let saved = Self::innermost_stackable(origin.into()).unwrap_or(origin.into());
            return Err(E::custom(Misfit::NothingAbove(M::SHAPE[saved].name)));
        }
        if !states.into_iter().any(|state| self.is_present(state)) {
            return Err(E::custom(Misfit::NoStates));
        }
        self.complete(0, 0)
    }

    /// Whether `parent` has gained its children since the save, and has not just lost `next` to another parent.
    /// Where neither needs a push it may as well wait, so this says yes only for one that does.
    fn was_a_leaf(&self, parent: usize, next: usize) -> bool {
        if contains(M::SHAPE, parent, next) {
            return parent == next;
        }
        let conflict = self.conflict(parent);
        let lies_beneath_next = lineage(M::SHAPE, next).any(|above| {
            M::SHAPE[above].may_cover(parent)
                && self.marks_in(M::SHAPE[above].parent).and(self.pending).count > conflict.is_some().into()
        });
        let common = lineage(M::SHAPE, next).find(|&outer| contains(M::SHAPE, outer, parent));
        let ends_its_region = common.is_some_and(|common| common != next && M::SHAPE[common].is_parallel);
        lies_beneath_next || ends_its_region && conflict.is_some_and(|it| self.marks_in(it.present).count > 0)
    }

    /// Places a state that had no children when it was saved.
    fn place_leaf<E: Error>(&mut self, state: usize) -> Result<(), E> {
        let mut above = None;
        if let Some(conflict) = self.conflict(state) {
            let Conflict { present, wanted } = self.level_to_push(conflict)?;
            let marks = self.marks_in(present);
            self.settle(present..M::SHAPE[present].end, Some(state))?;
            self.push(present, wanted)?;
            // The other marks are those of parents, which this state lay in too.
            self.pending = Marks { count: marks.count - 1, ..marks }.and(self.pending);
            above = Some(wanted);
        }
        self.open_down_to(state, above)?;
        self.attach_marks(state)
    }

    fn attach_marks<E: Error>(&mut self, leaf: usize) -> Result<(), E> {
        let marks = core::mem::replace(&mut self.pending, Marks::NONE);
        if marks.count > 0 && Self::innermost_stackable(leaf).is_none() {
            return Err(E::custom(Misfit::NeverSaved(M::SHAPE[usize::from(marks.origin)].name)));
        }
        self.notes[leaf].marks = self.notes[leaf].marks.and(marks);
        Ok(())
    }

    fn innermost_stackable(state: usize) -> Option<usize> {
        lineage(M::SHAPE, state).find(|&state| M::SHAPE[M::SHAPE[state].parent].has_stack)
    }

    fn marks_in(&self, state: usize) -> Marks {
        self.notes[state..M::SHAPE[state].end].iter().fold(Marks::NONE, |marks, note| marks.and(note.marks))
    }

    fn is_listed_again(&self, state: usize) -> bool {
        self.notes[state].presence == Presence::Listed && self.notes[state].waiting.is_some()
    }

    /// The outermost thing that keeps `state` from being active.
    fn conflict(&self, state: usize) -> Option<Conflict> {
        let conflicts = lineage(M::SHAPE, state).filter_map(|wanted| {
            let parent = M::SHAPE[wanted].parent;
            let present = if self.is_present(wanted) || M::SHAPE[parent].is_parallel {
                self.is_listed_again(wanted).then_some(wanted)
            } else {
                children(M::SHAPE, parent).find(|&sibling| self.is_present(sibling))
            };
            present.map(|present| Conflict { present, wanted })
        });
        conflicts.last()
    }

    /// The stack may lie further out than the conflict, around parents that the save has on a stack or lacks.
    fn level_to_push<E: Error>(&self, conflict: Conflict) -> Result<Conflict, E> {
        let outwards = successors(Some(conflict), |inner| {
            let parent = M::SHAPE[inner.present].parent;
            let Note { presence, is_saved, .. } = self.notes[parent];
            (presence == Presence::Implied || is_saved).then_some(Conflict { present: parent, wanted: parent })
        });
        let mut levels = outwards.filter(|level| {
            M::SHAPE[M::SHAPE[level.present].parent].has_stack && self.marks_in(level.present).count > 0
        });
        let fitting = levels.clone().find(|level| self.never_beneath(level.present, level.wanted).is_none());
        // Pushing there fails, and says why.
        let flagged =
            || levels.find(|level| contains(M::SHAPE, level.present, self.marks_in(level.present).origin.into()));
        fitting.or_else(flagged).ok_or_else(|| {
            let [present, wanted] = [conflict.present, conflict.wanted].map(|state| M::SHAPE[state].name);
            E::custom(if present == wanted { Misfit::ListedTwice(wanted) } else { Misfit::Siblings(present, wanted) })
        })
    }

    /// Places the entries among `states` that still wait, if nothing is in their way.
    /// Those around `coming` are left for it.
    fn settle<E: Error>(&mut self, states: Range<usize>, coming: Option<usize>) -> Result<(), E> {
        let is_reserved = |state| coming.is_some_and(|coming| contains(M::SHAPE, state, coming));
        for state in states {
            let waits = |state: usize| self.notes[state].waiting.is_some();
            if waits(state)
                && !lineage(M::SHAPE, state).any(|outer| waits(outer) && is_reserved(outer))
                && self.conflict(state).is_none()
            {
                self.open_down_to(state, None)?;
            }
        }
        Ok(())
    }
}
