//! Generated code that matches on the enum of the events that `defer` can keep.

use proc_macro2::TokenStream;
use quote::quote;

use super::context::Context;
use super::names;
use crate::model::EventId;

pub fn variant(cx: &Context, event: EventId) -> TokenStream {
    let (name, variant) = (cx.names.hidden("Kept"), names::respanned(&cx.model.event(event).declared.name));
    quote!(#name::#variant)
}

/// The arm for the variant that only uses the machine's generics.
pub fn phantom_arm(cx: &Context) -> Option<TokenStream> {
    let private = &cx.names.private;
    cx.signatures.scopes.machine.phantom().map(|_| quote!(_ => #private::impossible(),))
}
