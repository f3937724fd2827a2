/// A machine's table, and where it is written.
pub struct Source {
    pub table: &'static crate::Table,
    pub file: &'static str,
    /// By row.
    pub lines: &'static [u32],
}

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
