//! The user's values, as the inspector is shown them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::common::context::Context;
use crate::emit::common::routines::Routines;
use crate::lean::Lean;
use crate::model::EventId;
use crate::spelling;

/// The module of `fsm_core` that generated code reports to, if the table has the option `inspect`.
pub fn watch(cx: &Context) -> Option<TokenStream> {
    let private = &cx.names.private;
    cx.model.machine.options.inspect.then(|| quote!(#private::watch))
}

/// A `Value` for `reference`.
pub fn shown(cx: &Context, reference: &TokenStream, is_withheld: bool) -> TokenStream {
    let watch = watch(cx);
    if is_withheld { quote!(#watch::Value::Withheld) } else { quote!((&#watch::Shown(#reference)).__shown()) }
}

/// A pattern for a reference to `event`, whose variant is `variant`, and the `Fields` of what that binds.
pub fn fields(cx: &Context, event: EventId, variant: &TokenStream) -> (TokenStream, TokenStream) {
    let declared = &cx.model.event(event).declared;
    let fields = declared.payload.iter().concat_map(|payload| &payload.fields).zip(cx.events.labels(event));
    let fields = fields.enumerate().map(|(index, (field, label))| {
        let is_withheld = declared.attributes.is_withheld || field.attributes.is_withheld;
        let (part, text) =
            (format_ident!("part_{index}"), field.name.as_ref().map_or(index.to_string(), spelling::text));
        let value = shown(cx, &quote!(#part), is_withheld);
        ((!is_withheld).then(|| quote!(#label: #part,)), quote!((#text, #value)))
    });
    let (bindings, values): (Vec<_>, Vec<_>) = fields.unzip();
    (quote!(#variant { #(#bindings)* .. }), quote!(&[#(#values),*]))
}

/// The routine that is the `ShowFields` of the event enum.
pub fn show_fields(cx: &Context, routines: &mut Routines) -> Ident {
    routines.function("show_fields", |_, name| {
        let (watch, scope, event) = (watch(cx), &cx.signatures.scopes.event, &cx.signatures.any_event);
        let with_payload = cx.model.event_ids().filter(|&id| cx.model.event(id).declared.payload.is_some());
        let (patterns, fields): (Vec<_>, Vec<_>) =
            with_payload.map(|id| fields(cx, id, &cx.events.variant(id))).unzip();
        let (generics, bounds) = (scope.declared(), scope.where_clause());
        quote! {
            fn #name #generics(event: &#event, show: &mut dyn ::core::ops::FnMut(&#watch::Fields<'_>)) #bounds {
                match event { #(#patterns => show(#fields),)* _ => {} }
            }
        }
    })
}
