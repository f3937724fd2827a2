//! The page of a machine or a part. For an editor it has only lists; rustdoc gets the picture, tables and sections.

use super::links::{Links, Sections, code, link_if_documented};
use super::lists::{self, Item};
use crate::diagram::{self, Host, anchor};
use crate::emit::common::names::Names;
use crate::escape::escaped;
use crate::lean::Lean;
use crate::model::{Model, Row, StateId, Trigger};
use crate::spelling;
use crate::syntax::Wording;

/// A method of a typed wrapper.
pub struct Call {
    /// Without `self` and the machine's parameters.
    pub signature: String,
    /// Where it can lead. None for a method that sends no event.
    pub leaves: Vec<StateId>,
    pub may_reject: bool,
}

/// `details` gives the end of each state's section.
pub fn page(links: Links, details: &dyn Fn(StateId) -> String) -> String {
    let (is_timer, is_drawn) = (|row: &Row| matches!(row.trigger, Trigger::Timer(_)), links.sections == Sections::Here);
    let sections = [
        ("Diagram", if is_drawn { picture(links.model) } else { String::new() }),
        ("Parts", parts(links)),
        ("Rules", rules(links)),
        ("Transitions", rows(links, "Trigger", &|row| !row.is_hook() && !is_timer(row))),
        ("Hooks", rows(links, "Hook", &Row::is_hook)),
        ("Timers", rows(links, "Timer", &is_timer)),
        ("Tags", tags(links)),
        ("States", links.model.tree.ids().filter(|_| is_drawn).map(|it| state(links, it) + &details(it)).gather()),
    ];
    let error = links
        .model
        .machine
        .error
        .as_ref()
        .map(|ty| format!("\n\nIts code can fail with {}.", code(&escaped(&ty.text))));
    let sections = sections.into_iter().filter(|(_, text)| !text.is_empty());
    error.into_iter().chain(sections.map(|(title, text)| format!("\n\n# {title}\n\n{text}"))).gather()
}

/// `drawn` is the part without a stand-in for its host, if it has states and rustdoc is reading.
pub fn part_page(part: &Model, drawn: Option<&Model>, names: &Names) -> String {
    let parameters = part.machine.parameters.iter().map(|it| format!("{}: {}", it.name, it.ty.text));
    let usage = format!("use {}({});", names.machine, parameters.gather::<Vec<_>>().join(", "));
    let sections = if drawn.is_some() { Sections::Here } else { Sections::Missing };
    let page = page(Links { model: drawn.unwrap_or(part), names, prefix: "", sections }, &|_| String::new());
    format!("\n\nA table takes it in with {}{page}", code(&escaped(&usage)))
}

pub fn typed_methods(links: Links, leaf: StateId, calls: &[Call]) -> String {
    let path = format!("{}::{}", spelling::text(&links.names.module), links.model.tree[leaf].name);
    let (sending, others): (Vec<&Call>, Vec<&Call>) =
        calls.iter().partition(|it| !it.leaves.is_empty() || it.may_reject);
    let items = sending.iter().map(|Call { signature, leaves, may_reject }| {
        let outcome = match &leaves[..] {
            [] => "is rejected".to_owned(),
            [_, more @ ..] => {
                let (choice, risk) =
                    (if more.is_empty() { "" } else { "one of " }, if *may_reject { ", or is rejected" } else { "" });
                format!("leads to {choice}{}{risk}", links.states(leaves))
            }
        };
        format!("- {} {outcome}\n", code(&escaped(signature)))
    });
    let others: Vec<String> = others.iter().map(|call| code(&escaped(&call.signature))).gather();
    let items: String = items.chain((!others.is_empty()).then(|| format!("- {}\n", others.join(", ")))).gather();
    let wrapper = link_if_documented(&code(&escaped(&path)), &format!("struct@{path}"));
    if items.is_empty() {
        format!("\n\nIts wrapper {wrapper} takes no event.")
    } else {
        format!("\n\n**Typed methods** of {wrapper}\n\n{items}")
    }
}

fn state(links: Links, state: StateId) -> String {
    let name = &links.model.tree[state].name;
    let heading = format!(r#"## <span id="{}">{}</span>"#, anchor(name), escaped(name));
    format!("\n\n{heading}\n\n{}{}", links.comment_of_state(state), lists::facts(links, state))
}

fn parts(links: Links) -> String {
    lists::list(links.model.included.iter().map(|included| {
        let (written, name) = (&included.written, escaped(&spelling::text(&included.written.name)));
        let placement = written.text().splitn(3, ' ').nth(2).map(|rest| format!(" {rest}")).unwrap_or_default();
        let path = format!("type@{}", written.path_text().replace("$crate", "crate"));
        let name = if links.sections == Sections::Here { link_if_documented(&name, &path) } else { name };
        let text = code(&format!("use {name}{}", escaped(&(written.arguments_text() + &placement))));
        Item { cells: vec![text], comment: links.comment(&written.attributes, &links.names.machine) }
    }))
}

fn rules(links: Links) -> String {
    let model = links.model;
    let rules = model.rules.iter().map(|rule| Item {
        cells: vec![links.rule(&rule.written)],
        comment: links.comment(&rule.written.attributes, &links.names.machine),
    });
    let states: Vec<StateId> = model.tree.ids().filter(|&it| model.tree[it].attributes.exhaustive.is_some()).gather();
    let events = model.events.iter().filter(|event| event.declared.attributes.exhaustive.is_some());
    let events = events.map(|event| code(&escaped(&event.name))).gather::<Vec<_>>().join(", ");
    let exhaustive = [
        model.machine.attributes.exhaustive.map(|_| "Every event has a row in every state.".to_owned()),
        (!states.is_empty()).then(|| format!("Every event has a row in {}.", links.states(&states))),
        (!events.is_empty()).then(|| format!("Every state has a row that names {events}.")),
    ];
    let exhaustive = exhaustive.into_iter().flatten().map(|text| Item { cells: vec![text], comment: String::new() });
    let (list, lead) = (
        lists::list(rules.chain(exhaustive)),
        match links.names.is_part {
            true => "The compiler proves these in each host of the part, taking each guard to go either way.",
            false => "The compiler has proved these from the table, taking each guard to go either way.",
        },
    );
    if list.is_empty() { list } else { format!("{lead}\n\n{list}") }
}

fn picture(model: &Model) -> String {
    match diagram::draw(model, Host::Rustdoc) {
        Ok(svg) => format!(r#"<div style="overflow-x:auto">{svg}</div>"#),
        Err(reason) => escaped(&reason),
    }
}

fn rows(links: Links, trigger: &str, is_wanted: &dyn Fn(&Row) -> bool) -> String {
    let items = links.model.rows.iter().filter(|row| is_wanted(row)).map(|row| {
        let comment = links.comment_of_row(row);
        if links.sections != Sections::Here {
            return Item { cells: vec![links.row(row)], comment };
        }
        let [guard, attempt] =
            [&row.guard, &row.attempt].map(|code| code.as_ref().map(|it| escaped(&it.text)).unwrap_or_default());
        let cells =
            [links.source(row), links.trigger(row), guard, attempt, links.target_of(row), links.effect(&row.effect)];
        Item { cells: cells.iter().map(|cell| code(cell)).gather(), comment }
    });
    table_or_list(links, &["Source", trigger, "Guard", "Attempt", "Target", "Action"], items.gather())
}

fn tags(links: Links) -> String {
    let items = links.model.tags.iter().map(|tag| {
        let name = match links.sections {
            Sections::Here => format!(r#"<code id="{}">{}</code>"#, anchor(&tag.name), escaped(&tag.name)),
            _ => code(&escaped(&tag.name)) + ":",
        };
        Item {
            cells: vec![name, links.states(&tag.members)],
            comment: links.comment(&tag.attributes, &links.names.group),
        }
    });
    table_or_list(links, &["Tag", "Members"], items.gather())
}

fn table_or_list(links: Links, heads: &[&str], items: Vec<Item>) -> String {
    if links.sections == Sections::Here && !items.is_empty() {
        lists::table(heads, &items)
    } else {
        lists::list(items.into_iter())
    }
}
