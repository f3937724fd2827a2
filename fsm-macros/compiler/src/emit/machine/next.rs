//! `State::next`, the bare transition `match`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::lone_names::{self, Constness};
use super::lookup;
use crate::analyse::cells::{Cell, Cells, is_bare, tested_cells};
use crate::emit::common::context::Context;
use crate::emit::common::names::{NONE, OPTION, SOME};
use crate::emit::common::routines::Routines;
use crate::model::{EventId, StateId};
use crate::ordered::Map;

/// Only for a table in which the state and the event's name decide everything.
pub fn next(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    is_bare(cx.model).then_some(())?;
    let (state, event, scope) = (&cx.names.state, &cx.signatures.any_event, &cx.signatures.scopes.event);
    let body = match &cx.form.cells {
        Some(cells) => lookup::looked_up_next(cx, routines).unwrap_or_else(|| transition_match(cx, cells)),
        None => quote!(#NONE),
    };
    let tested = cx.form.cells.as_ref().map(|cells| tested_cells(cx.plan, cells)).unwrap_or_default();
    let tests = tested.iter().filter_map(|(event, cells)| {
        let (pattern, tests) = (cx.events.any_payload(*event), payload_tests(cx, *event, cells)?);
        Some(quote!(if let #pattern = event { #tests }))
    });
    let (generics, bounds) = (scope.declared(), scope.where_clause());
    Some(quote! {
        impl #state {
            /// The state that `event` leads to from this one, or `None` if it has no row here.
            #[inline]
            #[must_use]
            pub const fn next #generics(self, event: &#event) -> #OPTION<Self> #bounds { #(#tests)* #body }
        }
    })
}

/// Returns the next state from one of `cells`, which are those of one member, if the payload fits its row.
fn payload_tests(cx: &Context, event: EventId, cells: &[(StateId, Cell)]) -> Option<TokenStream> {
    let row = cells.first()?.1.member.row;
    let fits = lone_names::fits_lone_names(cx, row, Some(event), Constness::Const);
    let (leaves, nexts): (Vec<Ident>, Vec<Ident>) =
        cells.iter().map(|(leaf, cell)| (cx.states.variant(*leaf), cx.states.variant(cell.next))).unzip();
    let some = SOME;
    let next = quote!(match self { #(Self::#leaves => #some(Self::#nexts),)* _ => #NONE });
    Some(quote!(if let next @ #SOME(_) = #next { if #fits { return next; } }))
}

fn transition_match(cx: &Context, cells: &Cells) -> TokenStream {
    let events = cx.model.event_ids().zip(cells).map(|(event, column)| {
        let mut sources: Map<StateId, Vec<Ident>> = Map::new();
        column.iter().for_each(|(&leaf, cell)| sources.get_or_default(cell.next).push(cx.states.variant(leaf)));
        let arms = sources.into_iter().map(|(next, sources)| {
            let next = cx.states.variant(next);
            quote!(#(Self::#sources)|* => #SOME(Self::#next),)
        });
        let pattern = cx.events.any_payload(event);
        quote!(#pattern => match self { #(#arms)* _ => #NONE },)
    });
    quote!(match *event { #(#events)* })
}
