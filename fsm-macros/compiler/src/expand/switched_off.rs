//! Takes out what `cfg` has switched off, and every mention of it.

use proc_macro2::Ident;

use super::renaming::{each_state, rename_row};
use crate::findings::{Finding, Findings};
use crate::lean::Lean;
use crate::ordered::Set;
use crate::spelling;
use crate::syntax::{Claim, PartUse, Placement, Row, Rule, State, Table, Trigger};

#[derive(Default)]
pub struct SwitchedOff {
    /// States and tags.
    states: Set<String>,
    events: Set<String>,
    /// A part that is off may not exist, so its names are unknown. With `as`, its states have one of these in front.
    prefixes: Vec<String>,
    has_unknown_states: bool,
    has_unknown_events: bool,
}

pub fn take_declarations(table: &mut Table) -> SwitchedOff {
    let mut off = SwitchedOff::default();
    table.states.iter_mut().for_each(|list| off.take_states(&mut list.items));
    let tags = table.tags.extract_if(.., |tag| tag.attributes.is_off());
    off.states.extend(tags.map(|tag| spelling::text(&tag.name)));
    let events = table.events.iter_mut().concat_map(|list| list.items.extract_if(.., |it| it.attributes.is_off()));
    off.events.extend(events.map(|event| spelling::text(&event.name)));
    // Another declaration of the name may be on.
    state_names(table).iter().for_each(|name| _ = off.states.remove(name));
    off
}

fn state_names(table: &mut Table) -> Set<String> {
    let mut names: Set<String> = table.tags.iter().map(|tag| spelling::text(&tag.name)).gather();
    each_state(table.top_level(), &mut |state| _ = names.insert(spelling::text(&state.name)));
    names
}

impl SwitchedOff {
    fn take_states(&mut self, states: &mut Vec<State>) {
        let mut taken: Vec<State> = states.extract_if(.., |state| state.attributes.is_off()).gather();
        each_state(&mut taken, &mut |state| _ = self.states.insert(spelling::text(&state.name)));
        states.iter_mut().for_each(|state| self.take_states(&mut state.children));
    }

    /// Whether `written` is off itself.
    pub fn takes(&mut self, written: &PartUse) -> bool {
        if written.attributes.is_off() {
            self.has_unknown_events = true;
            match &written.placement {
                Placement::As(leaf) => self.prefixes.push(spelling::text(leaf)),
                Placement::TopLevel | Placement::In(_) => self.has_unknown_states = true,
            }
        }
        written.attributes.is_off()
    }

    /// Whether `written` goes with the state that it is in.
    pub fn takes_along(&mut self, written: &PartUse, part: &mut Table) -> bool {
        let is_off = written.parent().is_some_and(|parent| self.states.contains(&spelling::text(parent)));
        if is_off {
            self.states.extend(state_names(part).iter().map(|name| written.state_name(name)));
            self.events.extend(part.event_names());
        }
        is_off
    }

    /// `table` has its parts in place.
    pub fn drop_names(&self, table: &mut Table, findings: &mut Findings) {
        if self.states.is_empty() && self.events.is_empty() && !self.has_unknown_events {
            return;
        }
        let (states, has_events_line) = (state_names(table), table.events.is_some());
        let events: Set<String> = table.all_events().map(|event| spelling::text(&event.name)).gather();
        let is_off_state = |name: &Ident| {
            let name = spelling::text(name);
            let is_prefixed = || self.prefixes.iter().any(|prefix| name.starts_with(prefix));
            !states.contains(&name)
                && (self.states.contains(&name) || is_prefixed() || self.has_unknown_states && is_far(&name, &states))
        };
        let is_off_event = |name: &Ident| {
            let name = spelling::text(name);
            has_events_line
                && !events.contains(&name)
                && (self.events.contains(&name) || self.has_unknown_events && is_far(&name, &events))
        };

        // A tag without members stays, for the code that asks about it.
        let mut empty_tags = Set::new();
        for tag in &mut table.tags {
            tag.members.retain(|name| !is_off_state(name) && !empty_tags.contains(&spelling::text(name)));
            empty_tags.extend(tag.members.is_empty().then(|| spelling::text(&tag.name)));
        }
        let stays = |name: &Ident| !is_off_state(name) && !empty_tags.contains(&spelling::text(name));
        table.rules.retain_mut(|rule| findings.ok(drop_from_rule(rule, &stays)) == Some(true));
        table.rows.retain_mut(|row| {
            let source = &mut row.written.named;
            source.names.retain(stays);
            source.except.retain(stays);
            if let Trigger::Events(events) = &mut row.trigger {
                events.retain(|pattern| !is_off_event(&pattern.event));
            }
            let has_trigger =
                row.written.any_event.is_some() || !matches!(&row.trigger, Trigger::Events(it) if it.is_empty());
            if !has_trigger || source.wildcard.is_none() && source.names.is_empty() {
                return false;
            }
            let mistake = needs_condition(row, &is_off_state, &is_off_event);
            table.broken_rows.extend(mistake.as_ref().map(|_| row.written.tokens.clone()));
            findings.ok(mistake.map_or(Ok(()), Err)).is_some()
        });
    }
}

/// Says whether the rule still claims anything. Where it asks for states that are all off, it cannot be dropped unseen.
fn drop_from_rule(rule: &mut Rule, stays: &dyn Fn(&Ident) -> bool) -> Result<bool, Finding> {
    let Some(gone) = rule.lists.iter().position(|list| !list.iter().any(stays)) else {
        rule.lists.iter_mut().for_each(|list| list.retain(stays));
        return Ok(true);
    };
    if !matches!((rule.claim, gone), (Claim::CanReach, _) | (Claim::NeverBefore, 1)) {
        return Ok(false);
    }
    let name = &rule.lists[gone][0];
    let finding = Finding::new(name, format!("this rule asks for `{name}`, which `cfg` has switched off"));
    Err(finding.help(format!("put the `#[cfg(…)]` that `{name}` is under on this rule too")))
}

/// Whether `name` is no misspelling of one that is `known`.
fn is_far(name: &str, known: &Set<String>) -> bool {
    let is_stem = |other: &&str| name.starts_with(other) || other.starts_with(name);
    let others = known.iter().map(String::as_str).filter(|other| !is_stem(other));
    !spelling::is_reserved(name) && spelling::nearest(name, others).is_none()
}

fn needs_condition(
    row: &mut Row,
    is_off_state: &dyn Fn(&Ident) -> bool,
    is_off_event: &dyn Fn(&Ident) -> bool,
) -> Option<Finding> {
    let mut found = None;
    rename_row(row, &mut |name| found = found.take().or(is_off_state(name).then(|| (name.clone(), "goes to"))));
    let raised = row.raises().map(|raise| &raise.event).find(|event| is_off_event(event));
    let (name, verb) = found.or(raised.map(|event| (event.clone(), "raises")))?;
    let finding = Finding::new(&name, format!("this row {verb} `{name}`, which `cfg` has switched off"));
    Some(finding.help(format!("put the `#[cfg(…)]` that `{name}` is under on this row too")))
}
