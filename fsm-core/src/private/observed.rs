/// A row that has fired. For an event's row, `event` is the one that fired it.
#[derive(Clone, Copy)]
pub struct Fired {
    pub row: usize,
    pub event: Option<usize>,
}

/// An event that no row accepted.
#[derive(Clone, Copy)]
pub struct Unhandled {
    pub event: usize,
    pub reason: crate::Reason,
    /// Whether the machine raised it itself.
    pub is_raised: bool,
}

/// What happens to an event that `defer` keeps, short of a row taking it.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "inspect", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Fate {
    Deferred,
    Expired,
    Replaced,
    /// No row has taken or deferred it.
    Dropped,
}
