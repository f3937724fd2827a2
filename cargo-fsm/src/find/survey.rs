//! Tells the tables among all macro calls from the rest, and notes what may hide one.

use std::collections::BTreeSet;

use fsm_compiler::tool::Heading;

use super::crates::{Crate, CrateId};
use super::macros::{TEXT_MACROS, calls_within, files_within, macros_where, mentions_within, names_of_the_macro};
use super::names::{CallId, Globs, Item, Search, Site, Wanted};
use super::outline::{Binding, Call, Meaning, Outline};
use super::table::Entry;
use crate::shell::Message;

#[derive(Default)]
pub struct Survey {
    pub entries: Vec<Entry>,
    pub unseen: Vec<Message>,
}

/// The names of macros that bear on tables.
struct Macros {
    ours: BTreeSet<String>,
    table_makers: BTreeSet<String>,
    file_readers: BTreeSet<String>,
}

/// That of the selected crates, and that of the others. It also gives each part its name in its module.
pub fn survey(crates: &mut [Crate], globs: &Globs) -> [Survey; 2] {
    let outlines = Vec::from_iter(crates.iter().map(|it| &it.outline));
    let ours = names_of_the_macro(&outlines);
    let macros = Macros {
        table_makers: macros_where(&outlines, &|tokens| !calls_within(tokens, &|name| ours.contains(name)).is_empty()),
        file_readers: macros_where(&outlines, &|tokens| !files_within(tokens).is_empty()),
        ours,
    };
    let mut surveys = <[Survey; 2]>::default();
    for id in (0..crates.len()).map(CrateId) {
        let survey = &mut surveys[usize::from(!crates[id.0].is_selected)];
        survey.unseen.extend_from_slice(&crates[id.0].outline.messages);
        for index in 0..crates[id.0].outline.calls.len() {
            let call = &crates[id.0].outline.calls[index];
            let item = match macros.ours.contains(call.path.last()) {
                true if !call.is_textual => {
                    Search::new(crates, globs).path(Site(id, call.scope), &call.path, Wanted::Macro)
                }
                _ => Some(Item::OtherMacro),
            };
            survey.unseen.append(&mut macros.hidden_by(call, item));
            if item == Some(Item::TheMacro) {
                survey.entries.push(Entry::of(CallId(id, index), crates));
                bind_if_part(&mut crates[id.0].outline, index);
            }
        }
    }
    surveys
}

fn bind_if_part(outline: &mut Outline, call: usize) {
    let Call { tokens, scope, .. } = &outline.calls[call];
    let Heading { name, is_part: true, visibility } = Heading::of(tokens.clone()) else { return };
    let within = outline.reach_of(&syn::parse2(visibility).unwrap_or(syn::Visibility::Inherited), *scope);
    outline.scopes[scope.0].bindings.push(Binding {
        name: Some(name),
        meaning: Meaning::Part(call),
        within,
        doubt: None,
    });
}

impl Macros {
    /// `item` is what the macro of `call` is.
    fn hidden_by(&self, Call { path, tokens, place, .. }: &Call, item: Option<Item>) -> Vec<Message> {
        let name = path.last();
        let whole = match item {
            Some(Item::TheMacro | Item::Unrelated) => None,
            _ if self.table_makers.contains(name) => Some(format!(
                "the table that `{name}!` makes is left out\n\
                 help: only a build can expand a macro; to share states and rows, write a part"
            )),
            None => Some(format!(
                "this is left out, since no import says what `{name}!` is\n\
                 help: import it with a plain `use`, or call it as `fsm_core::fsm!`"
            )),
            _ => self
                .file_readers
                .contains(name)
                .then(|| format!("any tables in the files that `{name}!` adds are left out")),
        };
        let mut messages = Vec::from_iter(whole.map(|text| Message::warning(place.head(), text)));
        if TEXT_MACROS.contains(&name) {
            return messages;
        }
        let makes_table = |inner: &str| self.ours.contains(inner) || self.table_makers.contains(inner);
        for (spans, text) in [
            (
                calls_within(tokens, &makes_table),
                format!("this table is left out, since `{name}!` decides what becomes of it"),
            ),
            (mentions_within(tokens), format!("any tables that `{name}!` makes with this are left out")),
            (files_within(tokens), format!("`{name}!` decides what this file is, so any tables in it are left out")),
        ] {
            messages.extend(spans.into_iter().map(|span| Message::warning(place.file.place_of(span), &text)));
        }
        messages
    }
}
