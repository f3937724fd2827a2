//! The tables of a build. Each gets its answers when it is first asked for.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;
use fsm_compiler::tool::{Draft, Question};
use proc_macro2::TokenStream;

use super::crates::{self, Crate};
use super::names::{CallId, Globs, Item, Search, Site, Wanted};
use super::outline::{Call, Path};
use super::survey::survey;
use super::table::{Entry, Table};
use crate::cargo::{Doubt, Platform, Workspace};
use crate::cli::Build;
use crate::shell::{Message, Shell};
use crate::source::Place;

pub struct Program<'s> {
    pub workspace: Workspace,
    /// Those of the selected targets.
    pub entries: Vec<Entry>,
    /// Those of their dependencies.
    pub(super) other_entries: Vec<Entry>,
    /// What may hide tables in the selected targets.
    pub unseen: Vec<Message>,
    /// Why some targets are not searched.
    unbuilt: Vec<String>,
    /// The tables that were asked for and cannot be shown, each with the reason.
    pub left_out: Vec<(Entry, Message)>,
    shell: &'s Shell,
    crates: Vec<Crate>,
    globs: Globs,
    /// Whether anything in any crate may hide a part.
    has_blind_spots: bool,
    tables: HashMap<CallId, Result<Rc<Table>, Message>>,
}

fn unresolved(place: Place, Doubt(doubt): Doubt) -> Message {
    Message::warning(place, format!("this table is left out, since {doubt}"))
}

impl<'s> Program<'s> {
    pub fn load(build: &Build, shell: &'s Shell) -> Result<Self> {
        let platform = Platform::of(build)?;
        let workspace = Workspace::resolved(build, &platform.triple)?;
        let (cores, own) =
            (workspace.metadata.packages.iter().filter(|it| it.name == "fsm-core"), env!("CARGO_PKG_VERSION"));
        for version in cores.map(|core| core.version.to_string()).filter(|version| version != own) {
            shell.warn(&format!("the build has fsm-core {version} and this is cargo-fsm {own}, so they may differ"));
        }
        let crates::Crates { list: mut crates, unbuilt } = crates::load(&workspace, build, &platform, shell)?;
        let globs = Globs::of(&crates);
        let [selected, others] = survey(&mut crates, &globs);
        Ok(Self {
            has_blind_spots: !selected.unseen.is_empty() || !others.unseen.is_empty(),
            workspace,
            entries: selected.entries,
            other_entries: others.entries,
            unseen: selected.unseen,
            unbuilt,
            left_out: Vec::new(),
            shell,
            crates,
            globs,
            tables: HashMap::new(),
        })
    }

    fn call(&self, CallId(id, index): CallId) -> &Call {
        &self.crates[id.0].outline.calls[index]
    }

    /// For a user who misses a table.
    pub(super) fn advice(&self) -> String {
        let notes = self.unbuilt.iter().map(|target| format!("note: {target}\n"));
        let help = "help: `--all` adds other packages, and `--features` or `--cfg test` what `cfg` has switched off";
        notes.collect::<String>() + help
    }

    pub(super) fn report_unseen(&self) {
        self.unseen.iter().for_each(|message| self.shell.report(message));
    }

    /// Every table of the selected targets that can be shown, once. It reports all that cannot.
    pub fn tables(&mut self) -> Vec<Rc<Table>> {
        self.report_unseen();
        if self.entries.is_empty() && !self.other_entries.is_empty() {
            self.shell.status("Note", "the selected packages have no table, so these are their dependencies'");
            self.entries = self.other_entries.clone();
        }
        if self.entries.is_empty() {
            self.shell.warn(&format!("there is no table here\n{}", self.advice()));
        } else {
            self.unbuilt.iter().for_each(|target| self.shell.status("Note", target));
        }
        self.shell.begin_work("Checking", self.entries.len());
        let mut tables: Vec<Rc<Table>> = Vec::new();
        for entry in self.entries.clone() {
            self.shell.step(&entry.path);
            match self.table(&entry) {
                Ok(table) if tables.iter().any(|other| other.is_same(&table)) => {}
                Ok(table) => tables.push(table),
                Err(_) if self.left_out.iter().any(|(other, _)| other.place.is_same(&entry.place)) => {}
                Err(reason) => self.left_out.push((entry, reason)),
            }
        }
        self.shell.end_work();
        tables
    }

    /// It reports the table's findings, and the reason if it gives one.
    pub fn table(&mut self, entry: &Entry) -> Result<Rc<Table>, Message> {
        if !self.tables.contains_key(&entry.call) {
            let ring = Message::error(entry.place.head(), format!("`{}` uses itself, through other parts", entry.name));
            self.tables.insert(entry.call, Err(ring));
            let table = self.answer(entry).map(Rc::new).inspect_err(|reason| self.shell.report(reason));
            self.tables.insert(entry.call, table);
        }
        self.tables[&entry.call].clone()
    }

    fn answer(&mut self, entry: &Entry) -> Result<Table, Message> {
        let Call { tokens, doubt, .. } = self.call(entry.call);
        doubt.clone().map_or(Ok(()), |doubt| Err(unresolved(entry.place.head(), doubt)))?;
        let (mut draft, mut values, mut parts) = (Draft::new(tokens.clone()), Vec::new(), HashMap::new());
        if let Some(Question::Conditions(asked)) = draft.question() {
            let conditions = &self.crates[entry.call.0.0].conditions;
            let value = |it| conditions.holds(it).map_err(|doubt| unresolved(place_in(entry, it), doubt));
            values = asked.iter().map(value).collect::<Result<_, _>>()?;
            draft.answer_conditions(values.clone());
        }
        if let Some(Question::Parts(paths)) = draft.question() {
            for path in paths {
                let part = self.part(entry, &path)?;
                draft.answer_part(&part.draft);
                parts.insert(Path::parse(path).text(), part);
            }
        }
        let findings = draft.findings().into_iter().map(|finding| Message {
            is_error: finding.is_error(),
            place: entry.place.of_finding(finding.place),
            text: finding.message,
        });
        let findings = Vec::from_iter(findings.inspect(|message| self.shell.report(message)));
        findings.into_iter().find(|message| message.is_error).map_or(Ok(()), Err)?;
        let analysed =
            draft.analysed().ok_or_else(|| Message::error(entry.place.head(), "this table has no meaning"))?;
        let parts =
            analysed.uses().iter().map(|it| parts[&Path::parse(it.written.path.clone()).text()].clone()).collect();
        Ok(Table::new(entry.clone(), draft, analysed, values, parts))
    }

    fn part(&mut self, host: &Entry, written: &TokenStream) -> Result<Rc<Table>, Message> {
        let (path, place) = (Path::parse(written.clone()), place_in(host, written));
        let mut search = Search::new(&self.crates, &self.globs);
        match (search.path(Site(host.call.0, self.call(host.call).scope), &path, Wanted::Part), search.doubt) {
            (_, Some(doubt)) => Err(unresolved(place, doubt)),
            (Some(Item::Part(call)), None) => self.table(&Entry::of(call, &self.crates)),
            _ if self.has_blind_spots => {
                let doubt =
                    format!("the part `{}` is not imported, or is among what only a build can see", path.text());
                Err(unresolved(place, Doubt(doubt)))
            }
            _ => {
                let help = "import it, and see that `cfg` has not switched it off";
                Err(Message::error(
                    place,
                    format!("cannot find the part `{}` in this scope\nhelp: {help}", path.text()),
                ))
            }
        }
    }
}

fn place_in(entry: &Entry, tokens: &TokenStream) -> Place {
    let place = fsm_compiler::Place::of(&Vec::from_iter(tokens.clone()));
    place.map_or(entry.place.head(), |place| entry.place.of_finding(place))
}
