//! What the explorer knows about a table.

use crate::Table;

/// Its address tells one table from another. States are numbered with the machine itself as 0.
pub struct Description {
    pub table: &'static Table,
    /// Where each state is declared.
    pub places: &'static [(&'static str, u32)],
    /// The states whose clock the table's code reads.
    pub read_clocks: &'static [usize],
    /// The rows that the compiler knows can never fire, such as those of a part that its host overrides.
    pub dead_rows: &'static [usize],
    /// Each parameter's name, with what a call writes before that.
    pub parameters: &'static [(&'static str, &'static str)],
    pub is_async: bool,
    pub has_error: bool,
    pub keeps_time: bool,
}
