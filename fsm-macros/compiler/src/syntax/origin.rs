//! Where a row, a rule or a datum is written, if that is in a part.

use std::rc::Rc;

use super::interface::{Event, Machine};
use super::uses::{PartUse, Placement};
use crate::ordered::Set;
use crate::spelling;

/// A `use` whose part is in place.
pub struct Included {
    pub written: PartUse,
    /// Its place among the `use`s of its table.
    pub number: usize,
    /// The part's name, with a number from its second `use` in the table on.
    pub label: String,
    /// The part's own first line, and its `error`.
    pub part: Machine,
    /// The names of its data, as the part has them.
    pub data: Set<String>,
    /// Its states, and the leaves among them in order, as the table that uses it has them.
    pub states: Set<String>,
    pub leaves: Vec<String>,
    /// Its event enum, and those of the parts within it.
    pub event_enums: Vec<EventEnum>,
    /// Those of its events that the table had already, as the part declares them.
    pub repeated_events: Vec<Event>,
    /// The words in its guards, and in the arguments of its own `use`s, which guards may evaluate.
    pub read_by_guards: Set<String>,
}

#[derive(Clone)]
pub struct EventEnum {
    /// Tells parts apart, whatever path leads to them.
    pub part_id: String,
    pub part_name: String,
    pub visibility: String,
    /// Its number among the types that the outermost part lends out.
    pub number: usize,
    pub borrows: bool,
    pub events: Vec<String>,
}

/// The way through each `use`, innermost first. It is empty for what the table itself has.
#[derive(Clone, Default)]
pub struct Origin(pub Vec<Hop>);

#[derive(Clone)]
pub struct Hop {
    pub included: Rc<Included>,
    /// The place among the part's rows, rules or data, counting those of its own parts.
    pub index: usize,
}

impl EventEnum {
    /// The number of a part's own event enum. Number 0 is for the type by which a part with mistakes silences its hosts.
    pub const FIRST: usize = 1;
}

impl Origin {
    pub fn is_own(&self) -> bool {
        self.0.is_empty()
    }

    /// The `use` in this table.
    pub fn outermost(&self) -> Option<&Hop> {
        self.0.last()
    }

    /// The part in which it is written.
    pub fn author(&self) -> Option<&Machine> {
        self.0.first().map(|hop| &hop.included.part)
    }

    /// `Outer::Inner::`, which differs for any two `use`s.
    pub fn label(&self) -> String {
        self.0.iter().rev().fold(String::new(), |label, hop| label + &hop.included.label + "::")
    }
}

impl PartUse {
    /// What the table calls a state or a tag of the part.
    pub fn state_name(&self, name: &str) -> String {
        if let Placement::As(leaf) = &self.placement { spelling::text(leaf) + name } else { name.to_owned() }
    }

    pub fn datum_name(&self, name: &str) -> String {
        let Placement::As(leaf) = &self.placement else { return name.to_owned() };
        format!("{}_{}", spelling::snake_case(&spelling::text(leaf)), name.trim_start_matches('_'))
    }
}
