//! The first page: each machine and part, and what could not be shown.

use maud::{Markup, html};

use super::layout::{Book, Page};
use super::markdown;
use crate::find::{Program, Table};

pub const FILE: &str = "index.html";

pub fn page(book: &Book, program: &Program) -> Markup {
    let reasons = program.left_out.iter().map(|(entry, reason)| (Some(entry), reason));
    let reasons = Vec::from_iter(reasons.chain(program.unseen.iter().map(|reason| (None, reason))));
    let body = html! {
        header { h1 { "State machines of " (book.title) } }
        main {
            search {
                input #search type="search" autofocus aria-label="Search" aria-keyshortcuts="/"
                    placeholder="Search for a machine, a state, an event or any word";
                p #found .faint role="status" {}
            }
            @for (heading, is_part) in [("Machines", false), ("Parts", true)] {
                @let pages = Vec::from_iter(book.pages.iter().filter(|page| page.table.entry.is_part == is_part));
                @if !pages.is_empty() {
                    section .listing { h2 { (heading) } ul .cards { @for page in pages { (card(page)) } } }
                }
            }
            @if book.pages.is_empty() { p { "There is no table to show." } }
            @if !reasons.is_empty() {
                section #left-out {
                    h2 { "Left out" }
                    ul {
                        @for (entry, reason) in reasons {
                            li {
                                @if let Some(entry) = entry { code { (entry.path) } ", " }
                                span .faint { (reason.place) } ": " (reason.text.lines().next().unwrap_or_default())
                            }
                        }
                    }
                }
            }
        }
    };
    book.frame(&format!("State machines of {}", book.title), Some("search.js"), body)
}

fn card(Page { file, table }: &Page) -> Markup {
    let Table { entry, reflected, .. } = &**table;
    let names = table.states().map(|it| it.name()).chain(reflected.events().map(|it| it.name()));
    let docs = table
        .states()
        .map(|it| it.doc())
        .chain(reflected.events().map(|it| it.doc()))
        .chain(reflected.rows().map(|it| it.doc()));
    let rows = reflected.rows().map(|row| row.to_string()).chain(reflected.rules().map(|rule| rule.to_string()));
    let words = [&*entry.path, reflected.doc()].into_iter().chain(docs).map(str::to_owned).chain(rows);
    let words = std::collections::BTreeSet::from_iter(
        words.flat_map(|text| Vec::from_iter(text.split_whitespace().map(str::to_lowercase))),
    );
    html! {
        li data-names=(Vec::from_iter(names).join(" ")) data-words=(Vec::from_iter(words).join(" ")) {
            a href=(file) { (entry.name) } " "
            span .faint { (entry.path) " · " (table.size()) }
            p { (markdown::summary(reflected.doc())) }
            p .hits {}
        }
    }
}
