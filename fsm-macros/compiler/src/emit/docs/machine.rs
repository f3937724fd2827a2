//! The machine's own page.

use super::rows::{Links, code};
use crate::diagram::{self, Host};
use crate::emit::common::names::Names;
use crate::escape::escaped;
use crate::lean::Lean;
use crate::model::{Model, Row, Trigger};
use crate::spelling;
use crate::syntax::Wording;

pub fn page(links: Links, has_diagram: bool) -> String {
    let is_timer = |row: &Row| matches!(row.trigger, Trigger::Timer(_));
    [
        error(links),
        parts(links),
        if has_diagram { picture(links) } else { String::new() },
        rows(links, "Transitions", "Trigger", &|row| !row.is_hook() && !is_timer(row)),
        rows(links, "Hooks", "Hook", &Row::is_hook),
        rows(links, "Timers", "Timer", &is_timer),
        tags(links),
    ]
    .concat()
}

/// `drawn` is the part without a stand-in for its host, if it has states and rustdoc is reading.
pub fn part_page(part: &Model, drawn: Option<&Model>, names: &Names) -> String {
    let parameters = part.machine.parameters.iter().map(|it| format!("{}: {}", it.name, it.ty.text));
    let usage = format!("use {}({});", names.machine, parameters.gather::<Vec<_>>().join(", "));
    let page = page(Links { model: drawn.unwrap_or(part), names, prefix: "" }, drawn.is_some());
    format!("\n\nA table takes it in with {}{page}", code(&escaped(&usage)))
}

fn parts(links: Links) -> String {
    let items = links.model.included.iter().map(|included| {
        let written = &included.written;
        let arguments: Vec<String> = written.arguments.iter().map(|argument| argument.text.clone()).gather();
        let placement = written.text().splitn(3, ' ').nth(2).map(|rest| format!(" {rest}")).unwrap_or_default();
        let path = written.path_text().replace("$crate", "crate");
        let tail = escaped(&format!("({}){placement}", arguments.join(", ")));
        let note = cell(&written.attributes.doc);
        format!("- {} {note}\n", code(&format!("use [{}](type@{path}){tail}", escaped(&spelling::text(&written.name)))))
    });
    let items: String = items.gather();
    if items.is_empty() { items } else { format!("\n\n# Parts\n\n{items}") }
}

fn error(links: Links) -> String {
    let ty = links.model.machine.error.as_ref().map(|ty| code(&escaped(&ty.text)));
    ty.map(|ty| format!("\n\nIts code can fail with {ty}.")).unwrap_or_default()
}

fn picture(links: Links) -> String {
    let picture = diagram::draw(links.model, Host::Rustdoc(&|state| links.state_path(state)));
    format!("\n\n{}", picture.unwrap_or_else(|reason| escaped(&reason)))
}

fn rows(links: Links, title: &str, trigger: &str, is_wanted: &dyn Fn(&Row) -> bool) -> String {
    let rows = links.model.rows.iter().filter(|row| is_wanted(row)).map(|row| {
        let [guard, attempt] =
            [&row.guard, &row.attempt].map(|code| code.as_ref().map(|it| escaped(&it.text)).unwrap_or_default());
        let parts =
            [links.source(row), links.trigger(row), guard, attempt, links.target_of(row), links.effect(&row.effect)];
        parts.iter().map(|part| code(part)).chain([cell(&row.attributes.doc)]).gather()
    });
    table(title, &["Source", trigger, "Guard", "Attempt", "Target", "Action", "Note"], &rows.gather::<Vec<_>>())
}

fn tags(links: Links) -> String {
    let tags = links.model.tags.iter().map(|tag| vec![links.tag(&tag.name), links.states(&tag.members)]);
    table("Tags", &["Tag", "Members"], &tags.gather::<Vec<_>>())
}

/// A doc comment as the Markdown of one cell, which has no line breaks and no bare `|`.
fn cell(doc: &str) -> String {
    let paragraphs: Vec<String> = doc.trim().split("\n\n").map(|text| text.replace(['\n', '\r'], " ")).gather();
    paragraphs.join("<br>").replace('|', "\\|")
}

/// Leaves out the columns that are empty, and all of it if there are no rows.
fn table(title: &str, heads: &[&str], rows: &[Vec<String>]) -> String {
    let used: Vec<usize> = (0..heads.len()).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).gather();
    let line = |cell: &dyn Fn(usize) -> String| {
        used.iter().map(|&column| format!("| {} ", cell(column))).gather::<String>() + "|\n"
    };
    let body: String = rows.iter().map(|row| line(&|column| row[column].clone())).gather();
    let (head, rule) = (line(&|column| heads[column].to_owned()), line(&|_| "---".to_owned()));
    if rows.is_empty() { body } else { format!("\n\n# {title}\n\n{head}{rule}{body}") }
}
