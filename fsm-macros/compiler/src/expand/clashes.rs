//! What keeps a part from fitting into a table. Each is reported at the `use`.

use proc_macro2::{Ident, TokenTree};

use super::renaming::each_state;
use crate::findings::{Finding, Result, listed};
use crate::lean::Lean;
use crate::ordered::Map;
use crate::rust::Code;
use crate::rust::tokens::{self, is_char, is_word};
use crate::spelling;
use crate::syntax::{Event, Field, Machine, Parameter, PartUse, Placement, State, Table};

/// rustc would only say that it cannot find the part, which is not there until it has been expanded.
pub fn with_itself(table: &Table, written: &PartUse) -> Result<()> {
    let name = table.machine.type_name("");
    if table.machine.is_part && written.path_text().trim_start_matches("self::") == name {
        return Err(Finding::new(&written.name, format!("the part `{name}` uses itself, so it would never end"))
            .help("to repeat it, write a row that leads back to its first state"));
    }
    Ok(())
}

/// How messages name the table that has the `use`.
fn subject(host: &Table) -> String {
    host.machine.name.as_ref().map_or("this table".to_owned(), |name| format!("`{name}`"))
}

pub fn with_first_line(host: &mut Table, written: &PartUse, part: &Machine) -> Result<()> {
    let (name, subject) = (&written.name, subject(host));
    let clash = |message: String, help: String| Err(Finding::new(written.place, message).help(help));
    if part.is_async && !host.machine.is_async {
        let keyword = if host.machine.is_part { "part" } else { "machine" };
        let help = format!("write `async {keyword} {}`", host.machine.type_name(""));
        return clash(format!("the part `{name}` is `async`, and {subject} is not"), help);
    }
    if let Some(error) = part.error.as_ref().filter(|_| host.machine.error.is_none()) {
        let message = format!("the part `{name}` can fail with `{}`, and {subject} has no `error` line", error.text);
        return clash(message, format!("add `error {};`, or name a type that it converts into", error.text));
    }
    if part.parameters.len() != written.arguments.len() {
        let (wanted, given) = (part.parameters.len(), written.arguments.len());
        let message = format!(
            "the part `{name}` takes {wanted} argument{}, and {subject} gives it {given}",
            if wanted == 1 { "" } else { "s" }
        );
        let parameters: Vec<String> = part.parameters.iter().map(|it| format!("{}: {}", it.name, it.ty.text)).gather();
        return clash(message, format!("it is declared as `part {}({})`", part.type_name(""), parameters.join(", ")));
    }
    let exclusive = exclusive_variables(host, written)?;
    let mut pairs = part.parameters.iter().zip(&written.arguments);
    pairs.try_for_each(|(parameter, argument)| with_argument(host, written, parameter, argument, &exclusive))
}

/// The `&mut` parameters, and the data of the state that holds the part and of its ancestors.
fn exclusive_variables(host: &mut Table, written: &PartUse) -> Result<Vec<String>> {
    let parameters = host.machine.parameters.iter().filter(|it| it.ty.is_mutable_reference());
    let mut names: Vec<String> = parameters.map(|it| spelling::text(&it.name)).gather();
    let Some(parent) = written.parent() else { return Ok(names) };
    let mut list = &*host.top_level();
    let Some(path) = path_to(list, parent) else { return Err(unknown_parent(host, parent)) };
    for index in path {
        names.extend(list[index].data.iter().map(|datum| spelling::text(&datum.name)));
        if list[index].name == *parent && list[index].final_keyword.is_some() {
            return Err(Finding::new(parent, format!("`{parent}` is final, so it cannot hold a part"))
                .help(format!("remove `final` from it, and react with `{parent} + done => …`")));
        }
        list = &list[index].children;
    }
    if matches!(written.placement, Placement::As(_)) && !list.is_empty() {
        return Err(Finding::new(parent, format!("`as` takes a state without children, and `{parent}` has some"))
            .help(format!("write `in {parent}` to join them, or declare another state for `{}`", written.name)));
    }
    Ok(names)
}

fn unknown_parent(host: &mut Table, parent: &Ident) -> Finding {
    let mut known = Vec::new();
    each_state(host.top_level(), &mut |state| known.push(spelling::text(&state.name)));
    let help = match spelling::nearest(&spelling::text(parent), known.iter().map(String::as_str)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("add `{parent}` to `states`; the part's states become its children"),
    };
    Finding::new(parent, format!("unknown state `{parent}`")).help(help)
}

/// The index of the state called `name` and of each of its ancestors, outermost first.
pub fn path_to(states: &[State], name: &Ident) -> Option<Vec<usize>> {
    states.iter().enumerate().find_map(|(index, state)| {
        let rest = if state.name == *name { Vec::new() } else { path_to(&state.children, name)? };
        Some([vec![index], rest].concat())
    })
}

fn with_argument(host: &Table, written: &PartUse, wanted: &Parameter, argument: &Code, names: &[String]) -> Result<()> {
    if let Some(span) = argument.self_span.filter(|_| host.machine.is_part) {
        return Err(Finding::new(span, "within a part, an argument cannot use `self`")
            .help("give this part a parameter for the value, and let the machine's `use` work it out"));
    }
    let fits = match &tokens::unwrapped(argument.tokens.clone())[..] {
        [TokenTree::Ident(name)] => names.contains(&spelling::text(name)),
        tokens => is_char(tokens.first(), '&') && is_word(tokens.get(1), "mut"),
    };
    if fits || !wanted.ty.is_mutable_reference() {
        return Ok(());
    }
    let message = format!(
        "the part `{}` takes `{}: {}`, and `{}` is not something that it can change",
        written.name, wanted.name, wanted.ty.text, argument.text
    );
    let known = if names.is_empty() { String::new() } else { format!(": {}", listed(names, "or")) };
    let help =
        format!("write `&mut place`, or name a `&mut` parameter or a datum of the state that holds the part{known}");
    Err(Finding::new(argument.place, message).help(help))
}

/// `part` has been renamed, and `events` are its.
pub fn with_declarations(host: &mut Table, written: &PartUse, part: &mut Table, events: &[Event]) -> Result<()> {
    let (subject, taken) = (subject(host), names_by_snake_case(host));
    let is_taken = |(snake, name): (String, String)| Some((name, taken.get(&snake)?));
    if let Some((name, other)) = names_by_snake_case(part).into_iter().find_map(is_taken) {
        let earlier = host.included.iter().find(|it| it.states.contains(other));
        let owner = earlier.map_or(subject, |it| format!("`{}` above", it.written.text()));
        let message = format!("the part `{}` brings `{name}`, and {owner} has `{other}` already", written.name);
        let help = match (&written.placement, earlier) {
            (Placement::As(leaf), _) => format!("rename `{other}` or `{leaf}`"),
            (_, None) => format!("remove or rename `{other}` in this table, whose rows can name the part's states"),
            (_, Some(_)) => {
                "declare a state for this `use`, and write `as ThatState`, which prefixes its names".to_owned()
            }
        };
        return Err(Finding::new(written.place, message).help(help));
    }
    let known: Map<String, &Event> = host.all_events().map(|event| (spelling::text(&event.name), event)).gather();
    for event in events {
        if let Some(other) = known.get(&spelling::text(&event.name)).filter(|other| !may_be_same(event, other)) {
            let owner = other.from_use.as_ref().map_or(subject.clone(), |it| format!("`{it}` above"));
            let (own, theirs) = (event.text(), other.text());
            let message = format!("the part `{}` has the event `{own}`, and {owner} has `{theirs}`", written.name);
            let help = match other.from_use {
                None => format!("write `{own}` in `events`, or leave it out there; or rename one, if they differ"),
                Some(_) => "events join by name, so give both the same payload, or rename one".to_owned(),
            };
            return Err(Finding::new(written.place, message).help(help));
        }
    }
    Ok(())
}

/// States and tags. Two that are the same in snake case clash too.
fn names_by_snake_case(table: &mut Table) -> Map<String, String> {
    let mut names: Vec<String> = table.tags.iter().map(|tag| spelling::text(&tag.name)).gather();
    each_state(table.top_level(), &mut |state| names.push(spelling::text(&state.name)));
    names.into_iter().map(|name| (spelling::snake_case(&name), name)).gather()
}

/// Only rustc can compare types that have names.
fn may_be_same(a: &Event, b: &Event) -> bool {
    let Some((a, b)) = a.payload.as_ref().zip(b.payload.as_ref()) else {
        return a.payload.is_none() && b.payload.is_none();
    };
    let is_there = |(index, field): (usize, &Field)| {
        let other = if a.is_named { b.fields.iter().find(|it| it.name == field.name) } else { b.fields.get(index) };
        other.is_some_and(|other| {
            let are_plain = field.ty.named_rest().is_none() && other.ty.named_rest().is_none();
            !are_plain || field.ty.plain_text() == other.ty.plain_text()
        })
    };
    a.is_named == b.is_named && a.fields.len() == b.fields.len() && a.fields.iter().enumerate().all(is_there)
}
