//! What saving asks of the types of data.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::common::context::Context;
use crate::emit::common::generics::{self, Scope};
use crate::ordered::Set;
use crate::syntax::Type;

/// Each type of data, once.
fn data_types<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a Type> {
    let (mut seen, states) = (Set::new(), cx.tree.states.iter());
    states.flat_map(|state| &state.data).map(|datum| &datum.ty).filter(move |ty| seen.insert(ty.text()))
}

/// A type that cannot be saved fails only this check, since the impls have it as a bound.
pub fn data_check(cx: &Context) -> Option<TokenStream> {
    let (names, generics) = (cx.names, &cx.model.machine.generics);
    let ([check, any], core) = (["saved", "T"].map(|name| names.fresh(name)), &names.core);
    let types: Vec<&Type> =
        data_types(cx).filter(|ty| generics::mentioned(generics, &quote!(#ty)).is_empty()).collect();
    (!types.is_empty()).then(|| {
        quote! {
            const _: () = {
                const fn #check<#any: #core::Savable>() {}
                #(#check::<#types>();)*
            };
        }
    })
}

pub fn bounded(cx: &Context, binder: &TokenStream, bound: &TokenStream) -> Scope {
    cx.signatures.scopes.machine.clone().requiring(data_types(cx).map(|ty| quote!(#binder #ty: #bound)))
}
