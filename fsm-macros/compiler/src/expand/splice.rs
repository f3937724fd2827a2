//! Puts a part's states, events, tags, rows and rules into the table that uses it.

use std::rc::Rc;

use proc_macro2::{Ident, TokenTree};

use super::renaming::{each_state, rename_row};
use super::{clashes, foreign_types};
use crate::findings::{Lint, Result};
use crate::lean::Lean;
use crate::ordered::{Map, Set};
use crate::rust::Label;
use crate::spelling;
use crate::syntax::{Attributes, Event, EventEnum, Hop, Included, List, Machine, PartUse, State, Table};

/// `id` tells the part from other parts.
pub fn splice(core: &TokenTree, host: &mut Table, written: PartUse, id: String, mut part: Table) -> Result<()> {
    clashes::with_first_line(host, &written, &part.machine)?;
    let event_enums = event_enums(&part, id);
    foreign_types::make_foreign(&mut part, core, &written.path);
    let events = take_events(&mut part, &written);
    let (data, leaves) = rename(&mut part, &written);
    clashes::with_declarations(host, &written, &mut part, &events)?;

    let name = part.machine.type_name("");
    let label = match host.included.iter().filter(|it| it.part.type_name("") == name).count() {
        0 => name,
        earlier => format!("{name}#{}", earlier + 1),
    };
    let (number, first_line) = (host.included.len(), std::mem::take(&mut part.machine));
    let known: Set<String> = host.all_events().map(|event| spelling::text(&event.name)).gather();
    host.words.extend(events.iter().map(|event| spelling::text(&event.name)));
    let (repeated_events, mut added): (Vec<_>, _) =
        events.into_iter().partition(|it| known.contains(&spelling::text(&it.name)));
    take_over_marks(host, &first_line, &repeated_events);
    host.part_events.append(&mut added);
    let arguments = part.included.iter().concat_map(|included| &included.written.arguments);
    let guarding = part.rows.iter().concat_map(|row| &row.guard).chain(arguments);
    let read_by_guards = guarding.concat_map(|code| &code.mentions).cloned().gather();
    let mut states = Set::new();
    each_state(part.top_level(), &mut |state| _ = states.insert(spelling::text(&state.name)));
    host.words.extend(states.iter().cloned());
    let included = Rc::new(Included {
        written,
        number,
        label,
        part: first_line,
        data,
        states,
        leaves,
        event_enums,
        repeated_events,
        read_by_guards,
    });
    mark_origin(&mut part, &included);

    let states = std::mem::take(&mut part.states).map(|list| list.items).unwrap_or_default();
    siblings(host, &included.written).extend(states);
    // A tag can include only the tags above it.
    let tags_of_parts = host.tags.iter().take_while(|tag| tag.attributes.is_from_part).count();
    host.tags.splice(tags_of_parts..tags_of_parts, part.tags);
    let position = included.written.position + host.rows.iter().filter(|row| !row.origin.is_own()).count();
    host.rows.splice(position..position, part.rows);
    host.rules.append(&mut part.rules);
    host.included.push(included);
    Ok(())
}

/// A part's `no_inspect` and `exhaustive` still hold where the host declares the same event, or converts the error.
fn take_over_marks(host: &mut Table, part: &Machine, repeated: &[Event]) {
    host.machine.withholds_errors |= part.withholds_errors;
    let by_name: Map<String, &Event> = repeated.iter().map(|event| (spelling::text(&event.name), event)).gather();
    for event in host.all_events_mut() {
        let Some(of_part) = by_name.get(&spelling::text(&event.name)) else { continue };
        event.attributes.is_withheld |= of_part.attributes.is_withheld;
        event.attributes.exhaustive = event.attributes.exhaustive.or(of_part.attributes.exhaustive);
        let Some((own, theirs)) = event.payload.as_mut().zip(of_part.payload.as_ref()) else { continue };
        for (index, field) in own.fields.iter_mut().enumerate() {
            let label = field.name.as_ref().map_or(Label::Index(index), |name| Label::Name(spelling::text(name)));
            field.attributes.is_withheld |= theirs.field(&label).is_some_and(|it| it.attributes.is_withheld);
        }
    }
}

fn event_enums(part: &Table, part_id: String) -> Vec<EventEnum> {
    let mut fields = part.all_events().concat_map(|event| &event.payload).concat_map(|payload| &payload.fields);
    let own = EventEnum {
        part_id,
        part_name: part.machine.type_name(""),
        visibility: part.machine.visibility.to_string(),
        number: EventEnum::FIRST,
        borrows: fields.any(|field| !field.ty.lifetimes.is_empty()),
        events: part.event_names().into_iter().gather(),
    };
    let within = foreign_types::event_enums_within(part).into_iter().map(|(_, events)| events.clone());
    let all = [own].into_iter().chain(within).enumerate();
    all.map(|(index, events)| EventEnum { number: EventEnum::FIRST + index, ..events }).gather()
}

/// The declared ones, and then those that only its rows name.
fn take_events(part: &mut Table, written: &PartUse) -> Vec<Event> {
    let mut events = part.events.take().map(|list| list.items).unwrap_or_default();
    events.append(&mut part.part_events);
    let mut seen: Set<String> = events.iter().map(|event| spelling::text(&event.name)).gather();
    let named = part.rows.iter().concat_map(|row| row.event_names()).filter(|name| seen.insert(spelling::text(name)));
    events.extend(named.map(|name| Event::plain(name.clone())));
    for event in &mut events {
        event.discriminant = None;
        keep_docs(&mut event.attributes, &[Lint::Unused, Lint::OneLifetime]);
        let fields = event.payload.iter_mut().concat_map(|payload| &mut payload.fields);
        fields.for_each(|field| keep_docs(&mut field.attributes, &[]));
        event.from_use = Some(written.text());
    }
    events
}

/// Other attributes may name what only the part can see, or derives that only its own enums have.
fn keep_docs(attributes: &mut Attributes, allowed: &[Lint]) {
    attributes.passed.clear();
    attributes.is_from_part = true;
    attributes.allowed.extend(allowed);
}

/// Gives the part's names their prefix. Returns its data's former names, and its leaves' new ones.
fn rename(part: &mut Table, written: &PartUse) -> (Set<String>, Vec<String>) {
    let with_text = |name: &mut Ident, text: String| {
        if text != spelling::text(name) {
            *name = Ident::new(&text, name.span());
        }
    };
    let mut prefix = |name: &mut Ident| with_text(name, written.state_name(&spelling::text(name)));
    let (mut data, mut leaves) = (Set::new(), Vec::new());
    let of_list = part.states.iter().concat_map(|list| &list.attributes.allowed);
    let allowed: Vec<Lint> =
        of_list.chain(&part.machine.attributes.allowed).chain(&written.attributes.allowed).copied().gather();
    each_state(part.top_level(), &mut |state| {
        prefix(&mut state.name);
        leaves.extend(state.children.is_empty().then(|| spelling::text(&state.name)));
        keep_docs(&mut state.attributes, &allowed);
        state.attributes.aliases.iter_mut().for_each(|(alias, _)| *alias = written.state_name(alias));
        for datum in &mut state.data {
            let name = spelling::text(&datum.name);
            with_text(&mut datum.name, written.datum_name(&name));
            keep_docs(&mut datum.attributes, &[]);
            data.insert(name);
        }
    });
    for tag in &mut part.tags {
        tag.members.iter_mut().chain([&mut tag.name]).for_each(&mut prefix);
        keep_docs(&mut tag.attributes, &[]);
    }
    for rule in &mut part.rules {
        rule.lists.iter_mut().for_each(|list| list.iter_mut().for_each(&mut prefix));
        keep_docs(&mut rule.attributes, &[]);
    }
    for row in &mut part.rows {
        rename_row(row, &mut prefix);
        let source = &mut row.written.named;
        if source.wildcard.is_some() && source.names.is_empty() {
            source.names.extend(written.parent().cloned());
        }
        // The part has had these findings, and what a host overrides is none.
        keep_docs(&mut row.attributes, &Lint::ALL);
    }
    (data, leaves)
}

fn mark_origin(part: &mut Table, included: &Rc<Included>) {
    let (hop, mut data) = (|index| Hop { included: included.clone(), index }, 0..);
    each_state(part.top_level(), &mut |state| {
        state.data.iter_mut().zip(&mut data).for_each(|(datum, index)| datum.origin.0.push(hop(index)))
    });
    part.rows.iter_mut().enumerate().for_each(|(index, row)| row.origin.0.push(hop(index)));
    part.rules.iter_mut().enumerate().for_each(|(index, rule)| rule.origin.0.push(hop(index)));
}

/// The list that the part's states join.
fn siblings<'a>(host: &'a mut Table, written: &PartUse) -> &'a mut Vec<State> {
    let path = written.parent().and_then(|parent| clashes::path_to(host.top_level(), parent)).unwrap_or_default();
    let new_list = || List { attributes: Attributes::default(), keyword: written.keyword, items: Vec::new() };
    path.into_iter().fold(&mut host.states.get_or_insert_with(new_list).items, |list, index| &mut list[index].children)
}
