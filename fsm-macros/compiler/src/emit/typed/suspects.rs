//! The names in patterns that typed signatures take for bindings, for the panic if one is a constant.

use crate::findings::listed;
use crate::lean::Lean;
use crate::lower::{Known, always_matches};
use crate::model::{EventId, Model};
use crate::ordered::{Map, Set};
use crate::spelling;

pub struct Suspects {
    by_event: Map<EventId, Set<String>>,
    /// Those on events that are raised, and so can have a say in any call.
    raised: Set<String>,
}

impl Suspects {
    pub fn new(model: &Model) -> Self {
        let mut by_event: Map<EventId, Set<String>> = Map::new();
        // A row with a guard is not trusted to match anyway.
        for (event, name) in model
            .rows
            .iter()
            .filter(|row| always_matches(row, Known::all_but_code(None)))
            .concat_map(|row| row.lone_names())
        {
            by_event.get_or_default(event).insert(spelling::text(&name));
        }
        let raised: Set<EventId> = model.rows.iter().concat_map(|row| row.raised()).map(|event| event.id).gather();
        Self { raised: raised.iter().filter_map(|event| by_event.get(event)).flatten().cloned().gather(), by_event }
    }

    /// Those of a call that hands `event` in, as a phrase. `None` stands for `new_typed`.
    pub fn of(&self, event: Option<EventId>) -> Option<String> {
        let own = event.and_then(|event| self.by_event.get(&event));
        let others = self.raised.iter().filter(|name| own.is_none_or(|own| !own.contains(*name)));
        Some(listed(own.into_iter().flatten().chain(others), "or")).filter(|names| !names.is_empty())
    }
}
