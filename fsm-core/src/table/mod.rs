//! A machine's states, events and rows, to read at run time.
//!
//! ```
//! fsm_core::fsm! {
//!     machine Door(has_key: bool);
//!     states Closed, Open;
//!     /// Only the owner gets in.
//!     Closed + Push if has_key => Open;
//!     Open + after(3s) => Closed;
//! }
//!
//! let row = Door::TABLE.rows().next().unwrap();
//! assert_eq!((row.source(), row.trigger(), row.target()), ("Closed", "Push", Some("Open")));
//! assert_eq!(row.guard(), Some("has_key"));
//! assert_eq!(row.doc(), "Only the owner gets in.");
//! assert!(Door::TABLE.state("Closed").unwrap().is_initial());
//! ```

mod export;
mod items;
mod offers;
mod record;
mod row;

use core::fmt;

pub use items::{EventInfo, RuleInfo, StateInfo, TagInfo};
use record::Record;

pub use row::{RowInfo, TriggerKind};

use crate::__private::Places;

/// The description of one machine, from its `TABLE` constant. See the [module](self).
pub struct Table {
    pub(crate) text: &'static str,
    pub(crate) words: &'static [u8],
    pub(crate) places: Option<&'static Places>,
}

impl Table {
    fn root(&'static self) -> Record {
        Record::root(self)
    }

    /// The name of the machine's type.
    #[must_use]
    pub fn name(&'static self) -> &'static str {
        self.root().text(0)
    }

    /// The doc comment before `machine`.
    #[must_use]
    pub fn doc(&'static self) -> &'static str {
        self.root().text(1)
    }

    /// Every state in declared order, each parent before its children.
    #[must_use]
    pub fn states(&'static self) -> impl ExactSizeIterator<Item = StateInfo> + Clone {
        self.root().records(2).map(StateInfo)
    }

    /// The state called `name`.
    #[must_use]
    pub fn state(&'static self, name: &str) -> Option<StateInfo> {
        self.states().find(|state| state.name() == name)
    }

    /// Every event, in declared order.
    #[must_use]
    pub fn events(&'static self) -> impl ExactSizeIterator<Item = EventInfo> + Clone {
        self.root().records(3).map(EventInfo)
    }

    /// Every tag, in declared order.
    #[must_use]
    pub fn tags(&'static self) -> impl ExactSizeIterator<Item = TagInfo> + Clone {
        self.root().records(4).map(TagInfo)
    }

    /// Every row and hook, as written and in order.
    #[must_use]
    pub fn rows(&'static self) -> impl ExactSizeIterator<Item = RowInfo> + Clone {
        self.root().records(5).enumerate().map(|(index, record)| RowInfo(record, index))
    }

    /// Every `never` and `can reach` rule, with those of its parts last.
    #[must_use]
    pub fn rules(&'static self) -> impl ExactSizeIterator<Item = RuleInfo> + Clone {
        let (root, field) = (self.root(), 10);
        let count = if root.has(field) { root.records(field).len() } else { 0 };
        (0..count).map(move |index| RuleInfo(root.record_at(field, index)))
    }

    fn state_at(&'static self, index: usize) -> StateInfo {
        StateInfo(self.root().record_at(2, index))
    }

    pub(crate) fn event_at(&'static self, index: usize) -> EventInfo {
        EventInfo(self.root().record_at(3, index))
    }

    fn top_level(&'static self) -> impl Iterator<Item = StateInfo> {
        self.states().filter(|state| state.parent().is_none())
    }

    pub(crate) fn row_at(&'static self, index: usize) -> RowInfo {
        RowInfo(self.root().record_at(5, index), index)
    }

    /// Generated code counts the machine itself as state 0.
    pub(crate) fn numbered_state(&'static self, number: u16) -> Option<StateInfo> {
        Some(self.state_at(usize::from(number).checked_sub(1)?))
    }

    pub(crate) fn leaf_at(&'static self, leaf: usize) -> StateInfo {
        self.state_at(self.root().number_at(7, leaf))
    }

    /// What has fired `row`. For an event's row, that is `event`.
    pub(crate) fn trigger_name(&'static self, row: usize, event: Option<usize>) -> &'static str {
        let row = self.row_at(row);
        match event {
            Some(event) => self.event_at(event).name(),
            None if row.trigger_kind() == TriggerKind::Tick => "tick",
            None => row.trigger(),
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("name", &record::machine_name(self)).finish_non_exhaustive()
    }
}
