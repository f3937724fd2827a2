//! The tables of a build. Each gets its answers when it is first asked for.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use anyhow::Result;
use fsm_compiler::tool::{Draft, Heading, Question};
use proc_macro2::TokenStream;

use super::crates::{self, Crate, CrateId};
use super::macros::{TEXT_MACROS, calls_within, names_of_the_macro, table_makers};
use super::names::{CallId, Globs, Item, Search, Site, Wanted};
use super::outline::{Binding, Call, Meaning, Path};
use super::table::{Entry, Table};
use crate::cargo::{Doubt, Platform, Workspace};
use crate::cli::Build;
use crate::shell::{Message, Shell};
use crate::source::Place;

pub struct Program<'s> {
    pub workspace: Workspace,
    /// Those of the selected targets.
    pub entries: Vec<Entry>,
    /// What may hide tables in those targets.
    pub unseen: Vec<Message>,
    /// Why some targets are not searched.
    pub unbuilt: Vec<String>,
    /// The tables that were asked for and cannot be shown, each with the reason.
    pub left_out: Vec<(Entry, Message)>,
    shell: &'s Shell,
    crates: Vec<Crate>,
    globs: Globs,
    all_entries: HashMap<CallId, Entry>,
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
        let crates::Crates { list: crates, unbuilt } = crates::load(&workspace, build, &platform, shell)?;
        let (globs, (entries, unseen, left_out, all_entries, tables)) = (Globs::of(&crates), Default::default());
        let mut program = Self {
            workspace,
            entries,
            unseen,
            unbuilt,
            left_out,
            shell,
            crates,
            globs,
            all_entries,
            has_blind_spots: false,
            tables,
        };
        let outlines = Vec::from_iter(program.crates.iter().map(|it| &it.outline));
        let names = names_of_the_macro(&outlines);
        let makers = table_makers(&outlines, &names);
        (0..program.crates.len()).for_each(|id| program.survey(CrateId(id), &names, &makers));
        Ok(program)
    }

    fn call(&self, CallId(id, index): CallId) -> &Call {
        &self.crates[id.0].outline.calls[index]
    }

    /// Tells the tables among a crate's calls from the rest. `names` are those that the macro may have.
    fn survey(&mut self, id: CrateId, names: &BTreeSet<String>, makers: &BTreeSet<String>) {
        let mut unseen = self.crates[id.0].outline.messages.clone();
        for index in 0..self.crates[id.0].outline.calls.len() {
            let (call, mut search) = (self.call(CallId(id, index)), Search::new(&self.crates, &self.globs));
            let (name, may_be_ours) = (call.path.last(), names.contains(call.path.last()) && !call.is_textual);
            let item = may_be_ours.then(|| search.path(Site(id, call.scope), &call.path, Wanted::Macro)).flatten();
            let mut hide = |place, text: String| unseen.push(Message::warning(place, text));
            if !TEXT_MACROS.contains(&name) {
                for span in calls_within(&call.tokens, &|inner| names.contains(inner) || makers.contains(inner)) {
                    let text = format!("this table is left out, since `{name}!` decides what becomes of it");
                    hide(call.place.file.place_of(span), text);
                }
            }
            if item == Some(Item::TheMacro) {
                self.enter(CallId(id, index));
            } else if makers.contains(name) && item != Some(Item::Unrelated) {
                let help = "only a build can expand a macro; to share states and rows, write a part";
                hide(call.place.head(), format!("the table that `{name}!` makes is left out\nhelp: {help}"));
            } else if may_be_ours && item.is_none() {
                let help = "import it with a plain `use`, or call it as `fsm_core::fsm!`";
                hide(
                    call.place.head(),
                    format!("this is left out, since no import says what `{name}!` is\nhelp: {help}"),
                );
            }
        }
        self.has_blind_spots |= !unseen.is_empty();
        if self.crates[id.0].is_selected {
            self.unseen.append(&mut unseen);
        }
    }

    fn enter(&mut self, call: CallId) {
        let Crate { name: crate_name, package, outline, is_selected, .. } = &mut self.crates[call.0.0];
        let Call { tokens, place, scope, owners, .. } = &outline.calls[call.1];
        let Heading { name, is_part, visibility } = Heading::of(tokens.clone());
        let path = [std::slice::from_ref(crate_name), owners, std::slice::from_ref(&name)].concat().join("::");
        if is_part {
            let within = outline.reach_of(&syn::parse2(visibility).unwrap_or(syn::Visibility::Inherited), *scope);
            let binding = Binding { name: Some(name.clone()), meaning: Meaning::Part(call.1), within, doubt: None };
            outline.scopes[scope.0].bindings.push(binding);
        }
        let entry = Entry { call, name, path, package: package.clone(), is_part, place: place.clone() };
        self.entries.extend(is_selected.then(|| entry.clone()));
        self.all_entries.insert(call, entry);
    }

    pub(super) fn report_unseen(&self) {
        self.unseen.iter().for_each(|message| self.shell.report(message));
    }

    /// Every table of the selected targets that can be shown, once. It reports all that cannot.
    pub fn tables(&mut self) -> Vec<Rc<Table>> {
        self.report_unseen();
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
            (Some(Item::Part(call)), None) => self.table(&self.all_entries[&call].clone()),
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
