//! `defmt::Format` for the enums of states, groups and events.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::common::context::Context;
use crate::emit::common::names::respanned;
use crate::emit::common::pieces::Output;
use crate::lean::Lean;
use crate::spelling;
use crate::syntax::{Attributes, Derives};

/// Logs the name of each of `variants`, which `defmt` keeps out of the firmware. A derive among `attributes` takes its
/// place.
fn format_impl(
    cx: &Context,
    head: &TokenStream,
    attributes: Option<&Attributes>,
    variants: Vec<&Ident>,
) -> TokenStream {
    let unless_derived = attributes.and_then(|it| Derives::of(it).unless_derived("Format"));
    let (private, texts) = (&cx.names.private, variants.iter().map(|variant| spelling::text(variant)));
    let variants = variants.iter().map(|variant| respanned(variant));
    quote! {
        #unless_derived
        #head {
            fn format(&self, f: #private::defmt::Formatter<'_>) {
                use #private::defmt;
                match *self { #(Self::#variants { .. } => defmt::write!(f, #texts),)* }
            }
        }
    }
}

pub fn format_impls(cx: &Context) -> Output {
    let (model, names, private, any_event) = (cx.model, cx.names, &cx.names.private, &cx.signatures.any_event);
    let [of_state, of_group] = [&names.state, &names.group].map(|ty| quote!(impl #private::defmt::Format for #ty));
    let of_event = cx.signatures.scopes.event.impl_of(&quote!(#private::defmt::Format for #any_event));

    let leaves = cx.tree.own_leaves().iter().map(|&leaf| &cx.tree[leaf].ident).gather();
    let events = model.events.iter().map(|event| &event.declared.name).gather();
    let states = format_impl(cx, &of_state, Some(&model.state_attributes), leaves);
    let groups = model.has_groups().then(|| format_impl(cx, &of_group, None, model.group_names().gather()));
    let events = format_impl(cx, &of_event, model.event_attributes.as_ref(), events);
    Output { items: TokenStream::new(), impls: quote!(#states #groups #events) }
}
