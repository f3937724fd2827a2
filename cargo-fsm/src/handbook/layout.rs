//! What all pages share.

use std::collections::HashSet;
use std::rc::Rc;

use maud::{DOCTYPE, Markup, html};

use crate::find::{Entry, Table};

/// Characters in the name of a page. File systems take 255 bytes.
const LONGEST_NAME: usize = 56;

pub struct Book {
    pub title: String,
    pub pages: Vec<Page>,
}

pub struct Page {
    pub file: String,
    pub table: Rc<Table>,
}

impl Book {
    pub fn new(title: String, tables: Vec<Rc<Table>>) -> Self {
        let mut taken = HashSet::new();
        let pages = tables.into_iter().map(|table| {
            let whole = Vec::from_iter(table.entry.path.replace("::", ".").chars());
            let stem = String::from_iter(&whole[whole.len().saturating_sub(LONGEST_NAME)..]);
            let suffixes = (1..).map(|number| if number == 1 { String::new() } else { format!("-{number}") });
            let mut names = suffixes.map(|suffix| format!("{}{suffix}.html", stem.trim_start_matches('.')));
            // Some file systems ignore letter case.
            Page { file: names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default(), table }
        });
        Self { title, pages: pages.collect() }
    }

    pub fn link(&self, entry: &Entry) -> Markup {
        let pages = || self.pages.iter().filter(|page| page.table.entry.place.is_same(&entry.place));
        let page = pages().find(|page| page.table.entry.path == entry.path).or(pages().next());
        html! { a href=[page.map(|page| &page.file)] { (entry.name) } }
    }

    pub fn frame(&self, title: &str, script: Option<&str>, body: Markup) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) }
                    link rel="icon" href="data:,";
                    link rel="stylesheet" href="handbook.css";
                    @if let Some(script) = script { script src=(script) defer {} }
                }
                body { (body) }
            }
        }
    }
}
