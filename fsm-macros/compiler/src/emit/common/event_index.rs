//! An event's place in declared order.

use proc_macro2::Ident;
use quote::quote;

use super::context::Context;
use super::names::USIZE;
use super::pieces::number;
use super::routines::Routines;

/// The routine that gives an event's place in declared order.
pub fn event_index(cx: &Context, routines: &mut Routines) -> Ident {
    routines.function("index_of", |_, name| {
        let scope = &cx.signatures.scopes.event;
        let (generics, bounds, event) = (scope.declared(), scope.where_clause(), &cx.signatures.any_event);
        let patterns = cx.model.event_ids().map(|event| cx.events.any_payload(event));
        let indices = (0..cx.model.events.len()).map(number);
        quote! {
            const fn #name #generics(event: &#event) -> #USIZE #bounds {
                match *event { #(#patterns => #indices,)* }
            }
        }
    })
}
