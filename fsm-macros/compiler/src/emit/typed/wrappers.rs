//! The typed wrappers, and the enum of them.
//!
//! Their module holds only shells. The impls stand outside it, where they can name the user's
//! types even inside a function.

use proc_macro2::TokenStream;
use quote::quote;

use super::{calls, conversions, types};
use crate::analyse::outcomes::Outcomes;
use crate::emit::common::context::Context;
use crate::emit::common::names::Names;
use crate::emit::common::pieces::{Output, number};
use crate::emit::common::routines::Routines;
use crate::emit::docs::{Docs, doc_attribute};
use crate::emit::machine::{self, data};

pub fn wrappers(cx: &Context, docs: &Docs, routines: &mut Routines, outcomes: Option<&Outcomes>) -> Output {
    if cx.model.machine.options.no_typed && outcomes.is_some() {
        return Output { items: module_without_wrappers(cx).unwrap_or_default(), impls: TokenStream::new() };
    }
    let Names { visibility, machine, module, typed, .. } = cx.names;
    let (leaves, is_broken, shell_visibility) = (&cx.tree.leaves, outcomes.is_none(), cx.names.visibility_within(1));
    let generics = types::shell_generics(cx, &quote!(__link::#machine));
    let shells = leaves.iter().map(|&leaf| {
        let (name, proof, doc) = (
            cx.states.variant(leaf),
            types::proof(cx, &number(cx.tree[leaf].leaves.start)),
            doc_attribute(&docs.wrapper(leaf)),
        );
        quote! {
            #doc
            #shell_visibility struct #name #generics {
                pub(super) private: #proof,
            }
        }
    });
    let Output { items: enums, impls: calls } = calls::typed_calls(cx, docs, routines, outcomes);
    let outcome_module = if is_broken {
        Some(quote!(
            pub type outcome = <() as __link::__Broken>::Error;
        ))
    } else {
        let doc = "What a typed call returns where the table allows several outcomes.";
        (!enums.is_empty()).then(|| quote!(#[doc = #doc] pub mod outcome { #enums }))
    };
    let (data, Output { items: link, impls: link_impl }) = (data::data_module(cx), link(cx, is_broken));
    let scope_of_links = docs.copies_links().then(|| {
        quote!(
            #[allow(unused_imports)]
            use super::*;
        )
    });
    let module_doc = format!("One typed wrapper for each state of [`{machine}`].");
    let typed_doc = format!("A [`{machine}`] as the typed wrapper of its state.");
    let (typed_generics, variants) =
        (types::shell_generics(cx, &quote!(#machine)), types::wrapper_variants(cx, leaves, &quote!(#module)));
    let wrappers = leaves.iter().map(|&leaf| conversions::wrapper_traits(cx, leaf, is_broken));
    let (provable, typed_traits) = (
        conversions::provable_impl(cx, routines),
        conversions::wrapper_enum_traits(cx, &quote!(#typed), leaves, is_broken),
    );
    Output {
        items: quote! {
            #[doc = #module_doc]
            #visibility mod #module { #scope_of_links #(#shells)* #outcome_module #data #link }

            #[doc = #typed_doc]
            #visibility enum #typed #typed_generics { #variants }
        },
        impls: quote!(#link_impl #provable #calls #(#wrappers)* #typed_traits),
    }
}

/// For the option `no_typed`, if the runtime form needs the module.
fn module_without_wrappers(cx: &Context) -> Option<TokenStream> {
    let (Names { visibility, machine, module, .. }, data) = (cx.names, data::data_module(cx));
    let link = machine::misplaced_groups(cx).map(|groups| quote!(#[doc(hidden)] pub mod __link { #groups }));
    let doc =
        if data.is_some() { doc_attribute(&format!("The data of [`{machine}`].")) } else { quote!(#[doc(hidden)]) };
    (data.is_some() || link.is_some()).then(|| quote!(#doc #visibility mod #module { #data #link }))
}

/// Lets the module name the machine, through a trait that is implemented outside it.
fn link(cx: &Context, is_broken: bool) -> Output {
    let (Names { machine, module, error_type, .. }, scope) = (cx.names, &cx.signatures.scopes.machine);
    let (visibility, ty, arguments) = (cx.names.visibility_within(2), &cx.signatures.machine, scope.arguments());
    let (generics, alias_generics, phantom) = (scope.unbounded().declared(), scope.bare().declared(), scope.phantom());
    let head = scope.impl_of(&quote!(#module::__link::__Link for #module::__link::__Marker #arguments));
    let groups = machine::misplaced_groups(cx);
    let broken = is_broken.then(|| {
        quote!(
            pub trait __Broken {
                type Error;
            }
        )
    });
    let broken_impl = is_broken.then(|| quote!(impl #module::__link::__Broken for () { type Error = #error_type; }));
    Output {
        items: quote! {
            #[doc(hidden)]
            pub mod __link {
                pub trait __Link { type Machine; }
                #visibility struct __Marker #generics(#phantom);
                pub type #machine #alias_generics = <__Marker #arguments as __Link>::Machine;
                #broken
                #groups
            }
        },
        impls: quote!(#head { type Machine = #ty; } #broken_impl),
    }
}
