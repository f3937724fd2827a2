//! Pieces of impls that the machine and the wrappers share.

use proc_macro2::TokenStream;
use quote::quote;

use super::context::Context;
use super::generics::Scope;

/// The `use<…>` of an iterator that a method returns.
pub fn captures(cx: &Context, borrows_self: bool) -> TokenStream {
    let (lifetime, generics) = (borrows_self.then(|| quote!('_,)), cx.signatures.scopes.machine.each_argument());
    quote!(use<#lifetime #(#generics),*>)
}

pub fn deref_impl(scope: &Scope, ty: &TokenStream, target: &TokenStream, body: &TokenStream) -> TokenStream {
    let head = scope.impl_of(&quote!(::core::ops::Deref for #ty));
    quote! {
        #head {
            type Target = #target;
            #[inline]
            fn deref(&self) -> &#target { #body }
        }
    }
}
