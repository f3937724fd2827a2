//! Tokens to a table as written. This stage keeps spans and does not know what a name means.

mod attributes;
mod boundaries;
mod cursor;
mod declarations;
mod derives;
mod forms;
mod interface;
mod items;
mod origin;
mod rows;
mod rules;
mod table;
mod targets;
mod time;
mod uses;
mod wording;

#[cfg(test)]
mod tests;

pub use attributes::Attributes;
pub use cursor::carry_as_payload;
pub use derives::Derives;
pub use interface::{Event, Field, Machine, Parameter, Payload};
pub use items::parse;
pub use origin::{EventEnum, Hop, Included, Origin};
pub use rules::{Claim, Rule};
pub use table::{
    Arm, Chains, Datum, Destination, Effect, EventPattern, Hook, Jump, List, Raise, Recall, Row, State, Table, Tag,
    Target, Trigger, Written,
};
pub use time::{Deadline, Delay, Timer};
pub use uses::{PartUse, Placement};
pub use wording::{Plain, Wording};
