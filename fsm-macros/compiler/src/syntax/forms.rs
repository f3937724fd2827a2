//! The clauses that `reject`, `defer` and `transition` do not go with.

use super::table::{Jump, Row, Target, Trigger};
use crate::findings::{Finding, Place, Result};

pub fn check(row: &Row) -> Result<()> {
    match (&row.target, &row.trigger) {
        (Target::Plain(Jump::Reject(_)), _) => declining(row, "reject"),
        (Target::Plain(Jump::Defer(_)), _) => declining(row, "defer"),
        (_, Trigger::Transition(_)) => transition(row),
        _ => Ok(()),
    }
}

fn declining(row: &Row, word: &str) -> Result<()> {
    let written = &row.written;
    let help = match &row.trigger {
        Trigger::Events(_) => None,
        Trigger::Timer(timer) if !timer.repeats => Some("an `after` waits by itself while no row matches; use a guard"),
        Trigger::Timer(_) | Trigger::Tick(_) | Trigger::Done => Some("to keep later rows from firing, write `=> stay`"),
        Trigger::Hooks(_) | Trigger::Update(_) | Trigger::Transition(_) => Some("a hook has no target; remove it"),
    };
    if let Some(help) = help {
        let message = format!("`{word}` is for events, and `{}` is none", written.trigger);
        return Err(Finding::new(written.target_place, message).help(help));
    }
    let never_fires = |place: Place, clause: &str| {
        Finding::new(place, format!("a `{word}` row never fires, so it has no `{clause}`"))
    };
    if let Some(attempt) = &row.attempt {
        let help = format!(
            "put the `try` on the row that takes the event, and `{} + {} => {word};` below that",
            written.source, written.trigger
        );
        return Err(never_fires(attempt.place, "try").help(help));
    }
    let action = row.effect.action.as_ref().map(|action| (action.place, "do"));
    match action.or(row.effect.raises.first().map(|raise| ((&raise.event).into(), "raise"))) {
        None => Ok(()),
        Some((place, clause)) => Err(never_fires(place, clause).help(if word == "defer" {
            "move it to the row that takes the event later"
        } else {
            "act on what `try_handle` returns; or write `=> stay`, which takes the event"
        })),
    }
}

fn transition(row: &Row) -> Result<()> {
    let source = &row.written.named;
    if let Some(state) = source.names.first().or(source.except.first()) {
        let help = format!(
            "write `* + transition(t)`, with a guard such as `if t.leaves(…::{state})` or `if t.enters(…::{state})`"
        );
        return Err(Finding::new(state, "`transition` is a hook of the whole machine").help(help));
    }
    match row.effect.raises.first() {
        None => Ok(()),
        Some(raise) => Err(Finding::new(&raise.event, "a `transition` hook cannot raise an event")
            .help("the row for that event would run the hook again; raise it from an `enter` or `exit` hook")),
    }
}
