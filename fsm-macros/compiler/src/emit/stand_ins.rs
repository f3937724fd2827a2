//! What is generated for a table with errors, so that the rest of the user's file stays quiet.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::common::names::{Names, ident};
use crate::spelling;

/// Reports `error` from inside a type. rustc then accepts any use of that type in silence.
pub fn error_type(name: &Ident, error: &TokenStream) -> TokenStream {
    quote!(type #name = <[(); #error] as ::core::ops::Deref>::Target;)
}

/// Every name that the table could have defined, as that type.
pub fn stand_ins(names: &Names) -> TokenStream {
    let Names { visibility, machine, state, group, event, typed, module, error_type, holder, .. } = names;
    let states = names
        .words
        .iter()
        .filter(|word| !spelling::is_reserved(word) && !spelling::is_keyword(word) && !word.contains('$'))
        .map(|word| ident(word));
    // A bare `Group` may well be a type of the user's.
    let types = [state, group, event, typed]
        .into_iter()
        .filter(|name| *name != group || names.words.contains("tag") || machine != "Machine");
    quote! {
        #visibility type #machine = #error_type;
        #(#visibility type #types = #error_type;)*
        #visibility mod #module {
            pub trait __Link { type Error; }
            pub type outcome = <() as __Link>::Error;
            #(pub type #states<#holder = ()> = <#holder as __Link>::Error;)*
        }
        impl<#holder> #module::__Link for #holder { type Error = #error_type; }
    }
}
