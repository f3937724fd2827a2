//! The names and generics of the wrappers, and of the enums of them.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::emit::common::context::Context;
use crate::emit::common::generics::Scope;
use crate::emit::common::names::Names;
use crate::lean::Lean;
use crate::model::StateId;

/// The generics in the definition of a wrapper, or of an enum of them. `machine` is the machine's path from there.
pub fn shell_generics(cx: &Context, machine: &TokenStream) -> TokenStream {
    let (scope, holder) = (&cx.signatures.scopes.machine, &cx.names.holder);
    let arguments = scope.arguments();
    scope.unbounded().with(holder, quote!(#holder = #machine #arguments)).declared()
}

pub fn wrapper(cx: &Context, leaf: StateId) -> TokenStream {
    let (module, name) = (&cx.names.module, cx.states.variant(leaf));
    quote!(#module::#name)
}

/// The type at `path`, a wrapper or an enum of them, around `held`.
pub fn holding(cx: &Context, path: &TokenStream, held: &impl ToTokens) -> TokenStream {
    let arguments = cx.signatures.scopes.machine.arguments_and(held);
    quote!(#path #arguments)
}

/// The machine's generics, and `M: Holds<Hero>`.
pub fn holder_scope(cx: &Context) -> Scope {
    let (Names { core, holder, .. }, machine) = (cx.names, &cx.signatures.machine);
    cx.signatures.scopes.machine.with(holder, quote!(#holder: #core::Holds<#machine>))
}

/// The same, where `M` may be anything.
pub fn any_holder_scope(cx: &Context) -> Scope {
    cx.signatures.scopes.machine.with(&cx.names.holder, cx.names.holder.to_token_stream())
}

pub fn wrapper_variants(cx: &Context, leaves: &[StateId], module: &TokenStream) -> TokenStream {
    let variants = leaves.iter().map(|&leaf| {
        let (name, doc) = (cx.states.variant(leaf), format!("`{}` is active.", cx.tree[leaf].name));
        let wrapper = holding(cx, &quote!(#module::#name), &cx.names.holder);
        quote!(#[doc = #doc] #name(#wrapper),)
    });
    variants.gather()
}

/// What the wrapper of the leaf with this number holds.
pub fn proof(cx: &Context, leaf: &impl ToTokens) -> TokenStream {
    let (private, holder, witness) = (&cx.names.private, &cx.names.holder, cx.signatures.scopes.machine.witness());
    let witness = witness.into_iter();
    quote!(#private::Proof<#holder, #leaf #(, #witness)*>)
}
