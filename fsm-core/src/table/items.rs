use core::fmt;
use core::ops::Range;

use super::RowInfo;
use super::record::Record;

/// A state of a [`Table`](super::Table): a leaf or a parent.
#[derive(Clone, Copy)]
pub struct StateInfo(pub(super) Record);

impl Record {
    pub(super) fn states(self, field: usize) -> impl ExactSizeIterator<Item = StateInfo> + Clone {
        self.numbers(field).map(move |index| self.table.state_at(index))
    }
}

impl StateInfo {
    /// Its name.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.0.text(0)
    }

    /// Its doc comment.
    #[must_use]
    pub fn doc(self) -> &'static str {
        self.0.text(1)
    }

    /// The state that contains it, unless it is at the top level.
    #[must_use]
    pub fn parent(self) -> Option<Self> {
        self.0.states(2).next()
    }

    /// Its children, in declared order.
    #[must_use]
    pub fn children(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.0.states(3)
    }

    /// The names of its own data.
    #[must_use]
    pub fn data_names(self) -> impl ExactSizeIterator<Item = &'static str> + Clone {
        self.0.texts(4)
    }

    /// Whether it has no children.
    #[must_use]
    pub fn is_leaf(self) -> bool {
        self.children().len() == 0
    }

    /// Whether it is entered with its parent, or with the machine: a first child or a region.
    #[must_use]
    pub fn is_initial(self) -> bool {
        self.0.number(5) & 1 != 0
    }

    /// Whether it is declared `final`.
    #[must_use]
    pub fn is_final(self) -> bool {
        self.0.number(5) & 2 != 0
    }

    /// Whether it is declared `parallel`.
    #[must_use]
    pub fn is_parallel(self) -> bool {
        self.0.number(5) & 4 != 0
    }

    pub(super) fn finishes_machine(self) -> bool {
        self.is_final() && self.parent().is_none()
    }

    /// Its place in [`Table::states`](super::Table::states).
    pub(crate) fn index(self) -> usize {
        self.0.number(8)
    }

    pub(crate) fn is_region(self) -> bool {
        self.parent().is_some_and(Self::is_parallel)
    }

    pub(crate) fn leaves(self) -> Range<usize> {
        self.0.number(6)..self.0.number(7)
    }
}

/// An event of a [`Table`](super::Table).
#[derive(Clone, Copy)]
pub struct EventInfo(pub(super) Record);

impl EventInfo {
    /// Its name.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.0.text(0)
    }

    /// Its doc comment.
    #[must_use]
    pub fn doc(self) -> &'static str {
        self.0.text(1)
    }

    /// The rows that it triggers, in table order.
    #[must_use]
    pub fn rows(self) -> impl ExactSizeIterator<Item = RowInfo> + Clone {
        self.0.numbers(2).map(move |index| self.0.table.row_at(index))
    }
}

/// A tag of a [`Table`](super::Table).
#[derive(Clone, Copy)]
pub struct TagInfo(pub(super) Record);

impl TagInfo {
    /// Its name.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.0.text(0)
    }

    /// Its doc comment.
    #[must_use]
    pub fn doc(self) -> &'static str {
        self.0.text(1)
    }

    /// Its states, in written order.
    #[must_use]
    pub fn members(self) -> impl ExactSizeIterator<Item = StateInfo> + Clone {
        self.0.states(2)
    }
}

macro_rules! debug_as_name {
    ($($info:ident),*) => {$(
        impl fmt::Debug for $info {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    )*};
}

debug_as_name!(StateInfo, EventInfo, TagInfo);

/// A rule of a [`Table`](super::Table). `Display` gives it in the table's own syntax, without its `;`.
#[derive(Clone, Copy)]
pub struct RuleInfo(pub(super) Record);

impl RuleInfo {
    /// Its doc comment.
    #[must_use]
    pub fn doc(self) -> &'static str {
        self.0.text(1)
    }
}

impl fmt::Display for RuleInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.text(0))
    }
}

impl fmt::Debug for RuleInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
