//! What is generated for a table with errors, so that the rest of the user's file stays quiet.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::common::generics::Scope;
use super::common::names::{Names, ident, respanned};
use super::common::traits::deref_impl;
use crate::lean::Lean;
use crate::ordered::Set;
use crate::spelling;
use crate::syntax::{Derives, Table};

/// Reports `error` from inside a type. rustc then accepts any use of that type in silence.
pub fn error_type(name: &Ident, error: &TokenStream) -> TokenStream {
    quote!(type #name = <[(); #error] as ::core::ops::Deref>::Target;)
}

/// Lets the hosts of a part with mistakes have that type too.
pub fn silence_for_hosts(names: &Names) -> TokenStream {
    let Names { core, machine, error_type, .. } = names;
    quote!(impl #core::PartType<'static, 0> for #machine { type Type = #error_type; })
}

/// That type, in a host of the part at `path`.
pub fn silenced_by(names: &Names, path: &TokenStream) -> TokenStream {
    let Names { core, error_type, .. } = names;
    quote!(type #error_type = <#path as #core::PartType<'static, 0>>::Type;)
}

/// An event enum whose fields have that type. It is needed only for a variant with named fields, which rustc
/// looks up before it sees that the type is an error.
pub fn stand_in_events(names: &Names, table: &Table) -> Option<TokenStream> {
    let (Names { visibility, event, error_type, .. }, list, mut seen) = (names, table.events.as_ref()?, Set::new());
    list.items.iter().concat_map(|event| &event.payload).find(|payload| payload.is_named)?;
    let variants = list.items.iter().filter(|event| seen.insert(spelling::text(&event.name))).map(|event| {
        let (name, labels) = (respanned(&event.name), event.payload.iter().concat_map(|payload| payload.labels()));
        let fields = labels.map(|label| label.map_or(quote!(#error_type), |label| quote!(#label: #error_type)));
        match &event.payload {
            None => quote!(#name),
            Some(payload) if payload.is_named => quote!(#name { #(#fields),* }),
            Some(_) => quote!(#name(#(#fields),*)),
        }
    });
    let derives = Derives::of(&list.attributes).only(&["Clone", "Copy", "Debug", "PartialEq", "Eq", "Hash"]);
    let any_method = deref_impl(&Scope::default(), &quote!(#event), &quote!(#error_type), &quote!(loop {}));
    Some(quote!(#derives #visibility enum #event { #(#variants,)* } #any_method))
}

/// Every name that the table could have defined, as that type.
pub fn stand_ins(names: &Names, event_enum: Option<TokenStream>) -> TokenStream {
    let Names { visibility, machine, state, group, event, typed, module, error_type, holder, .. } = names;
    let states = names
        .words
        .iter()
        .filter(|word| !spelling::is_reserved(word) && !spelling::is_keyword(word) && !word.contains('$'))
        .map(|word| ident(word));
    // A bare `Group` may well be a type of the user's.
    let types = [state, group, event]
        .into_iter()
        .chain((!names.is_part).then_some(typed))
        .chain(names.status.iter().flatten())
        .filter(|name| *name != event || event_enum.is_none())
        .filter(|name| *name != group || names.words.contains("tag") || machine != "Machine");
    if names.is_part {
        return quote!(#visibility struct #machine {} #(#visibility type #types = #error_type;)* #event_enum);
    }
    quote! {
        #visibility type #machine = #error_type;
        #(#visibility type #types = #error_type;)*
        #event_enum
        #visibility mod #module {
            pub trait __Link { type Error; }
            pub type outcome = <() as __Link>::Error;
            #(pub type #states<#holder = ()> = <#holder as __Link>::Error;)*
        }
        impl<#holder> #module::__Link for #holder { type Error = #error_type; }
    }
}
