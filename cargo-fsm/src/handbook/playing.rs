//! The prover's graph, as `page/walk.js` reads it, and the panel in which it is walked.

use fsm_compiler::tool::{Excess, Playbook};
use maud::{Markup, PreEscaped, html};
use serde_json::{Value, json};

use crate::find::Table;

/// A machine past the limit is still played, if its graph has every run of this many calls.
const FEWEST_CALLS: usize = 5;

/// Why the machine cannot be played, or not in full.
pub fn limitation(Excess { calls, ways, causes }: &Excess) -> String {
    let causes = match causes.split_last() {
        None => "its states, events and guards".to_owned(),
        Some((last, [])) => (*last).to_owned(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    };
    let reason = format!(
        "through {causes}, it has more situations than fit in a page, which holds {},000 steps between them",
        ways / 1000
    );
    if *calls < FEWEST_CALLS {
        return format!("This machine cannot be played: {reason}.");
    }
    format!("This machine cannot be played in full: {reason}. Every run of up to {calls} events and timers is here.")
}

pub fn can_be_played(playbook: &Playbook) -> bool {
    playbook.excess.as_ref().is_none_or(|excess| excess.calls >= FEWEST_CALLS)
}

fn graph(table: &Table, book: &Playbook) -> Value {
    let kind = |kind: &dyn std::fmt::Debug| format!("{kind:?}").to_lowercase();
    let points = book.points.iter().map(|point| {
        let ways = point.ways.as_ref().map(|ways| Vec::from_iter(ways.iter().map(|it| (it.button, it.passage, it.to))));
        json!([point.view, point.prompt, ways])
    });
    let views = book.views.iter().map(|it| json!({ "active": it.active, "saved": it.saved, "kept": it.kept }));
    let prompts = book.prompts.iter().map(|it| json!({ "question": it.question, "code": it.code, "row": it.row }));
    let lines = book
        .lines
        .iter()
        .map(|it| json!({ "kind": kind(&it.kind), "words": it.words, "code": it.code, "row": it.row }));
    json!({
        "states": Vec::from_iter(table.states().map(|it| json!({ "name": it.name(), "isLeaf": it.is_leaf() }))),
        "points": Vec::from_iter(points),
        "views": Vec::from_iter(views),
        "prompts": Vec::from_iter(prompts),
        "buttons": Vec::from_iter(book.buttons.iter().map(|it| json!({ "kind": kind(&it.kind), "text": it.text }))),
        "lines": Vec::from_iter(lines),
        "passages": book.passages,
    })
}

pub fn panel(table: &Table, playbook: &Playbook) -> Markup {
    // Nothing but a `<` can end a script early.
    let graph = graph(table, playbook).to_string().replace('<', "\\u003c");
    html! {
        script #graph type="application/json" { (PreEscaped(graph)) }
        noscript { p { "Playing needs JavaScript." } }
        div .tools {
            button #undo aria-keyshortcuts="U" title="Take back the last click (U)" { "Undo" }
            button #reset aria-keyshortcuts="R" title="Start again (R)" { "Start again" }
            a #link href="#" title="The address of this page replays the run" { "Link to this run" }
            label { input #whole type="checkbox"; " Whole diagram" }
        }
        p #now role="status" {}
        div #choices {}
        p #notice .notice role="alert" {}
        ol #log tabindex="0" aria-label="What has happened" aria-live="polite" {}
    }
}
