//! Dispatch by lookup instead of by branches, which irregular events would mispredict.
//!
//! [`Lookup::suits`] and [`Lookup::choose`] decide which table gets which form.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};

use super::names::{NONE, SOME, U8, U32, U64, USIZE};
use super::rows::takes_event;
use super::storage::Access;
use super::{Emitter, number};
use crate::model::{ROOT, StateId};
use crate::ordered::Map;
use crate::plan::Plan;
use crate::plan::cells::{Cell, Cells};
use crate::syntax::Hook;

/// A leaf's field in a packed row is this many bits wide, enough to hold any field's offset.
const FIELD: usize = 6;
/// A grid may always have this many cells. A larger one must be at least this full.
const SMALL_GRID: usize = 4_096;
const SPARSEST: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    /// One `u64` for each event. The machine stores the offset of its leaf's field, so a step is one shift.
    Packed,
    /// One array for each event, indexed by the leaf.
    Grid,
}

/// The hooks and actions of some cells: what runs before the leaf changes, and what runs after.
type Work = (TokenStream, TokenStream);

impl Lookup {
    /// A lookup serves a machine that is nothing but its leaf, and whose rows use no binding.
    pub fn suits(plan: &Plan, has_queue: bool) -> bool {
        let machine = &plan.model.machine;
        let is_only_a_leaf = !plan.slots.keeps_time && !plan.slots.stores(ROOT) && !plan.can_bypass_table();
        let is_plain = !has_queue && !machine.is_async && !machine.options.trace && !machine.options.inspect;
        is_only_a_leaf && is_plain && !plan.model.rows.iter().any(takes_event)
    }

    /// For a table that a lookup suits, and whose cells are all unconditional.
    pub fn choose(plan: &Plan, cells: &Cells) -> Option<Self> {
        let (machine, leaves) = (&plan.model.machine, plan.tree.leaves.len());
        let (size, filled) = (cells.len() * leaves, cells.iter().map(Map::len).sum::<usize>());
        (filled > 0 && size <= SMALL_GRID.max(filled * SPARSEST)).then_some(())?;

        // A packed row has room for 62 kinds of work, and a cell has at most one.
        let has_work = plan.model.rows.iter().any(|row| !row.effect.is_empty());
        let has_room = leaves * FIELD <= 64 && (!has_work || filled < (1 << FIELD) - 1);
        let stores_only_that = !machine.options.serde && machine.generics.parameters.is_empty();
        Some(if has_room && stores_only_that { Self::Packed } else { Self::Grid })
    }
}

impl Emitter<'_> {
    pub(super) fn is_packed(&self) -> bool {
        self.lookup == Some(Lookup::Packed)
    }

    /// The core of `machine`, as a place or a temporary.
    pub(super) fn core_of(&self, machine: &TokenStream) -> TokenStream {
        if !self.is_packed() {
            return quote!(#machine.__core);
        }
        let unpack = self.routine("unpack", |name| {
            let (inner, private, leaves) = (&self.names.inner, &self.private, &self.tree.leaves);
            let offsets = (1..leaves.len()).map(|index| number(index * FIELD));
            let (first, others) = (self.leaf(leaves[0]), leaves[1..].iter().map(|&leaf| self.leaf(leaf)));
            quote! {
                const fn #name(offset: #private::Offset) -> #inner {
                    let leaf = match offset as #U8 { #(#offsets => #others,)* _ => #first };
                    #inner { active: #private::Active::new(leaf) }
                }
            }
        });
        quote!(#unpack(#machine.__core))
    }

    /// What a machine with `core` stores.
    pub(super) fn stored(&self, core: &TokenStream) -> TokenStream {
        if self.is_packed() { self.offset_of(&quote!(#core.active.first)) } else { core.clone() }
    }

    fn offset_of(&self, leaf: &TokenStream) -> TokenStream {
        let (private, field) = (&self.private, number(FIELD));
        quote!(#private::Offset::from_low_bits(#leaf as #U64 * #field))
    }

    /// Makes `leaf` the only active one of `self`.
    pub(super) fn store_leaf(&self, leaf: &TokenStream) -> TokenStream {
        if self.is_packed() {
            let offset = self.offset_of(leaf);
            quote!(self.__core = #offset;)
        } else {
            quote!(self.__core.active.first = #leaf;)
        }
    }

    /// A constant with one row for each event, and an expression for the cell of `event` and `leaf`.
    fn grid(&self, name: &str, ty: &TokenStream, rows: impl Iterator<Item = Vec<TokenStream>>) -> TokenStream {
        let (events, leaves) = (number(self.model.events.len()), number(self.tree.leaves.len()));
        let constant = self.constant(name, || {
            let rows = rows.map(|row| quote!([#(#row),*]));
            (quote!(&[[#ty; #leaves]; #events]), quote!(&[#(#rows),*]))
        });
        let index = self.event_index();
        quote!(#constant[#index(event)][leaf as #USIZE])
    }

    /// The same for packed rows, where the cell is at `offset`. Higher bits are not cleared.
    fn packed(&self, name: &str, rows: impl Iterator<Item = Vec<usize>>) -> TokenStream {
        let constant = self.constant(name, || {
            let rows = rows.map(|row| {
                let bits = row.iter().rev().fold(0, |bits, &cell| bits << FIELD | cell as u64);
                // Two octal digits to a leaf, from the right.
                format!("0o{bits:0width$o}", width = 2 * row.len()).parse().unwrap_or(Literal::u64_unsuffixed(bits))
            });
            let events = number(self.model.events.len());
            (quote!(&[#U64; #events]), quote!(&[#(#rows),*]))
        });
        let index = self.event_index();
        quote!((#constant[#index(event)] >> offset as #U8))
    }

    fn each_cell<'c, T>(
        &'c self,
        value: impl Fn(usize, StateId, Option<&Cell>) -> T + 'c,
    ) -> impl Iterator<Item = Vec<T>> {
        self.cells.iter().flatten().enumerate().map(move |(event, column)| {
            self.tree.leaves.iter().map(|&leaf| value(event, leaf, column.get(&leaf))).collect()
        })
    }

    fn work(&self, cell: &Cell) -> Work {
        let hooks =
            |hook, states: &[StateId]| -> TokenStream { states.iter().map(|&state| self.hooks(hook, state)).collect() };
        let action =
            (!self.plan.row_of(cell.member).effect.is_empty()).then(|| self.effect_call(cell.member, &quote!(before)));
        let exit = hooks(Hook::Exit, &cell.left);
        (quote!(#exit #action), hooks(Hook::Enter, &cell.entered))
    }

    /// The kind of each cell, and the work of each kind from 2 on. A cell of kind 0 has no row, and one of
    /// kind 1 no work.
    fn kinds(&self) -> (Vec<Vec<usize>>, Vec<Work>) {
        let (mut known, mut works, mut kinds) = (Map::new(), Vec::new(), Map::new());
        let has_work = self.model.rows.iter().any(|row| !row.effect.is_empty());
        for (event, column) in self.cells.iter().flatten().enumerate().filter(|_| has_work) {
            for (&leaf, cell) in column {
                let work = self.work(cell);
                if !work.0.is_empty() || !work.1.is_empty() {
                    let kind = *known.get_or_insert_with((work.0.to_string(), work.1.to_string()), || {
                        works.push(work);
                        works.len() + 1
                    });
                    kinds.insert((event, leaf), kind);
                }
            }
        }
        let rows =
            self.each_cell(|event, leaf, cell| kinds.get(&(event, leaf)).copied().unwrap_or(cell.is_some().into()));
        (rows.collect(), works)
    }

    /// Expressions for the kind of the cell and for what the machine stores after it, and each kind's work.
    fn cell(&self) -> (TokenStream, TokenStream, Vec<Work>) {
        let (kinds, works) = self.kinds();
        let next = |leaf: StateId, cell: Option<&Cell>| cell.map_or(leaf, |cell| cell.next);
        if !self.is_packed() {
            let (ty, state) = (if works.len() < 254 { U8 } else { U32 }, &self.names.state);
            let kinds =
                kinds.into_iter().map(|row| row.into_iter().map(|kind| number(kind).into_token_stream()).collect());
            let leaves = self.each_cell(|_, leaf, cell| self.leaf(next(leaf, cell)));
            return (self.grid("KINDS", &quote!(#ty), kinds), self.grid("NEXT", &quote!(#state), leaves), works);
        }
        let offsets = self.each_cell(|_, leaf, cell| self.tree[next(leaf, cell)].leaves.start * FIELD);
        let (private, width, mask) = (&self.private, self.tree.leaves.len() * FIELD, number((1 << FIELD) - 1));
        // Where there is room, the kinds lie above the offsets, so that one load and shift gives both.
        let (kind, offset) = if 2 * width <= 64 {
            let bits = self.packed("STEPS", offsets.zip(kinds).map(|(offsets, kinds)| [offsets, kinds].concat()));
            let width = number(width);
            (quote!(#bits >> #width), bits)
        } else {
            (self.packed("KINDS", kinds.into_iter()), self.packed("NEXT", offsets))
        };
        (quote!(#kind & #mask), quote!(#private::Offset::from_low_bits(#offset)), works)
    }

    /// Binds what the cell expressions read of `self`.
    fn position(&self) -> TokenStream {
        if self.is_packed() { quote!(let offset = self.__core;) } else { quote!(let leaf = self.__core.active.first;) }
    }

    /// The bodies of `handle` and `can`, given `event: &Event`. The first leaves its answer in `fired`.
    pub(super) fn looked_up(&self) -> (TokenStream, TokenStream) {
        let (position, (kind, next, works)) = (self.position(), self.cell());
        let store = if self.is_packed() { quote!(self.__core = next;) } else { self.store_leaf(&quote!(next)) };
        let open = self.open_core(Access::Mutable);
        let arms = works.iter().enumerate().map(|(index, (leave, arrive))| {
            let kind = number(index + 2);
            let leave = (!leave.is_empty()).then(|| quote!(#open let before = machine.active; #leave));
            let arrive = (!arrive.is_empty()).then(|| quote!(#open #arrive));
            quote!(#kind => { #leave #store #arrive })
        });
        let step = if works.is_empty() { store.clone() } else { quote!(match kind { #(#arms)* _ => { #store } }) };
        (
            quote!(#position let (kind, next) = (#kind, #next); #step let fired = kind != 0;),
            quote!(#position #kind != 0),
        )
    }

    /// The body of `State::next`, where the grid is there anyway.
    pub(super) fn looked_up_next(&self) -> Option<TokenStream> {
        (self.lookup == Some(Lookup::Grid)).then_some(())?;
        let (kind, next, _) = self.cell();

        Some(quote!(let leaf = self; if #kind == 0 { #NONE } else { #SOME(#next) }))
    }

    /// The routine that gives an event's place in declared order.
    pub(super) fn event_index(&self) -> Ident {
        self.routine("index_of", |name| {
            let scope = &self.signatures.scopes.event;
            let (generics, bounds, event) = (scope.declared(), scope.where_clause(), &self.signatures.any_event);
            let patterns = self.model.event_ids().map(|event| self.any_payload(event));
            let indices = (0..self.model.events.len()).map(number);
            quote! {
                const fn #name #generics(event: &#event) -> #USIZE #bounds {
                    match *event { #(#patterns => #indices,)* }
                }
            }
        })
    }
}
