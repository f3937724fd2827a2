//! `State::next`, the bare transition `match`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Emitter;
use super::lone_names::Constness;
use super::names::{NONE, OPTION, SOME};
use crate::model::{EventId, StateId};
use crate::ordered::Map;
use crate::plan::cells::{Cell, Cells};

impl Emitter<'_> {
    /// Only for a table in which the state and the event's name decide everything.
    pub(super) fn next(&self) -> Option<TokenStream> {
        self.plan.is_bare().then_some(())?;
        let (state, event, scope) = (&self.names.state, &self.signatures.any_event, &self.signatures.scopes.event);
        let body = match &self.cells {
            Some(cells) => self.looked_up_next().unwrap_or_else(|| self.transition_match(cells)),
            None => quote!(#NONE),
        };
        let tested = self.cells.as_ref().map(|cells| self.plan.tested_cells(cells)).unwrap_or_default();
        let tests = tested.iter().filter_map(|(event, cells)| {
            let (pattern, tests) = (self.any_payload(*event), self.payload_tests(*event, cells)?);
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
    fn payload_tests(&self, event: EventId, cells: &[(StateId, Cell)]) -> Option<TokenStream> {
        let row = self.plan.row_of(cells.first()?.1.member);
        let fits = self.fits_lone_names(row, Some(event), Constness::Const);
        let (leaves, nexts): (Vec<Ident>, Vec<Ident>) =
            cells.iter().map(|(leaf, cell)| (self.variant(*leaf), self.variant(cell.next))).unzip();
        let some = SOME;
        let next = quote!(match self { #(Self::#leaves => #some(Self::#nexts),)* _ => #NONE });
        Some(quote!(if let next @ #SOME(_) = #next { if #fits { return next; } }))
    }

    fn transition_match(&self, cells: &Cells) -> TokenStream {
        let events = self.model.event_ids().zip(cells).map(|(event, column)| {
            let mut sources: Map<StateId, Vec<Ident>> = Map::new();
            column.iter().for_each(|(&leaf, cell)| sources.get_or_default(cell.next).push(self.variant(leaf)));
            let arms = sources.into_iter().map(|(next, sources)| {
                let next = self.variant(next);
                quote!(#(Self::#sources)|* => #SOME(Self::#next),)
            });
            let pattern = self.any_payload(event);
            quote!(#pattern => match self { #(#arms)* _ => #NONE },)
        });
        quote!(match *event { #(#events)* })
    }
}
