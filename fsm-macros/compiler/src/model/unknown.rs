//! Says what is wrong with a name that the table does not declare, and what was probably meant.

use proc_macro2::Ident;

use super::parts;
use super::table::{Model, Namespace};
use crate::findings::{Finding, Findings, listed};
use crate::lean::Lean;
use crate::ordered::Map;
use crate::spelling;
use crate::syntax::carry_as_payload;

/// Each search for a spelling reads every name, so only this many are made.
const SUGGESTIONS: usize = 40;

/// What a name was looked up as.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub is_event: bool,
    /// It names a state where an event belongs, or the reverse.
    pub is_other_kind: bool,
    pub is_in_rule: bool,
    /// The keywords that could stand in its place.
    pub keywords: &'a [&'a str],
}

/// What each use of an unknown name is told.
struct Unknown {
    kind: &'static str,
    help: String,
    /// The name that it is read as.
    meant: Option<String>,
}

#[derive(Default)]
pub struct UnknownNames {
    /// The unknown names so far, each with whether it stands for an event.
    reported: Map<(bool, String), Unknown>,
}

impl UnknownNames {
    /// Reports an unknown name, and returns the name that was probably meant.
    pub fn report(&mut self, ident: &Ident, sought: Sought, model: &Model, findings: &mut Findings) -> Option<String> {
        let word = spelling::text(ident);
        let key = (sought.is_event, word.clone());
        if self.reported.get(&key).is_none() {
            let unknown = self.explain(&word, sought, model);
            self.reported.insert(key.clone(), unknown);
        }
        let Unknown { kind, help, meant } = &self.reported[&key];
        findings.add(Finding::new(ident, format!("unknown {kind} `{word}`")).help(help));
        meant.clone()
    }

    fn explain(&self, word: &str, sought: Sought, model: &Model) -> Unknown {
        let Sought { is_event, is_other_kind, is_in_rule, keywords } = sought;
        let known: Vec<&str> = match (self.reported.len() < SUGGESTIONS, is_event) {
            (false, _) => Vec::new(),
            (true, true) => model.events.iter().map(|event| event.name.as_str()).gather(),
            (true, false) => model.tree.states[1..]
                .iter()
                .map(|state| state.name.as_str())
                .filter(|&name| name != parts::STAND_IN)
                .chain(model.tags.iter().map(|tag| tag.name.as_str()))
                .gather(),
        };
        let stem = word.trim_start_matches("on_").trim_start_matches("On");
        let stem = if stem.eq_ignore_ascii_case("entry") { "enter" } else { stem };
        let name = spelling::nearest(word, known.iter().copied());
        let keyword = spelling::nearest(stem, keywords.iter().copied()).filter(|_| name.is_none());
        let (kind, list) = if is_event { ("event", "events") } else { ("state", "states") };
        let (kind, help) = match (name, keyword) {
            _ if is_other_kind && is_event => {
                (kind, format!("`{word}` is a state; add it to `events` if it is an event too"))
            }
            _ if is_other_kind && is_in_rule => {
                (kind, format!("`{word}` is an event, and a rule is about states; name the one that it leads to"))
            }
            _ if is_other_kind => (kind, format!("`{word}` is an event; a row reads `State + Event => State`")),
            (Some(name), _) => (kind, format!("did you mean `{name}`?")),
            (_, Some(keyword)) => {
                (if spelling::is_reserved(word) { "keyword" } else { kind }, format!("did you mean `{keyword}`?"))
            }
            _ if spelling::is_reserved(word) && !keywords.is_empty() => (
                "keyword",
                format!("{list} start with a capital letter; the keywords here are {}", listed(keywords, "and")),
            ),
            // `events Input;` looks like an attempt to name an enum of the user's.
            _ if is_event && known.len() == 1 && !model.references.iter().any(|(it, _)| *it == Namespace::Event) => (
                kind,
                format!(
                    "add it to `events`, which lists the events themselves\nhelp: {}",
                    carry_as_payload(known[0], word)
                ),
            ),
            _ if model.machine.is_part && !is_event => {
                (kind, "a part names only its own states; add it to `states`, or tell the host with `raise`".to_owned())
            }
            _ if known.is_empty() => (kind, format!("add it to `{list}`")),
            _ => (kind, format!("add it to `{list}`, or use {}", listed(&known, "or"))),
        };
        Unknown { kind, help, meant: name.filter(|_| !is_other_kind).map(str::to_owned) }
    }
}
