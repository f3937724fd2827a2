//! A table that has been found, and one that has all its answers.

use std::rc::Rc;

use fsm_compiler::tool::{Analysed, Draft, Heading, Written};

use super::crates::Crate;
use super::names::CallId;
use super::outline::Call;
use crate::shell::counted;
use crate::source::Place;

/// A call of the macro.
#[derive(Clone)]
pub struct Entry {
    pub(super) call: CallId,
    pub name: String,
    /// Its crate, the modules and functions around it, and its name.
    pub path: String,
    pub package: String,
    pub is_part: bool,
    pub place: Place,
}

/// One without errors.
pub struct Table {
    pub entry: Entry,
    pub analysed: Analysed,
    /// Its `TABLE`, but for the places of its rows.
    pub reflected: &'static fsm_core::Table,
    /// The part of each `use`.
    pub parts: Vec<Rc<Table>>,
    pub rows: Vec<Origin>,
    pub rules: Vec<Origin>,
    pub(super) draft: Draft,
    /// What it was told about its conditions.
    conditions: Vec<bool>,
}

/// Where a row or a rule is written.
#[derive(Clone)]
pub struct Origin {
    pub place: Place,
    /// The `use` that has brought it, and the part that it is written in, which may lie deeper.
    pub part: Option<(usize, Entry)>,
}

impl Entry {
    pub(super) fn of(call: CallId, crates: &[Crate]) -> Self {
        let Crate { name: crate_name, package, outline, .. } = &crates[call.0.0];
        let Call { tokens, place, owners, .. } = &outline.calls[call.1];
        let Heading { name, is_part, .. } = Heading::of(tokens.clone());
        let path = [std::slice::from_ref(crate_name), owners, std::slice::from_ref(&name)].concat().join("::");
        Self { call, name, path, package: package.clone(), is_part, place: place.clone() }
    }

    pub fn kind(&self) -> &'static str {
        if self.is_part { "part" } else { "machine" }
    }
}

impl Table {
    pub(super) fn new(
        entry: Entry,
        draft: Draft,
        analysed: Analysed,
        conditions: Vec<bool>,
        parts: Vec<Rc<Table>>,
    ) -> Self {
        let origins = |written: Vec<Written>, of: fn(&Table) -> &[Origin]| {
            let origins = written.into_iter().map(|written| match written {
                Written::Here(span) => Origin { place: entry.place.of_finding(span.into()), part: None },
                Written::InPart { used, index } => {
                    let Origin { place, part } = of(&parts[used])[index].clone();
                    Origin { place, part: Some((used, part.map_or_else(|| parts[used].entry.clone(), |it| it.1))) }
                }
            });
            origins.collect()
        };
        let (rows, rules) = (origins(analysed.rows(), |it| &it.rows), origins(analysed.rules(), |it| &it.rules));
        // `fsm-core` reads only constants.
        let (text, words) = analysed.packed();
        let reflected = Box::leak(Box::new(fsm_core::__private::table(text.leak(), words.leak())));
        Self { entry, analysed, reflected, parts, rows, rules, draft, conditions }
    }

    /// Whether both are one text with the same answers, as in a file that several targets share.
    pub fn is_same(&self, other: &Self) -> bool {
        self.entry.place.is_same(&other.entry.place)
            && self.conditions == other.conditions
            && self.parts.iter().zip(&other.parts).all(|(a, b)| a.is_same(b))
    }

    pub fn size(&self) -> String {
        format!("{}, {}", counted(self.states().count(), "state"), counted(self.rows.len(), "row"))
    }

    /// A part without states has none, although `reflected` has a stand-in.
    pub fn states(&self) -> impl Iterator<Item = fsm_core::table::StateInfo> {
        self.reflected.states().filter(|_| self.analysed.has_states)
    }
}
