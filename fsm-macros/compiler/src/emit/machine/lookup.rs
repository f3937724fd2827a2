//! Dispatch by lookup instead of by branches, which irregular events would mispredict.
//!
//! `common/form.rs` decides which table gets which form.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::places::Places;
use super::{hooks, passes};
use crate::analyse::cells::{Cell, Work};
use crate::emit::common::context::Context;
use crate::emit::common::form::{FIELD, Lookup};
use crate::emit::common::names::{NONE, SOME, U8, U32, U64, USIZE};
use crate::emit::common::pieces::{Access, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::{contents, event_index};
use crate::lean::Lean;
use crate::model::StateId;
use crate::ordered::Map;

/// The hooks and actions of some cells: what runs before the leaf changes, and what runs after.
type Calls = (TokenStream, TokenStream);

/// A constant with one row for each event, and an expression for the cell of `event` and `leaf`.
fn grid(
    cx: &Context,
    routines: &mut Routines,
    name: &str,
    ty: &TokenStream,
    rows: impl Iterator<Item = Vec<TokenStream>>,
) -> TokenStream {
    let (events, leaves) = (number(cx.model.events.len()), number(cx.tree.leaves.len()));
    let constant = routines.constant(name, |_| {
        let rows = rows.map(|row| quote!([#(#row),*]));
        (quote!(&[[#ty; #leaves]; #events]), quote!(&[#(#rows),*]))
    });
    let index = event_index::event_index(cx, routines);
    quote!(#constant[#index(event)][leaf as #USIZE])
}

/// The same for packed rows, where the cell is at `offset`. Higher bits are not cleared.
fn packed(cx: &Context, routines: &mut Routines, name: &str, rows: impl Iterator<Item = Vec<usize>>) -> TokenStream {
    let constant = routines.constant(name, |_| {
        let rows = rows.map(|row| {
            let bits = row.iter().rev().fold(0, |bits, &cell| bits << FIELD | cell as u64);
            // Two octal digits to a leaf, from the right.
            format!("0o{bits:0width$o}", width = 2 * row.len()).parse().unwrap_or(Literal::u64_unsuffixed(bits))
        });
        let events = number(cx.model.events.len());
        (quote!(&[#U64; #events]), quote!(&[#(#rows),*]))
    });
    let index = event_index::event_index(cx, routines);
    quote!((#constant[#index(event)] >> offset as #U8))
}

fn each_cell<'c, T>(
    cx: &'c Context,
    value: impl Fn(usize, StateId, Option<&Cell>) -> T + 'c,
) -> impl Iterator<Item = Vec<T>> {
    cx.form
        .cells
        .iter()
        .flatten()
        .enumerate()
        .map(move |(event, column)| cx.tree.leaves.iter().map(|&leaf| value(event, leaf, column.get(&leaf))).gather())
}

/// A key that is equal for cells with the same code: the rows that run, with `None` where the leaf changes. It has a
/// hook's state only if the hook has an `except`.
fn duties(cx: &Context, cell: &Cell) -> Vec<Option<(usize, Option<StateId>)>> {
    let mut duties = Vec::new();
    for &work in &cell.work {
        match work {
            Work::Hooks(hook, state) => duties.extend(
                cx.plan
                    .schedule
                    .hooks_of(hook, state)
                    .iter()
                    .map(|member| Some((member.row.index, (!member.row.except.is_empty()).then_some(state)))),
            ),
            Work::Act if cell.member.row.effect.is_empty() => {}
            Work::Act => duties.push(Some((cell.member.row.index, None))),
            Work::Activate => duties.push(None),
        }
    }
    duties
}

fn calls(cx: &Context, routines: &mut Routines, cell: &Cell) -> Calls {
    let (mut before, mut calls) = (None, TokenStream::new());
    for &work in &cell.work {
        match work {
            Work::Hooks(hook, state) => calls.extend(passes::hooks(cx, routines, hook, state)),
            Work::Act if cell.member.row.effect.is_empty() => {}
            Work::Act => {
                calls.extend(hooks::effect_call(cx, routines, cell.member, &quote!(before), &Places::default()))
            }
            Work::Activate => before = Some(std::mem::take(&mut calls)),
        }
    }
    before.map_or((calls.clone(), TokenStream::new()), |before| (before, calls))
}

/// The kind of each cell, and the work of each kind from 2 on. A cell of kind 0 has no row, and one of
/// kind 1 no work.
fn kinds(cx: &Context, routines: &mut Routines) -> (Vec<Vec<usize>>, Vec<Calls>) {
    let (mut known, mut works, mut kinds) = (Map::new(), Vec::new(), Map::new());
    let has_work = cx.model.rows.iter().any(|row| !row.effect.is_empty());
    for (event, column) in cx.form.cells.iter().flatten().enumerate().filter(|_| has_work) {
        for (&leaf, cell) in column {
            let duties = duties(cx, cell);
            if duties.iter().any(Option::is_some) {
                let kind = *known.get_or_insert_with(duties, || {
                    works.push(calls(cx, routines, cell));
                    works.len() + 1
                });
                kinds.insert((event, leaf), kind);
            }
        }
    }
    let rows = each_cell(cx, |event, leaf, cell| kinds.get(&(event, leaf)).copied().unwrap_or(cell.is_some().into()));
    (rows.gather(), works)
}

/// Expressions for the kind of the cell and for what the machine stores after it, and each kind's work.
fn cell(cx: &Context, routines: &mut Routines) -> (TokenStream, TokenStream, Vec<Calls>) {
    let (kinds, works) = kinds(cx, routines);
    let next = |leaf: StateId, cell: Option<&Cell>| cell.map_or(leaf, |cell| cell.next);
    if !cx.form.is_packed() {
        let (ty, state) = (if works.len() < 254 { U8 } else { U32 }, &cx.names.state);
        let kinds = kinds.into_iter().map(|row| row.into_iter().map(|kind| number(kind).into_token_stream()).gather());
        let leaves = each_cell(cx, |_, leaf, cell| cx.states.leaf(next(leaf, cell)));
        return (
            grid(cx, routines, "KINDS", &quote!(#ty), kinds),
            grid(cx, routines, "NEXT", &quote!(#state), leaves),
            works,
        );
    }
    let offsets = each_cell(cx, |_, leaf, cell| cx.tree[next(leaf, cell)].leaves.start * FIELD);
    let (private, width, mask) = (&cx.names.private, cx.tree.leaves.len() * FIELD, number((1 << FIELD) - 1));
    // Where there is room, the kinds lie above the offsets, so that one load and shift gives both.
    let (kind, offset) = if 2 * width <= 64 {
        let bits = packed(cx, routines, "STEPS", offsets.zip(kinds).map(|(offsets, kinds)| [offsets, kinds].concat()));
        let width = number(width);
        (quote!(#bits >> #width), bits)
    } else {
        (packed(cx, routines, "KINDS", kinds.into_iter()), packed(cx, routines, "NEXT", offsets))
    };
    (quote!(#kind & #mask), quote!(#private::Offset::from_low_bits(#offset)), works)
}

/// Binds what the cell expressions read of `self`.
fn position(cx: &Context) -> TokenStream {
    if cx.form.is_packed() { quote!(let offset = self.__core;) } else { quote!(let leaf = self.__core.active.first;) }
}

/// The bodies of `handle` and `can`, given `event: &Event`. The first leaves its answer in `fired`.
pub fn looked_up(cx: &Context, routines: &mut Routines) -> (TokenStream, TokenStream) {
    let (position, (kind, next, works)) = (position(cx), cell(cx, routines));
    let store = if cx.form.is_packed() { quote!(self.__core = next;) } else { contents::store_leaf(cx, &quote!(next)) };
    let open = contents::open_core(cx, routines, Access::Mutable);
    let arms = works.iter().enumerate().map(|(index, (leave, arrive))| {
        let kind = number(index + 2);
        let leave = (!leave.is_empty()).then(|| quote!(#open let before = machine.active; #leave));
        let arrive = (!arrive.is_empty()).then(|| quote!(#open #arrive));
        quote!(#kind => { #leave #store #arrive })
    });
    let step = if works.is_empty() { store.clone() } else { quote!(match kind { #(#arms)* _ => { #store } }) };
    (quote!(#position let (kind, next) = (#kind, #next); #step let fired = kind != 0;), quote!(#position #kind != 0))
}

/// The body of `State::next`, where the grid is there anyway.
pub fn looked_up_next(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    (cx.form.lookup == Some(Lookup::Grid)).then_some(())?;
    let (kind, next, _) = cell(cx, routines);

    Some(quote!(let leaf = self; if #kind == 0 { #NONE } else { #SOME(#next) }))
}
