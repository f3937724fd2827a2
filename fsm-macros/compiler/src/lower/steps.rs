//! The lowered form: a move, its courses, and their steps.

use super::route::Route;
use crate::model::{Raise, StateId, Tree};
use crate::rust::Code;
use crate::syntax::Recall;

/// What a row or one of its arms does once it has matched. Starting, `stop`, `force` and `back` are moves too.
#[derive(Default)]
pub struct Move<'a> {
    /// Without this, the row does not match.
    pub need: Option<Need>,
    /// The first course whose `when` holds is taken. One always does.
    pub courses: Vec<Course>,
    pub route: Route,
    /// The first part of `Step::Act`: the target's values, and what belongs to the arm.
    pub own_acts: Vec<Act<'a>>,
    /// The second part, which all arms of the row share.
    pub row_acts: Vec<Act<'a>>,
}

/// What a move needs of a stack.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Room to save the sibling of `child`. If it `restarts`, an active `child` will do instead.
    Room { child: StateId, restarts: bool },
    /// A saved state in one of these parents.
    Saved(Vec<StateId>),
}

/// One of the ways that a move can go. It is chosen before anything is left.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Course {
    pub when: When,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum When {
    Always,
    Active(StateId),
    Inactive(StateId),
    HasSaved(StateId),
}

/// A place in the tree that one state occupies at a time, together with the active states inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    /// That of a region, or of the root. Only that state can occupy it.
    Own(StateId),
    /// That of the active child of a parent.
    ChildOf(StateId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// Records, for `history`, the active child of each parent there.
    Remember(Position),
    /// Runs the `exit` hooks there. It also discards what those states have saved.
    Exit(Position),
    Suspend(Position),
    /// Drops saved siblings of `entered`, newest first, with their `exit` hooks. Skipped if `entered` is active.
    Discard {
        entered: StateId,
        keep: Keep,
    },
    /// Performs the move's acts. Up to here, the active states are those from before the move.
    Act,
    /// Drops the data there, and stops the clocks and timers.
    Clear(Position),
    /// Puts the parent's active child on its stack.
    Save(StateId),
    /// Replaces the parent's active child with the newest saved one.
    Restore(StateId),
    /// Makes this state active, and inside it those on the route, or else the initial ones.
    Activate(StateId),
    /// Replaces the initial states inside a parent with those that it remembers.
    Recall(StateId, Recall),
    /// Goes back to the parent's initial states if it is done, since history must not finish it again.
    ResetIfDone(StateId),
    /// Adds the former state to the machine's history, if `state()` has changed.
    Record {
        unless_going_back: bool,
    },
    /// Tells the `transition` hooks, which run after the move, where states have been left and entered.
    NoteChange(Position),
    /// Notes the states that are now done, so that a call that is cut short leaves their `done` for the next.
    BecomeDone,
    /// Gives this state, and those inside it, their data, clocks, `enter` hooks and timers.
    Enter(StateId),
    /// Runs the `resume` hooks inside the parent.
    Resume(StateId),
    /// Queues `done` for the states that have become done.
    RaiseDone,
}

/// Which saved states outlast a `Step::Discard`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keep {
    Nothing,
    /// Those that were saved before the entered state was, or all if it is not on the stack.
    Older,
}

#[derive(Clone, Copy)]
pub enum Act<'a> {
    /// Evaluates the datum with this index of a state that will be entered.
    Give {
        state: StateId,
        index: usize,
        value: &'a Code,
    },
    /// If it ends in an error, the `Raise`s right after it are skipped.
    Run(&'a Code),
    Raise(&'a Raise),
    /// Evaluates the error of a `reject`.
    Fail(&'a Code),
}

impl Position {
    pub fn of(tree: &Tree, state: StateId) -> Self {
        if tree.is_region(state) { Self::Own(state) } else { Self::ChildOf(tree.parent(state)) }
    }

    /// The innermost state that contains all that can be there.
    pub fn scope(self) -> StateId {
        let (Self::Own(state) | Self::ChildOf(state)) = self;
        state
    }

    pub fn depth(self, tree: &Tree) -> usize {
        tree[self.scope()].depth + usize::from(matches!(self, Self::ChildOf(_)))
    }

    /// The state that is there whenever `active` is active, if that settles it.
    pub fn occupant(self, tree: &Tree, active: StateId) -> Option<StateId> {
        match self {
            Self::Own(state) => Some(state),
            Self::ChildOf(parent) => tree.child_towards(parent, active),
        }
    }
}

impl When {
    /// `None` where `is_active` does not know, or a stack decides.
    pub fn holds(self, is_active: &dyn Fn(StateId) -> Option<bool>) -> Option<bool> {
        match self {
            Self::Always => Some(true),
            Self::Active(state) => is_active(state),
            Self::Inactive(state) => is_active(state).map(|is_active| !is_active),
            Self::HasSaved(_) => None,
        }
    }
}

impl Course {
    /// The position whose occupant is left or saved.
    pub fn position(&self) -> Option<Position> {
        self.steps.iter().find_map(|step| match *step {
            Step::Exit(position) | Step::Suspend(position) => Some(position),
            _ => None,
        })
    }

    /// The outermost state that is entered afresh.
    pub fn entered(&self) -> Option<StateId> {
        self.steps.iter().find_map(|step| if let Step::Enter(state) = *step { Some(state) } else { None })
    }

    /// The parent whose saved child comes back.
    pub fn restored(&self) -> Option<StateId> {
        self.steps.iter().find_map(|step| if let Step::Restore(parent) = *step { Some(parent) } else { None })
    }

    /// Whether the course can be taken with `occupant` in its position.
    pub fn admits(&self, occupant: StateId) -> bool {
        self.when.holds(&|state| Some(state == occupant)) != Some(false)
    }
}

impl<'a> Act<'a> {
    pub fn code(self) -> Option<&'a Code> {
        match self {
            Self::Give { value: code, .. } | Self::Run(code) | Self::Fail(code) => Some(code),
            Self::Raise(raise) => raise.payload.as_ref(),
        }
    }
}

impl<'a> Move<'a> {
    pub fn acts(&self) -> impl Iterator<Item = Act<'a>> {
        self.own_acts.iter().chain(&self.row_acts).copied()
    }

    pub fn raises(&self) -> impl Iterator<Item = &'a Raise> {
        self.acts().filter_map(|act| if let Act::Raise(raise) = act { Some(raise) } else { None })
    }

    /// The position of the first course. Those of a move that enters a target come outermost first.
    pub fn position(&self) -> Option<Position> {
        self.courses[0].position()
    }

    /// The outermost state that any course enters afresh.
    pub fn entered(&self) -> Option<StateId> {
        self.courses[0].entered()
    }

    pub fn stays(&self) -> bool {
        self.position().is_none()
    }

    /// The outermost of `source` and its ancestors that every course leaves for good.
    pub fn left_for_good(&self, tree: &Tree, source: StateId) -> Option<StateId> {
        let position = self.position().filter(|&position| self.courses[0].steps.contains(&Step::Exit(position)))?;
        position.occupant(tree, source).filter(|&left| tree.contains(left, source))
    }
}
