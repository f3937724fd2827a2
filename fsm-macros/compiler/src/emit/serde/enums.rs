//! The impls of the enums, which are saved by name.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::bounds::Bounds;
use super::impls::{Serde, nested};
use crate::emit::common::context::Context;
use crate::emit::common::generics::Scope;
use crate::emit::common::kept_events;
use crate::emit::common::names::{self, NONE, OK, OPTION, SOME, STR, USIZE};
use crate::emit::common::pieces::number;
use crate::emit::machine::kept;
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
        #[doc(hidden)]
        impl #save::Variants for #ty {
            const NAMES: &'static [&'static #STR] = &[#(#texts),*];
            fn variant_name(&self) -> &'static #STR { Self::name(self) }
        }
        #[doc(hidden)]
        impl<#de> #save::LoadVariant<#de> for #ty { #signature { #OK([#(Self::#variants),*][index]) } }
    }
}

/// A payload that cannot be saved takes only these impls away, unless a row defers its event.
pub fn events(cx: &Context, serde: &Serde) -> TokenStream {
    let (Serde { save, de, .. }, ty) = (serde, &cx.signatures.event);
    let (bounds, scope) = (&Bounds::of_payloads(cx, serde), cx.signatures.event_scope());
    let variants: Vec<_> = cx.model.event_ids().map(|event| (event, cx.events.variant(event))).gather();
    let deserialize = serde.deserialize(&bounds.for_loading(&scope, de), ty, &quote!(#save::load_event(from)));
    let impls =
        event_impls(cx, serde, bounds, &Events { scope, ty, variants, name: quote!(Self::name), otherwise: None });
    quote!(#impls #deserialize)
}

/// The same for the enum of the events that can be kept, which are saved as they are on their own.
pub fn kept_events(cx: &Context, serde: &Serde) -> Option<TokenStream> {
    cx.plan.kept.first()?;
    let (private, scope, ty) = (&cx.names.private, cx.signatures.scopes.machine.clone(), &kept::kept_enum(cx));
    let variants = cx.plan.kept.iter().map(|&event| (event, kept_events::variant(cx, event))).gather();
    let events = Events {
        scope,
        ty,
        variants,
        name: quote!(#private::KeptEvent::name),
        otherwise: kept_events::phantom_arm(cx),
    };
    Some(event_impls(cx, serde, &Bounds::of_data(cx, serde), &events))
}

/// An enum of events.
struct Events<'a> {
    scope: Scope,
    ty: &'a TokenStream,
    /// Each with its path.
    variants: Vec<(EventId, TokenStream)>,
    /// The function that gives a value's name, and the arm for any further variant.
    name: TokenStream,
    otherwise: Option<TokenStream>,
}

fn event_impls(cx: &Context, serde: &Serde, bounds: &Bounds, events: &Events) -> TokenStream {
    let (Serde { save, de, .. }, Events { scope, ty, variants, name, otherwise }) = (serde, events);
    let arms =
        variants.iter().enumerate().map(|(index, (event, path))| event_arms(cx, serde, bounds, (*event, path), index));
    let (saved, loaded): (Vec<_>, Vec<_>) = arms.unzip();
    let serialize = serde.serialize(&bounds.for_saving(scope, de), ty, &quote!(match *self { #(#saved)* #otherwise }));
    let head = bounds.for_loading(scope, de).with_lifetime(Some(de)).impl_of(&quote!(#save::LoadVariant<#de> for #ty));
    let (signature, private) =
        (serde.reader("with_payload", &quote!(index: #USIZE,), &quote!(Self)), &cx.names.private);
    let (naming, texts) = (
        scope.impl_of(&quote!(#save::Variants for #ty)),
        variants.iter().map(|(event, _)| &cx.model.event(*event).name),
    );
    let with_payload =
        (0..variants.len()).filter(|&index| cx.model.event(variants[index].0).declared.payload.is_some()).map(number);
    quote! {
        #serialize

        #[doc(hidden)]
        #naming {
            const NAMES: &'static [&'static #STR] = &[#(#texts),*];
            const WITH_PAYLOAD: &'static [#USIZE] = &[#(#with_payload),*];

            fn variant_name(&self) -> &'static #STR { #name(self) }
        }

        #[doc(hidden)]
        #head {
            #signature { match index { #(#loaded)* _ => #private::impossible() } }
        }
    }
}

fn event_arms(
    cx: &Context,
    serde: &Serde,
    bounds: &Bounds,
    (id, variant): (EventId, &TokenStream),
    index: usize,
) -> (TokenStream, TokenStream) {
    let (save, event, index) = (&serde.save, cx.model.event(id), number(index));
    let name = &event.name;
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
