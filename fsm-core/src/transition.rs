use core::fmt;
use core::iter::successors;

use crate::__private::{ActiveLeaves, Occasion, Position, list};
use crate::table::{RowInfo, StateInfo};
use crate::{StateMachine, StateSet};

/// What a `transition` hook of the machine `M` is told. It borrows nothing, so it can be kept or sent on.
///
/// ```
/// use fsm_core::Transition;
///
/// fsm_core::fsm! {
///     machine Hero(log: &mut Vec<Transition<Hero>>);
///     states Ground { Stand }, Air { Rise };
///
///     Stand + Jump => Rise;
///     Air + Land => Stand;
///     * + transition(t) do log.push(t);
/// }
///
/// let mut log = Vec::new();
/// Hero::new(&mut log).handle(HeroEvent::Jump, &mut log);
///
/// let jump = log[1];
/// assert_eq!((jump.from(), jump.to()), (Some(HeroState::Stand), HeroState::Rise));
/// assert!(jump.left().map(|state| state.name()).eq(["Stand", "Ground"]));
/// assert!(jump.enters(HeroGroup::Air));
/// assert_eq!(jump.trigger(), Some("Jump"));
/// ```
pub struct Transition<M: StateMachine> {
    /// `None` for a new machine.
    pub(crate) before: Option<M::__Active>,
    pub(crate) after: M::__Active,
    pub(crate) changed: Position,
    /// `None` without a row.
    pub(crate) occasion: Option<Occasion>,
}

fn lineage(state: Option<StateInfo>) -> impl Iterator<Item = StateInfo> + Clone {
    successors(state, |state| state.parent())
}

impl<M: StateMachine> Transition<M> {
    /// The active leaf before, in the row's region. It is `None` in `new`.
    #[must_use]
    pub fn from(self) -> Option<M::State> {
        self.before.map(|before| self.leaf_in_region(before))
    }

    /// The active leaf afterwards, in the row's region. If that has been left, it is the first of the region around.
    #[must_use]
    pub fn to(self) -> M::State {
        self.leaf_in_region(self.after)
    }

    /// The states that were left or saved, children before their parents, as their hooks ran.
    pub fn left(self) -> impl Iterator<Item = StateInfo> + Clone {
        self.before.into_iter().flat_map(move |before| self.changed_among(before)).rev()
    }

    /// The states that were entered or resumed, parents before their children, as their hooks ran.
    pub fn entered(self) -> impl Iterator<Item = StateInfo> + Clone {
        self.changed_among(self.after)
    }

    /// Whether [`left`](Self::left) has this leaf, this parent, or a member of this tag.
    #[must_use]
    pub fn leaves(self, states: impl StateSet<M::State>) -> bool {
        self.before.is_some_and(|before| self.changes(before, states))
    }

    /// Whether [`entered`](Self::entered) has this leaf, this parent, or a member of this tag.
    #[must_use]
    pub fn enters(self, states: impl StateSet<M::State>) -> bool {
        self.changes(self.after, states)
    }

    /// The event's name, the timer's text, `tick` or `done`. It is `None` where [`row`](Self::row) is.
    #[must_use]
    pub fn trigger(self) -> Option<&'static str> {
        self.occasion.map(|Occasion { row, event, .. }| M::TABLE.trigger_name(row.into(), event.map(usize::from)))
    }

    /// The row that fired. It is `None` for `new`, `restart`, `force` and `back`.
    #[must_use]
    pub fn row(self) -> Option<RowInfo> {
        self.occasion.map(|occasion| M::TABLE.row_at(occasion.row.into()))
    }

    fn leaf_in_region(self, active: M::__Active) -> M::State {
        // Both lie on one line of descent, so the later one is the inner one.
        let inner = self.occasion.map_or(0, |occasion| occasion.source).max(self.changed.scope());
        let mut regions = lineage(M::TABLE.numbered_state(inner)).filter(|state| state.is_region());
        regions.find_map(|region| active.first_among(region.leaves())).unwrap_or(active.first_leaf())
    }

    /// Those of the active states that lie where the change is, in declared order.
    fn changed_among(self, active: M::__Active) -> impl DoubleEndedIterator<Item = StateInfo> + Clone {
        active.numbers().flat_map(move |leaf| {
            let upwards = lineage(Some(M::TABLE.leaf_at(leaf)));
            // A parent comes with its first active leaf.
            let is_first = move |state: &StateInfo| !active.any_among(state.leaves().start..leaf);
            let count = upwards.clone().take_while(|state| self.changed.holds(*state) && is_first(state)).count();
            (0..count).rev().filter_map(move |level| upwards.clone().nth(level))
        })
    }

    fn changes<S: StateSet<M::State>>(self, active: M::__Active, states: S) -> bool {
        let mut changed = self.changed_among(active);
        let Some(name) = S::__group_name(states) else {
            let mut leaves = changed.filter(|state| state.is_leaf()).filter_map(|it| active.first_among(it.leaves()));
            return leaves.any(|leaf| states.contains(leaf));
        };
        match M::TABLE.tags().find(|tag| tag.name() == name) {
            Some(tag) => changed.any(|state| tag.members().any(|member| member.index() == state.index())),
            None => changed.any(|state| state.name() == name),
        }
    }
}

impl<M: StateMachine> Clone for Transition<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: StateMachine> Copy for Transition<M> {}

impl<M: StateMachine> PartialEq for Transition<M> {
    fn eq(&self, other: &Self) -> bool {
        let parts = |it: &Self| (it.before, it.after, it.changed, it.occasion);
        parts(self) == parts(other)
    }
}

impl<M: StateMachine> Eq for Transition<M> {}

impl<M: StateMachine> fmt::Debug for Transition<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transition")
            .field("trigger", &self.trigger())
            .field("left", &list(self.left()))
            .field("entered", &list(self.entered()))
            .finish()
    }
}
