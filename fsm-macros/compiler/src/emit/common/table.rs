//! `TABLE`, in the packed form that `fsm-core/src/table/record.rs` describes.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, quote_spanned};

use super::context::Context;
use super::pieces::number;
use super::routines::Routines;
use crate::diagram::{Caption, Chart, Kind};
use crate::lean::Lean;
use crate::lower::{Response, response};
use crate::model::{Model, PLAIN, ROOT, Row, StateId, Tree, Trigger};
use crate::ordered::{Map, Set};
use crate::rust::Code;
use crate::spelling;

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
        let mut words: Vec<usize> = [0].into_iter().chain(items).gather();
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
        let places: Vec<usize> = texts.map(|text| self.text(&text)).gather();
        self.list(places)
    }

    fn code(&mut self, code: Option<&Code>) -> usize {
        self.text(code.map_or("", |code| &code.text))
    }

    /// Each is a list of texts: a keyword and what follows it, for each clause.
    fn captions(&mut self, captions: &[Caption]) -> usize {
        let captions = captions.iter().map(|caption| {
            let texts = caption.clauses.iter().concat_map(|clause| [clause.role.keyword(), &clause.text]);
            let texts: Vec<usize> = texts.map(|text| self.text(text)).gather();
            let clauses = self.list(texts);
            self.record(vec![clauses])
        });
        let captions: Vec<usize> = captions.gather();
        self.list(captions)
    }

    /// The nodes and the arrows, for the exports.
    fn chart(&mut self, chart: &Chart) -> [usize; 2] {
        let (tree, count) = (&chart.model.tree, chart.nodes.len());
        let (mut marks, mut ways) = (vec![Vec::new(); count], vec![0; count]);
        (tree.states.len()..count).for_each(|mark| marks[chart.nodes[mark].home.0].push(mark));
        let arrows = chart.arrows.iter().map(|arrow| {
            let [inwards, outwards] = [(arrow.from, arrow.to), (arrow.to, arrow.from)]
                .map(|(outer, inner)| usize::from(chart.encloses(outer, inner)));
            ways[arrow.from] |= inwards | usize::from(arrow.from == arrow.to) << 2;
            ways[arrow.to] |= outwards << 1;
            let flags = inwards | outwards << 1 | usize::from(arrow.uses_stack) << 2;
            let fields = vec![arrow.from, arrow.to, self.captions(&arrow.captions), flags];
            self.record(fields)
        });
        let arrows: Vec<usize> = arrows.gather();
        let nodes = chart.nodes.iter().zip(marks).zip(ways).map(|((node, marks), ways)| {
            let (kind, name) = match node.kind {
                Kind::State(_) => (0, ""),
                Kind::Any | Kind::Tag(_) | Kind::Pop(_) | Kind::Stay(_) => (1, node.name.as_str()),
                Kind::Join(_) => (2, ""),
                Kind::Fork(_) => (3, ""),
                Kind::Choice(_) => (4, ""),
                Kind::History(..) => (5, node.name.as_str()),
            };
            let fields = vec![kind, self.text(name), self.captions(&node.captions), ways, self.list(marks)];
            self.record(fields)
        });
        let nodes: Vec<usize> = nodes.gather();
        [self.list(nodes), self.list(arrows)]
    }

    /// The table does not list the root.
    fn states(&mut self, states: impl IntoIterator<Item = StateId>) -> usize {
        self.list(states.into_iter().filter(|&state| state != ROOT).map(|state| state.0 - 1))
    }
}

/// The constant that holds it with the places of its rows. A program that never asks for those does not have them.
pub fn placed_table(cx: &Context, routines: &mut Routines) -> Ident {
    let (core, private, table) = (&cx.names.core, &cx.names.private, table(cx, routines));
    routines.constant("PLACED_TABLE", |_| {
        let (mut files, lines): (Vec<_>, Vec<_>) =
            cx.model.rows.iter().map(|row| <(_, _)>::from(place_of(row))).unzip();
        files.truncate(if cx.model.included.is_empty() { 0 } else { usize::MAX });
        let first = cx.model.rows.first().map(|row| row.written.head.start);
        let file = first.map_or(quote!(::core::file!()), |span| quote_spanned!(span=> ::core::file!()));
        let places = quote!(#private::Places { file: #file, files: &[#(#files),*], lines: &[#(#lines),*] });
        (quote!(&#core::Table), quote!(&#private::placed(#table, &#places)))
    })
}

/// Its file and its line.
pub fn place_of(row: &Row) -> [TokenStream; 2] {
    // With the span of a row, these macros tell where that row is.
    let span = row.written.head.start;
    let Some(hop) = row.origin.outermost() else {
        return [quote_spanned!(span=> ::core::file!()), quote_spanned!(span=> ::core::line!())];
    };
    let (path, index) = (&hop.included.written.path, number(hop.index));
    [quote!(#path::__PLACES[#index].0), quote!(#path::__PLACES[#index].1)]
}

/// The constant that holds it without them.
pub fn table(cx: &Context, routines: &mut Routines) -> Ident {
    let core = &cx.names.core;
    routines.constant("TABLE", |_| (quote!(&#core::Table), packed_table(cx)))
}

fn packed_table(cx: &Context) -> TokenStream {
    let (private, (text, bytes)) = (&cx.names.private, packed(cx.model));
    let words = Literal::byte_string(&bytes);
    quote!(&#private::table(#text, #words))
}

/// Its text and its words.
pub fn packed(model: &Model) -> (String, Vec<u8>) {
    let tree = &model.tree;
    let pack = &mut Packer { words: vec![0], ..Packer::default() };
    let mut rows_of_event = vec![Vec::new(); model.events.len()];
    let mut offers = vec![Set::new(); tree.states.len()];
    for (index, row) in model.rows.iter().enumerate() {
        for event in row.events() {
            rows_of_event[event.0].push(index);
            let sources = row.sources.iter().filter(|_| response(row) != Response::Reject);
            sources.for_each(|source| offers[source.state.0].extend([event.0 << 16 | index]));
        }
    }
    let offers: Vec<usize> = offers.into_iter().map(|offers| pack.list(offers)).gather();
    let states: Vec<usize> = tree.ids().map(|state| pack_state(tree, pack, state, offers[state.0])).gather();
    let events = model.events.iter().zip(rows_of_event).map(|(event, rows)| {
        let fields = vec![pack.text(&event.name), pack.text(&event.declared.attributes.doc), pack.list(rows)];
        pack.record(fields)
    });
    let events: Vec<usize> = events.gather();
    let tags = model.tags.iter().map(|tag| {
        let fields =
            vec![pack.text(&tag.name), pack.text(&tag.attributes.doc), pack.states(tag.members.iter().copied())];
        pack.record(fields)
    });
    let tags: Vec<usize> = tags.gather();
    let rows: Vec<usize> = model.rows.iter().map(|row| pack_row(tree, pack, row)).gather();
    let [nodes, arrows] = pack.chart(&Chart::of(model));
    let mut fields = vec![
        pack.text(&model.machine.own_name()),
        pack.text(&model.machine.attributes.doc),
        pack.list(states),
        pack.list(events),
        pack.list(tags),
        pack.list(rows),
        offers[ROOT.0],
        pack.states(tree.leaves.iter().copied()),
        nodes,
        arrows,
    ];
    let rules = model.rules.iter().map(|rule| {
        let fields = vec![pack.text(&rule.written.text()), pack.text(&rule.written.attributes.doc)];
        pack.record(fields)
    });
    let rules: Vec<usize> = rules.gather();
    fields.extend((!rules.is_empty()).then(|| pack.list(rules)));
    pack.words[0] = pack.record(fields);

    let bytes = pack.words.iter().concat_map(|&word| (word as u32).to_le_bytes()).gather();
    (std::mem::take(&mut pack.text), bytes)
}

fn pack_state(tree: &Tree, pack: &mut Packer, id: StateId, offers: usize) -> usize {
    let state = &tree[id];
    let fields = vec![
        pack.text(&state.name),
        pack.text(&state.attributes.doc),
        pack.states(state.parent),
        pack.states(state.children.iter().copied()),
        pack.texts(state.data.iter().map(|datum| spelling::text(&datum.name))),
        usize::from(tree.is_initial(id)) | usize::from(state.is_final) << 1 | usize::from(state.is_parallel) << 2,
        state.leaves.start,
        state.leaves.end,
        id.0 - 1,
        offers,
    ];
    pack.record(fields)
}

fn pack_row(tree: &Tree, pack: &mut Packer, row: &Row) -> usize {
    let kind = match row.trigger {
        Trigger::Events(_) => 0,
        Trigger::Timer(_) => 1,
        Trigger::Tick(_) => 2,
        Trigger::Done => 3,
        Trigger::Hooks(_) | Trigger::Update(_) | Trigger::Transition(_) => 4,
    };
    let raises = row.effect.raises.iter().map(|raise| PLAIN.raised(raise));
    let sources = if row.is_wildcard {
        tree[ROOT].children.clone()
    } else {
        row.sources.iter().map(|source| source.state).gather()
    };
    let targets =
        row.target.jumps().into_iter().concat_map(|jump| jump.destinations()).filter(|named| named.inner.is_empty());
    let mut fields = vec![
        pack.text(&row.written.source),
        pack.text(&row.written.trigger),
        pack.code(row.guard.as_ref()),
        pack.text(&row.written.target),
        pack.code(row.effect.action.as_ref()),
        pack.texts(raises),
        pack.text(&row.attributes.doc),
        kind | usize::from(row.attempt.is_some()) << 3,
        pack.states(sources),
        pack.states(row.except.iter().copied()),
        pack.list(row.events().into_iter().map(|event| event.0)),
        pack.states(targets.map(|named| named.state.id)),
    ];
    fields.extend(row.attempt.as_ref().map(|attempt| pack.text(&attempt.text)));
    pack.record(fields)
}
