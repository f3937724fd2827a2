//! What `cargo fsm` asks of the compiler. It answers a table's questions itself, where a build leaves that to rustc.

mod analysed;
mod draft;

pub use analysed::{Analysed, Written};
pub use draft::{Draft, Heading};

pub use crate::expand::Question;
pub use crate::prove::playbook::*;
