//! `state_data()` and the structs that it returns.
//!
//! The structs are generic over their fields, since a module inside a function cannot name the
//! user's types.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::common::contents;
use crate::emit::common::context::Context;
use crate::emit::common::names::{NONE, OPTION, SOME, ident, respanned};
use crate::emit::common::nodes::data_field;
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::emit::docs::documented;
use crate::emit::observe::reports;
use crate::lean::Lean;
use crate::model::{ROOT, StateId};
use crate::ordered::Set;
use crate::spelling::{self, with_underscores};
use crate::syntax::Datum;

/// One datum for each name.
fn named_data<'a>(cx: &Context<'a>) -> Vec<&'a Datum> {
    let mut seen = Set::new();
    cx.tree
        .states
        .iter()
        .concat_map(|state| &state.data)
        .filter(|datum| seen.insert(spelling::text(&datum.name)))
        .gather()
}

/// The data of `state` and its ancestors, outermost first.
pub fn data_around<'a>(cx: &Context<'a>, state: StateId) -> Vec<(StateId, &'a Datum)> {
    cx.tree
        .path(ROOT, state)
        .into_iter()
        .concat_map(|owner| cx.tree[owner].data.iter().map(move |datum| (owner, datum)))
        .gather()
}

/// The innermost of `leaf` and its ancestors that has data.
pub fn data_owner(cx: &Context, leaf: StateId) -> Option<StateId> {
    cx.tree.lineage(leaf).find(|&state| !cx.tree[state].data.is_empty())
}

fn all_data_type(cx: &Context) -> Ident {
    ident(&with_underscores("StateData", |name| {
        cx.tree.states.iter().any(|state| state.name == name && !state.data.is_empty())
    }))
}

pub fn data_module(cx: &Context) -> Option<TokenStream> {
    cx.tree.has_data().then_some(())?;
    let owners: Set<StateId> = cx.tree.leaves.iter().filter_map(|&leaf| data_owner(cx, leaf)).gather();
    let per_state = owners.into_iter().map(|owner| {
        let doc = format!("References to the data of `{}` and its ancestors.", cx.tree[owner].name);
        data_struct(
            &cx.states.variant(owner),
            &doc,
            &data_around(cx, owner).into_iter().map(|(_, datum)| datum).gather::<Vec<_>>(),
        )
    });
    let all = data_struct(
        &all_data_type(cx),
        "An `Option` of a reference for each data name, which is `Some` while its state is active.",
        &named_data(cx),
    );
    Some(quote! {
        /// What `state_data()` and `state_data_mut()` return.
        pub mod data { #all #(#per_state)* }
    })
}

/// Runs `visit` with a reference to each datum of the active states inside `parent`.
pub fn each_active_datum(
    cx: &Context,
    parent: StateId,
    access: Access,
    visit: &dyn Fn(&Datum, TokenStream) -> TokenStream,
) -> TokenStream {
    let (node, borrow) = (cx.nodes.node(parent), access.borrow());
    let arms = cx.nodes.stored_children(parent).filter_map(|child| {
        let inner = cx.nodes.node(child);
        let own = cx.tree[child].data.iter().map(|datum| {
            let field = data_field(datum);
            visit(datum, quote!(#borrow #inner.#field))
        });
        let body: TokenStream = own.chain([each_active_datum(cx, child, access, visit)]).gather();
        (!body.is_empty()).then(|| (cx.nodes.slot_field(child), cx.nodes.filled_slot(child, &inner), body))
    });
    let arms: Vec<(Ident, TokenStream, TokenStream)> = arms.gather();
    if cx.tree[parent].is_parallel || arms.len() < 2 {
        return arms
            .iter()
            .map(|(field, pattern, body)| quote!(if let #pattern = #borrow #node.#field { #body }))
            .gather();
    }
    let arms = arms.iter().map(|(_, pattern, body)| quote!(#pattern => { #body }));
    quote!(match #borrow #node.child { #(#arms)* _ => {} })
}

pub fn data_methods(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.tree.has_data().then_some(())?;
    let (module, name, data) = (&cx.names.module, all_data_type(cx), named_data(cx));
    let methods = ACCESSORS.map(|(method, access, doc)| {
        // With these, rustc suggests `state_data` to someone who guesses `hero.hp()`.
        let names = data.iter().map(|datum| crate::spelling::text(&datum.name));
        let aliases: Vec<String> = names.filter(|name| method == "state_data" && name != method).gather();
        let (method, borrow, open) = (ident(method), access.borrow(), contents::open_core(cx, routines, access));
        let fields = data.iter().map(|datum| respanned(&datum.name)).map(|field| quote!(#field: #NONE));
        let types = data.iter().map(|datum| &datum.ty).map(|ty| quote!(#OPTION<#borrow #ty>));
        let fill = each_active_datum(cx, ROOT, access, &|datum, value| {
            let field = respanned(&datum.name);
            quote!(data.#field = #SOME(#value);)
        });
        let report = reports::report_loan(cx, access);
        quote! {
            #[doc = #doc]
            #(#[doc(alias = #aliases)])*
            #[inline]
            #[must_use]
            pub const fn #method(#borrow self) -> #module::data::#name<#(#types),*> {
                #open
                #report
                let mut data = #module::data::#name { #(#fields,)* };
                #fill
                data
            }
        }
    });
    Some(quote!(#(#methods)*))
}

pub const ACCESSORS: [(&str, Access, &str); 2] = [
    ("state_data", Access::Shared, "The data of the active states."),
    ("state_data_mut", Access::Mutable, "The data of the active states, to change in place."),
];

fn data_struct(name: &Ident, doc: &str, data: &[&Datum]) -> TokenStream {
    let types: Vec<Ident> = (0..data.len()).map(|index| format_ident!("_{index}")).gather();
    let fields = data.iter().map(|datum| {
        let (attributes, name) = (
            documented(&datum.attributes, &[], &format!("The state data `{}`.", datum.name), ""),
            respanned(&datum.name),
        );
        quote!(#attributes pub #name)
    });
    quote! {
        #[doc = #doc]
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        pub struct #name<#(#types),*> { #(#fields: #types,)* }
    }
}
