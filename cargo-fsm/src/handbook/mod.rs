//! `cargo fsm doc`. `page` has the scripts and the style, and `playing` what they are given of a machine.

mod folder;
mod index;
mod layout;
mod markdown;
mod playing;
mod table_page;

use std::rc::Rc;

use anyhow::{Context, Result};

use self::folder::Folder;
use self::layout::Book;
use crate::cli::{Build, Doc};
use crate::find::{Program, Table};
use crate::shell::{Shell, counted};

const ASSETS: [(&str, &str); 3] = [
    ("handbook.css", include_str!("page/handbook.css")),
    ("search.js", include_str!("page/search.js")),
    ("player.js", concat!(include_str!("page/walk.js"), include_str!("page/player.js"))),
];

pub fn run(options: &Doc, build: &Build, shell: &Shell) -> Result<()> {
    let mut program = Program::load(build, shell)?;
    let (tables, workspace) = (with_their_parts(program.tables()), &program.workspace);
    let title = match &workspace.selected[..] {
        [only] => only.name.to_string(),
        _ => workspace.root().file_name().unwrap_or_default().to_string_lossy().into_owned(),
    };
    let book = Book::new(title, tables);
    let path = options.out.clone().unwrap_or_else(|| workspace.metadata.target_directory.join("fsm-doc").into());
    let names = book.pages.iter().map(|page| page.file.as_str()).chain(ASSETS.map(|(name, _)| name));
    let folder = Folder::claim(&path, names.chain([index::FILE]))?;

    shell.begin_work("Documenting", book.pages.len());
    for page in &book.pages {
        shell.step(&page.table.entry.path);
        folder.write(&page.file, &table_page::page(&book, &page.table).into_string())?;
    }
    shell.end_work();
    ASSETS.iter().try_for_each(|(name, text)| folder.write(name, text))?;
    folder.write(index::FILE, &index::page(&book, &program).into_string())?;
    folder.remove_stale()?;

    let (index, parts) = (path.join(index::FILE), book.pages.iter().filter(|page| page.table.entry.is_part).count());
    let contents = format!("{} and {}", counted(book.pages.len() - parts, "machine"), counted(parts, "part"));
    shell.status("Generated", &format!("{}, with {contents}", index.display()));
    if options.open {
        opener::open_browser(std::path::absolute(&index)?).context("cannot open a browser")?;
    }
    Ok(())
}

/// A part of another package gets a page too, since its rows are in a machine here.
fn with_their_parts(mut tables: Vec<Rc<Table>>) -> Vec<Rc<Table>> {
    let mut next = 0;
    while let Some(table) = tables.get(next).cloned() {
        for part in &table.parts {
            if !tables.iter().any(|other| other.is_same(part)) {
                tables.push(part.clone());
            }
        }
        next += 1;
    }
    tables
}
