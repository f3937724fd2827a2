//! The impls of the enums, which are saved by name.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::bounds::Bounds;
use super::impls::{Serde, nested};
use crate::emit::common::context::Context;
use crate::emit::common::generics::Scope;
use crate::emit::common::names::{self, NONE, OK, OPTION, SOME, STR, USIZE};
use crate::emit::common::pieces::number;
use crate::lean::Lean;
use crate::model::{EventId, StateId};
use crate::spelling;

pub fn names<'i>(
    cx: &Context,
    serde: &Serde,
    ty: &Ident,
    states: impl Iterator<Item = StateId>,
    tags: impl Iterator<Item = &'i Ident>,
) -> TokenStream {
    let (save, tree, ty) = (&serde.save, cx.tree, quote!(#ty));
    let states = states.map(|state| &tree[state]).concat_map(|state| {
        let aliases = state.attributes.aliases.iter().map(|(alias, _)| alias.clone());
        aliases.chain([state.name.clone()]).map(|name| (name, names::respanned(&state.ident)))
    });
    let (texts, variants): (Vec<_>, Vec<_>) =
        states.chain(tags.map(|tag| (spelling::text(tag), names::respanned(tag)))).unzip();
    let serialize = serde.serialize(&Scope::default(), &ty, &quote!(to.serialize_str(Self::name(self))));
    let deserialize = serde.deserialize(&Scope::default(), &ty, &quote!(#save::load_name(from)));
    let (de, signature) = (&serde.de, serde.reader("with_payload", &quote!(index: #USIZE,), &quote!(Self)));
    quote! {
        #serialize
        #deserialize
        impl #save::Variants for #ty {
            const NAMES: &'static [&'static #STR] = &[#(#texts),*];
            fn variant_name(&self) -> &'static #STR { Self::name(self) }
        }
        impl<#de> #save::LoadVariant<#de> for #ty { #signature { #OK([#(Self::#variants),*][index]) } }
    }
}

/// A payload that cannot be saved takes only these impls away, since a machine's save has no events.
pub fn events(cx: &Context, serde: &Serde) -> TokenStream {
    let (Serde { save, de, .. }, signatures) = (serde, &cx.signatures);
    let (bounds, scope) = (&Bounds::of_payloads(cx, serde), signatures.event_scope());
    let (saving, loading) = (bounds.for_saving(&scope, de), bounds.for_loading(&scope, de));
    let (saved, loaded): (Vec<_>, Vec<_>) =
        cx.model.event_ids().map(|event| event_arms(cx, serde, bounds, event)).unzip();
    let (ty, texts) = (&signatures.event, cx.model.events.iter().map(|event| &event.name));
    let serialize = serde.serialize(&saving, ty, &quote!(match *self { #(#saved)* }));
    let deserialize = serde.deserialize(&loading, ty, &quote!(#save::load_event(from)));
    let head = loading.with_lifetime(Some(de)).impl_of(&quote!(#save::LoadVariant<#de> for #ty));
    let (signature, private) =
        (serde.reader("with_payload", &quote!(index: #USIZE,), &quote!(Self)), &cx.names.private);
    let variants = signatures.event_scope().impl_of(&quote!(#save::Variants for #ty));
    let with_payload = cx.model.event_ids().filter(|&event| cx.model.event(event).declared.payload.is_some());
    let with_payload = with_payload.map(|event| number(event.0));
    quote! {
        #serialize
        #deserialize
        #variants {
            const NAMES: &'static [&'static #STR] = &[#(#texts),*];
            const WITH_PAYLOAD: &'static [#USIZE] = &[#(#with_payload),*];
            fn variant_name(&self) -> &'static #STR { Self::name(self) }
        }
        #head { #signature { match index { #(#loaded)* _ => #private::impossible() } } }
    }
}

fn event_arms(cx: &Context, serde: &Serde, bounds: &Bounds, id: EventId) -> (TokenStream, TokenStream) {
    let (save, event, index) = (&serde.save, cx.model.event(id), number(id.0));
    let (name, variant) = (&event.name, cx.events.variant(id));
    let Some(payload) = &event.declared.payload else {
        return (
            quote!(#variant => #save::save_event(#name, #NONE::<()>, to),),
            quote!(#index => <() as #save::Deserialize>::deserialize(from).map(|()| #variant),),
        );
    };
    let parts: Vec<Ident> = (0..payload.fields.len()).map(|index| format_ident!("part_{index}")).gather();
    let (list, typed) = (nested(&parts), || payload.fields.iter().map(|field| &field.ty).zip(&parts));
    let saved: Vec<TokenStream> = typed().map(|(ty, part)| bounds.saved(ty, quote!(#part))).gather();
    if !payload.is_named {
        let (read, pattern) = if parts.len() > 1 {
            (quote!(load_tuple), list)
        } else {
            (quote!(Deserialize::deserialize), quote!((#(#parts),*)))
        };
        let loaded = typed().map(|(ty, part)| bounds.loaded(ty, quote!(#part)));
        return (
            quote!(#variant(#(ref #parts),*) => #save::save_event(#name, #SOME((#(#saved),*)), to),),
            quote!(#index => #save::#read(from).map(|#pattern| #variant(#(#loaded),*)),),
        );
    }
    let labels: Vec<Ident> = payload.fields.iter().concat_map(|field| &field.name).map(names::respanned).gather();
    let texts: Vec<String> = labels.iter().map(spelling::text).gather();
    let loaded = typed()
        .zip(&texts)
        .map(|((ty, part), text)| bounds.loaded(ty, quote!(#part.ok_or_else(|| #save::missing(#name, #text))?)));
    let saved = nested(&saved);
    let types = nested(&vec![quote!(#OPTION<_>); parts.len()]);
    (
        quote! {
            #variant { #(#labels: ref #parts),* } =>
                #save::save_event(#name, #SOME(#save::Named(&[#(#texts),*], #saved)), to),
        },
        quote! {
            #index => {
                let #list: #types = #save::load_fields(&[#(#texts),*], from)?;
                #OK(#variant { #(#labels: #loaded),* })
            }
        },
    )
}
