//! The outlines of serde's impls.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use crate::emit::common::generics::Scope;
use crate::emit::common::names::{self, RESULT};

/// `(a, (b, ()))`, as a value, a type or a pattern.
pub fn nested(items: &[impl ToTokens]) -> TokenStream {
    items.iter().rev().fold(quote!(()), |rest, item| quote!((#item, #rest)))
}

pub struct Serde {
    /// `fsm_core::__private::save`.
    pub save: TokenStream,
    pub de: syn::Lifetime,
    /// The type parameter for a serializer or a deserializer.
    pub format: Ident,
}

impl Serde {
    /// `body` writes `self` to `to`.
    pub fn serialize(&self, scope: &Scope, ty: &TokenStream, body: &TokenStream) -> TokenStream {
        let Self { save, format, .. } = self;
        let head = scope.impl_of(&quote!(#save::Serialize for #ty));
        let output = quote!(#RESULT<#format::Ok, #format::Error>);
        quote!(#head { fn serialize<#format: #save::Serializer>(&self, to: #format) -> #output { #body } })
    }

    /// The signature of a function whose last parameter is the deserializer `from`.
    pub fn reader(&self, name: &str, parameters: &TokenStream, output: &TokenStream) -> TokenStream {
        let (Self { save, de, format, .. }, name) = (self, names::ident(name));
        let output = quote!(#RESULT<#output, #format::Error>);
        quote!(fn #name<#format: #save::Deserializer<#de>>(#parameters from: #format) -> #output)
    }

    pub fn deserialize(&self, scope: &Scope, ty: &TokenStream, body: &TokenStream) -> TokenStream {
        let Self { save, de, .. } = self;
        let head = scope.with_lifetime(Some(de)).impl_of(&quote!(#save::Deserialize<#de> for #ty));
        let signature = self.reader("deserialize", &quote!(), &quote!(Self));
        quote!(#head { #signature { #body } })
    }
}
