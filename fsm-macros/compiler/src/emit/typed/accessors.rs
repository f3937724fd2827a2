//! `state_data()` on a wrapper.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::common::context::Context;
use crate::emit::common::names::{ident, respanned};
use crate::emit::common::nodes::data_field;
use crate::emit::common::pieces::Access;
use crate::emit::machine::data::{self, ACCESSORS};
use crate::emit::observe::reports;
use crate::model::StateId;

/// The same methods for the wrapper of `leaf`, which knows what is active.
pub fn wrapper_data_methods(cx: &Context, leaf: StateId) -> Option<TokenStream> {
    let (module, machine, owner) = (&cx.names.module, &cx.signatures.machine, data::data_owner(cx, leaf)?);
    let (name, data) = (cx.states.variant(owner), data::data_around(cx, owner));
    let methods = ACCESSORS.map(|(method, access, doc)| {
        let (method, borrow, getter) =
            (ident(method), access.borrow(), ident(if access == Access::Mutable { "machine_mut" } else { "machine" }));
        let (types, steps) = (data.iter().map(|(_, datum)| &datum.ty), cx.nodes.descend(owner, &borrow));
        let fields = data.iter().map(|&(state, datum)| {
            let (name, node, field) = (respanned(&datum.name), cx.nodes.node(state), data_field(datum));
            quote!(#name: #borrow #node.#field)
        });
        let report = reports::report_loan(cx, access);
        quote! {
            #[doc = #doc]
            #[inline]
            #[must_use]
            pub fn #method(#borrow self) -> #module::data::#name<#(#borrow #types),*> {
                let machine = #borrow self.private.#getter::<#machine>().__core;
                #report
                #steps
                #module::data::#name { #(#fields,)* }
            }
        }
    });
    Some(quote!(#(#methods)*))
}
