//! From what a user calls a table to that table.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, anyhow, bail};
use similar::get_close_matches;

use super::program::Program;
use super::table::{Entry, Table};
use crate::shell::aligned;

/// A longer list of candidates is cut short.
const SHOWN: usize = 30;

impl Entry {
    /// `name` is the end of its path, or its file, with or without a line of the table.
    fn answers_to(&self, name: &str) -> bool {
        let lines = self.place.line()..=self.place.file.line_at(self.place.range.end);
        let (file, is_on_line) = match name.rsplit_once(':').map(|(file, line)| (file, line.parse())) {
            Some((file, Ok(line))) => (Path::new(file), lines.contains(&line)),
            _ => (Path::new(name), true),
        };
        let is_in_file = || {
            let own = &self.place.file;
            Path::new(&own.name).ends_with(file) || file.canonicalize().is_ok_and(|path| path == own.path)
        };
        format!("::{}", self.path).ends_with(&format!("::{}", name.trim_start_matches("crate::").replace('-', "_")))
            || file.extension().is_some() && is_on_line && is_in_file()
    }
}

fn listed(entries: &[&Entry]) -> String {
    let rows = Vec::from_iter(entries.iter().take(SHOWN).map(|entry| [entry.path.clone(), entry.place.to_string()]));
    let lines = aligned(&rows).map(|line| format!("\n  {line}"));
    let more =
        entries.len().checked_sub(SHOWN + 1).map(|more| format!("\n  and {} more; see `cargo fsm list`", more + 1));
    lines.chain(more).collect()
}

impl Program<'_> {
    pub fn table_called(&mut self, name: &str) -> Result<Rc<Table>> {
        let among = |entries: &[Entry]| Vec::from_iter(entries.iter().filter(|entry| entry.answers_to(name)).cloned());
        let mut fitting =
            Some(among(&self.entries)).filter(|own| !own.is_empty()).unwrap_or_else(|| among(&self.other_entries));
        if fitting.iter().any(|entry| entry.path == name) {
            fitting.retain(|entry| entry.path == name);
        }
        let Some(first) = fitting.first() else { return Err(self.unknown(name)) };
        let ambiguous = || {
            let candidates = listed(&Vec::from_iter(&fitting));
            anyhow!("`{name}` is ambiguous; give more of the path, or FILE:LINE, of one of these:{candidates}")
        };
        if !fitting.iter().all(|other| other.place.is_same(&first.place)) {
            return Err(ambiguous());
        }
        let Ok(tables) = fitting.iter().map(|entry| self.table(entry)).collect::<Result<Vec<_>, _>>() else {
            bail!("`{}` cannot be shown, for the reason above", first.path);
        };
        if tables.iter().all(|other| other.is_same(&tables[0])) { Ok(tables[0].clone()) } else { Err(ambiguous()) }
    }

    fn unknown(&self, name: &str) -> anyhow::Error {
        self.report_unseen();
        let wanted = name.rsplit("::").next().unwrap_or(name).to_lowercase();
        let entries = if self.entries.is_empty() { &self.other_entries } else { &self.entries };
        let names = Vec::from_iter(entries.iter().map(|entry| entry.name.to_lowercase()));
        let near = get_close_matches(wanted.as_str(), &Vec::from_iter(names.iter().map(String::as_str)), SHOWN, 0.6);
        let mut candidates = Vec::from_iter(entries);
        candidates.sort_by_key(|entry| near.iter().position(|it| *it == entry.name.to_lowercase()).unwrap_or(SHOWN));
        let choice = if candidates.is_empty() { String::new() } else { format!("; there are:{}", listed(&candidates)) };
        anyhow!("no machine or part is called `{name}`{choice}\n{}", self.advice())
    }
}
