//! Lists and tables in which each item can have a doc comment, and what is said of a state wherever it is described.

use super::links::{LISTED, Links, code};
use crate::analyse::ways::Ways;
use crate::escape::escaped;
use crate::lean::Lean;
use crate::model::{ROOT, StateId};

/// One line of a list or a table.
pub struct Item {
    pub cells: Vec<String>,
    /// As Markdown.
    pub comment: String,
}

pub fn list(items: impl Iterator<Item = Item>) -> String {
    let items = items.map(|Item { cells, comment }| {
        let comment = if comment.is_empty() { comment } else { format!("\n\n{comment}").replace('\n', "\n  ") + "\n" };
        format!("- {}{comment}\n", cells.join(" "))
    });
    items.gather()
}

/// In HTML, since a cell of Markdown's cannot hold a comment's lists and listings. Empty columns are left out.
pub fn table(heads: &[&str], items: &[Item]) -> String {
    let used: Vec<usize> = (0..heads.len()).filter(|&it| items.iter().any(|item| !item.cells[it].is_empty())).gather();
    let head: String = used.iter().map(|&column| format!("<th>{}</th>", heads[column])).gather();
    let body = items.iter().map(|Item { cells, comment }| {
        let cells: String = used.iter().map(|&column| format!("<td>{}</td>", cells[column])).gather();
        let comment = (!comment.is_empty()).then(|| {
            format!("<tr><td colspan=\"{}\" style=\"border-top:hidden\">\n\n{comment}\n\n</td></tr>", used.len())
        });
        format!("<tbody><tr>{cells}</tr>{}</tbody>\n", comment.unwrap_or_default())
    });
    format!("<div><table><thead><tr>{head}</tr></thead>\n{}</table></div>\n", body.gather::<String>())
}

/// A titled list, or nothing if there are no rows.
pub fn rows(links: Links, title: &str, rows: &mut dyn Iterator<Item = usize>) -> String {
    let listed = rows.take(LISTED).map(|row| &links.model.rows[row]);
    let mut items = list(listed.map(|row| Item { cells: vec![links.row(row)], comment: links.comment_of_row(row) }));
    if rows.next().is_some() {
        items += &format!("- and more, which the table of {} lists\n", links.machine());
    }
    if items.is_empty() { items } else { format!("\n\n**{title}**\n\n{items}") }
}

pub fn ways(links: Links, Ways { entering, leaving, staying, .. }: &Ways) -> String {
    let lists = [("Ways in", entering), ("Ways out", leaving), ("Rows that stay in it", staying)];
    lists.into_iter().map(|(title, set)| rows(links, title, &mut set.iter().copied())).gather()
}

/// Its place in the tree, and its data.
pub fn facts(links: Links, id: StateId) -> String {
    let (tree, state, parent) = (&links.model.tree, &links.model.tree[id], links.model.tree.parent(id));
    let mut facts = Vec::new();
    match (parent, tree.is_region(id), tree.is_initial(id)) {
        (ROOT, ..) => {}
        (_, true, _) => facts.push(format!("It is a region of {}.", links.state(parent))),
        (_, _, true) => facts.push(format!("It is the initial state of {}.", links.state(parent))),
        _ => facts.push(format!("It lies in {}.", links.state(parent))),
    }
    if tree.path(ROOT, id).into_iter().all(|state| tree.is_initial(state)) {
        facts.push(format!("The {} starts here.", if links.names.is_part { "part" } else { "machine" }));
    }
    if !state.is_leaf() {
        let kind = if state.is_parallel { "regions" } else { "children" };
        facts.push(format!("Its {kind} are {}.", links.states(&state.children)));
    }
    if state.is_final {
        let finishes = parent == ROOT && !links.names.is_part;
        facts.push(if finishes { "It finishes the machine." } else { "It is final." }.to_owned());
    }
    let part = links.model.use_that_brings(id).map(|included| code(&escaped(&included.written.text())));
    facts.extend(part.map(|part| format!("It comes from {part}.")));
    let data = tree.path(ROOT, id).into_iter().concat_map(|owner| &tree[owner].data);
    let data: Vec<String> = data.map(|datum| code(&escaped(&datum.text()))).gather();
    facts.extend((!data.is_empty()).then(|| format!("Data: {}.", data.join(", "))));
    format!("\n\n{}", facts.join(" "))
}
