//! `TABLE`, in the packed form that `fsm-core/src/table/record.rs` describes.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::Emitter;
use crate::model::{Jump, ROOT, Raise, Row, StateId, Target, Trigger};
use crate::ordered::{Map, Set};
use crate::spelling;
use crate::syntax::Code;

/// Each method writes something and returns its place. Equal things are written once.
#[derive(Default)]
struct Packer {
    text: String,
    words: Vec<usize>,
    texts: Map<String, usize>,
    runs: Map<Vec<usize>, usize>,
}

impl Packer {
    fn record(&mut self, fields: Vec<usize>) -> usize {
        *self.runs.get_or_insert_with(fields.clone(), || {
            self.words.extend(&fields);
            self.words.len() - fields.len()
        })
    }

    fn list(&mut self, items: impl IntoIterator<Item = usize>) -> usize {
        let mut words: Vec<usize> = [0].into_iter().chain(items).collect();
        words[0] = words.len() - 1;
        self.record(words)
    }

    fn text(&mut self, text: &str) -> usize {
        let start = *self.texts.get_or_insert_with(text.to_owned(), || {
            self.text += text;
            self.text.len() - text.len()
        });
        self.list([start, start + text.len()])
    }

    fn texts(&mut self, texts: impl Iterator<Item = String>) -> usize {
        let places: Vec<usize> = texts.map(|text| self.text(&text)).collect();
        self.list(places)
    }

    fn code(&mut self, code: Option<&Code>) -> usize {
        self.text(&code.map(Code::text).unwrap_or_default())
    }

    /// One record for each place that a row can lead to: its arm's text, its kind, and its state.
    fn branches(&mut self, row: &Row) -> Vec<usize> {
        let mut branches = Vec::new();
        for (index, jump) in row.target.jumps().into_iter().enumerate() {
            let arm = row.target.arms().get(index).map(|arm| match &arm.guard {
                Some(guard) => format!("{} if {}", arm.pattern.text(), guard.text()),
                None => arm.pattern.text(),
            });
            let arm = self.text(&arm.unwrap_or_default());
            let named = jump.destinations().into_iter().filter(|named| named.inner.is_empty());
            let ends: Vec<_> = named
                .map(|named| (named.recall.map_or(0, |recall| recall as usize + 1), Some(named.state.id)))
                .collect();
            let kind = match jump {
                Jump::Stay => 0,
                Jump::Pop => 1,
                Jump::Go(_) => 2,
                Jump::Push(_) => 3,
            };
            for (recall, state) in if ends.is_empty() { vec![(0, None)] } else { ends } {
                let fields = vec![arm, kind, recall, self.states(state)];
                branches.push(self.record(fields));
            }
        }
        branches
    }

    /// The table does not list the root.
    fn states(&mut self, states: impl IntoIterator<Item = StateId>) -> usize {
        self.list(states.into_iter().filter(|&state| state != ROOT).map(|state| state.0 - 1))
    }
}

impl Emitter<'_> {
    /// The constant that holds it.
    pub(super) fn table(&self) -> Ident {
        let core = &self.names.core;
        self.constant("TABLE", || (quote!(&#core::Table), self.packed_table()))
    }

    fn packed_table(&self) -> TokenStream {
        let (model, private) = (self.model, &self.private);
        let pack = &mut Packer { words: vec![0], ..Packer::default() };
        let mut rows_of_event = vec![Vec::new(); model.events.len()];
        let mut offers = vec![Set::new(); self.tree.states.len()];
        for (index, row) in model.rows.iter().enumerate() {
            for event in row.events() {
                rows_of_event[event.0].push(index);
                row.sources.iter().for_each(|source| offers[source.state.0].extend([event.0 << 16 | index]));
            }
        }
        let offers: Vec<usize> = offers.into_iter().map(|offers| pack.list(offers)).collect();
        let states: Vec<usize> = self.tree.ids().map(|state| self.pack_state(pack, state, offers[state.0])).collect();
        let events = model.events.iter().zip(rows_of_event).map(|(event, rows)| {
            let fields = vec![pack.text(&event.name), pack.text(&event.declared.attributes.doc), pack.list(rows)];
            pack.record(fields)
        });
        let events: Vec<usize> = events.collect();
        let sources = model.rows.iter().filter(|row| !row.is_hook()).flat_map(|row| &row.sources);
        let drawn_tags: Set<usize> = sources.filter_map(|source| source.tag).collect();
        let tags = model.tags.iter().enumerate().map(|(index, tag)| {
            let fields = vec![
                pack.text(&tag.name),
                pack.text(&tag.attributes.doc),
                pack.states(tag.members.iter().copied()),
                usize::from(drawn_tags.contains(&index)),
            ];
            pack.record(fields)
        });
        let tags: Vec<usize> = tags.collect();
        let rows: Vec<usize> = model.rows.iter().map(|row| self.pack_row(pack, row)).collect();
        let name = spelling::text(&self.names.machine);
        let fields = vec![
            pack.text(&name),
            pack.text(&model.machine.attributes.doc),
            pack.list(states),
            pack.list(events),
            pack.list(tags),
            pack.list(rows),
            offers[ROOT.0],
            pack.states(self.tree.leaves.iter().copied()),
        ];
        pack.words[0] = pack.record(fields);

        let bytes: Vec<u8> = pack.words.iter().flat_map(|&word| (word as u32).to_le_bytes()).collect();
        let (text, words) = (&pack.text, Literal::byte_string(&bytes));
        quote!(&#private::table(#text, #words))
    }

    fn pack_state(&self, pack: &mut Packer, id: StateId, offers: usize) -> usize {
        let state = &self.tree[id];
        let fields = vec![
            pack.text(&state.name),
            pack.text(&state.attributes.doc),
            pack.states(state.parent),
            pack.states(state.children.iter().copied()),
            pack.texts(state.data.iter().map(|datum| spelling::text(&datum.name))),
            usize::from(self.tree.is_initial(id))
                | usize::from(state.is_final) << 1
                | usize::from(state.is_parallel) << 2,
            state.leaves.start,
            state.leaves.end,
            id.0 - 1,
            offers,
        ];
        pack.record(fields)
    }

    fn pack_row(&self, pack: &mut Packer, row: &Row) -> usize {
        let kind = match row.trigger {
            Trigger::Events(_) => 0,
            Trigger::Timer(_) => 1,
            Trigger::Tick => 2,
            Trigger::Done => 3,
            Trigger::Hooks(_) | Trigger::Update(_) => 4,
        };
        let raises = row.effect.raises.iter().map(Raise::text);
        let sources = if row.is_wildcard {
            self.tree[ROOT].children.clone()
        } else {
            row.sources.iter().map(|source| source.state).collect()
        };
        let targets =
            row.target.jumps().into_iter().flat_map(|jump| jump.destinations()).filter(|named| named.inner.is_empty());
        let scrutinee = if let Target::Match { scrutinee, .. } = &row.target { Some(scrutinee) } else { None };
        let branches = pack.branches(row);
        let fields = vec![
            pack.text(&row.written.source),
            pack.text(&row.written.trigger),
            pack.code(row.guard.as_ref()),
            pack.text(&row.written.target),
            pack.code(row.effect.action.as_ref()),
            pack.texts(raises),
            pack.text(&row.attributes.doc),
            kind,
            pack.states(sources),
            pack.states(row.except.iter().copied()),
            pack.list(row.events().into_iter().map(|event| event.0)),
            pack.states(targets.map(|named| named.state.id)),
            usize::from(row.is_wildcard),
            pack.states(
                row.sources.iter().filter(|source| !row.is_wildcard && source.tag.is_none()).map(|source| source.state),
            ),
            pack.list(row.sources.iter().filter_map(|source| source.tag).collect::<Set<_>>()),
            pack.code(scrutinee),
            pack.list(branches),
        ];
        pack.record(fields)
    }
}
