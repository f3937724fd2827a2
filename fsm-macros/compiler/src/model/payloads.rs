//! Which rows are handed their event when they fire.

use super::table::{Jump, Model, Row, Target};
use crate::rust::Pattern;

/// A capitalised name in a pattern is most often a constant, but may bind. To hand its row the event is harmless,
/// unless a row in another region takes that too, since the payload would then have to be `Clone`.
pub fn note_taken_payloads(model: &mut Model) {
    let mut takers = vec![0; model.events.len()];
    let defers = |row: &Row| matches!(row.target, Target::Plain(Jump::Defer(_)));
    for row in
        model.rows.iter().filter(|row| model.tree.has_regions && (row.uses_bound(Pattern::may_bind) || defers(row)))
    {
        row.events().into_iter().for_each(|event| takers[event.0] += 1);
    }
    for row in &mut model.rows {
        // A part and its hosts must agree, so there it only goes by the name.
        let is_alone =
            row.origin.is_own() && !model.machine.is_part && row.events().into_iter().all(|event| takers[event.0] <= 1);
        let has_payload = !row.alternatives().is_empty() && !defers(row);
        row.takes_payload = has_payload && row.uses_bound(if is_alone { Pattern::may_bind } else { Pattern::binds });
    }
}
