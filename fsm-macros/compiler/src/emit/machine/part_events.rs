//! Turns a table's events into those of its parts, and back.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::emit::common::context::Context;
use crate::emit::common::names::{FROM, NONE, SOME, respanned};
use crate::emit::common::pieces::number;
use crate::lean::Lean;
use crate::model::{EventId, Row};
use crate::ordered::Set;
use crate::syntax::{EventEnum, Included};

/// The event enum of each part once, with a `use` that leads to it.
pub fn event_enums<'a>(cx: &Context<'a>) -> Vec<(&'a Included, &'a EventEnum)> {
    let all = cx.model.included.iter().concat_map(|it| it.event_enums.iter().map(move |events| (&**it, events)));
    let mut seen = Set::new();
    all.filter(|(_, events)| !events.events.is_empty() && seen.insert(&events.part_id)).gather()
}

/// It has the lifetime of the table's events, if it borrows.
pub fn enum_type(cx: &Context, included: &Included, events: &EventEnum) -> TokenStream {
    let (core, path, state, number) = (&cx.names.core, &included.written.path, &cx.names.state, number(events.number));
    let lifetime = cx.signatures.borrowed.as_ref().filter(|_| events.borrows).map_or(quote!('static), |it| quote!(#it));
    quote!(<#path as #core::PartType<#lifetime, #number, #state>>::Type)
}

/// A variant cannot be named through a projection.
fn alias(cx: &Context, events: &EventEnum) -> Ident {
    let number = event_enums(cx).iter().position(|(_, it)| it.part_id == events.part_id).unwrap_or(0) + 1;
    cx.names.private_item(&format!("{}Event{number}", events.part_name))
}

/// The aliases, and `From` for each.
pub fn conversions(cx: &Context) -> TokenStream {
    let conversions = event_enums(cx).into_iter().map(|(included, events)| {
        let (alias, ty, own) = (alias(cx, events), enum_type(cx, included, events), &cx.signatures.event);
        let lifetime = cx.signatures.borrowed.iter().filter(|_| events.borrows);
        let head = cx.signatures.event_scope().impl_of(&quote!(#FROM<#ty> for #own));
        let ids = cx.model.event_ids().filter(|&id| events.events.contains(&cx.model.event(id).name));
        let arms = ids.map(|id| {
            let Fields { pattern, value, .. } = fields(cx, included, id, "to_host");
            let (name, variant) = (respanned(&cx.model.event(id).declared.name), cx.events.variant(id));
            quote!(#alias::#name #pattern => #variant #value,)
        });
        quote! {
            type #alias #(<#lifetime>)* = #ty;

            #head {
                #[inline]
                fn from(event: #ty) -> Self { match event { #(#arms)* } }
            }
        }
    });
    conversions.gather()
}

/// The braces that take an event apart, and those that put its fields together again.
struct Fields {
    pattern: TokenStream,
    value: TokenStream,
    /// Each field by its place in the part's declaration.
    values: Vec<TokenStream>,
}

/// Where the table and the part both declare the event, each field goes through that `conversion` of `SameField`.
fn fields(cx: &Context, included: &Included, event: EventId, conversion: &str) -> Fields {
    let (declared, core, path) = (&cx.model.event(event).declared, &cx.names.core, &included.written.path);
    let repeated = included.repeated_events.iter().find(|it| it.name == declared.name);
    let Some(payload) = &repeated.unwrap_or(declared).payload else {
        return Fields { pattern: quote!(), value: quote!(), values: Vec::new() };
    };
    let (mut labels, mut names, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for (index, field) in payload.fields.iter().enumerate() {
        let (name, ty, position) = (format_ident!("field_{index}"), &field.ty, number(index));
        labels.push(field.name.as_ref().map(respanned).map_or(quote!(#position), |label| quote!(#label)));
        values.push(if repeated.is_some() && (!ty.is_primitive() || needs_check(cx, event)) {
            let same = quote_spanned!(included.written.name.span()=> #core::part_payload::<#path, _, #ty>());
            let conversion = format_ident!("{conversion}");
            quote!((#same.#conversion)(#name))
        } else {
            quote!(#name)
        });
        names.push(name);
    }
    Fields { pattern: quote!({ #(#labels: #names),* }), value: quote!({ #(#labels: #values),* }), values }
}

/// Whether the table's own payload has a type that only rustc can compare.
fn needs_check(cx: &Context, event: EventId) -> bool {
    cx.model.event(event).declared.payload.iter().concat_map(|it| &it.fields).any(|field| !field.ty.is_primitive())
}

/// The events of its trigger once each, in an order that does not depend on the table.
pub fn in_written_order(row: &Row) -> Vec<EventId> {
    let mut seen = Set::new();
    row.alternatives().iter().map(|pattern| pattern.event.id).filter(|&event| seen.insert(event)).gather()
}

/// `event`, which is one of the row's, as the part's.
pub fn as_parts(cx: &Context, included: &Included, row: &Row) -> TokenStream {
    let (private, alias) = (&cx.names.private, alias(cx, &included.event_enums[0]));
    let arms = in_written_order(row).into_iter().map(|id| {
        let Fields { pattern, value, .. } = fields(cx, included, id, "to_part");
        let (name, variant) = (respanned(&cx.model.event(id).declared.name), cx.events.variant(id));
        quote!(#variant #pattern => #alias::#name #value,)
    });
    quote!(match event { #(#arms)* #[allow(unreachable_patterns)] _ => #private::impossible() })
}

/// For `event: &Event`, an `Option` for each of the row's events, with references to its fields.
pub fn field_references(cx: &Context, included: &Included, row: &Row) -> TokenStream {
    let options = in_written_order(row).into_iter().map(|id| {
        let (Fields { pattern, values, .. }, variant) = (fields(cx, included, id, "shared"), cx.events.variant(id));
        quote!(match event { #variant #pattern => #SOME((#(#values,)*)), #[allow(unreachable_patterns)] _ => #NONE })
    });
    quote!((#(#options,)*))
}
