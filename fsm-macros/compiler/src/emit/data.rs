//! `state_data()` and the structs that it returns.
//!
//! The structs are generic over their fields, since a module inside a function cannot name the
//! user's types.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Emitter;
use super::names::{NONE, OPTION, SOME, ident, respanned, with_underscores};
use super::storage::{Access, data_field, has_data};
use crate::model::{ROOT, StateId};
use crate::ordered::Set;
use crate::spelling;
use crate::syntax::Datum;

impl Emitter<'_> {
    /// One datum for each name.
    fn named_data(&self) -> Vec<&Datum> {
        let mut seen = Set::new();
        self.tree
            .states
            .iter()
            .flat_map(|state| &state.data)
            .filter(|datum| seen.insert(spelling::text(&datum.name)))
            .collect()
    }

    /// The data of `state` and its ancestors, outermost first.
    fn data_around(&self, state: StateId) -> Vec<(StateId, &Datum)> {
        self.tree
            .path(ROOT, state)
            .into_iter()
            .flat_map(|owner| self.tree[owner].data.iter().map(move |datum| (owner, datum)))
            .collect()
    }

    /// The innermost of `leaf` and its ancestors that has data.
    pub(super) fn data_owner(&self, leaf: StateId) -> Option<StateId> {
        self.tree.lineage(leaf).find(|&state| !self.tree[state].data.is_empty())
    }

    fn all_data_type(&self) -> Ident {
        ident(&with_underscores("StateData", |name| {
            self.tree.states.iter().any(|state| state.name == name && !state.data.is_empty())
        }))
    }

    pub(super) fn data_module(&self) -> Option<TokenStream> {
        has_data(self.plan).then_some(())?;
        let owners: Set<StateId> = self.tree.leaves.iter().filter_map(|&leaf| self.data_owner(leaf)).collect();
        let per_state = owners.into_iter().map(|owner| {
            let doc = format!("References to the data of `{}` and its ancestors.", self.tree[owner].name);
            data_struct(
                &self.variant(owner),
                &doc,
                &self.data_around(owner).into_iter().map(|(_, datum)| datum).collect::<Vec<_>>(),
            )
        });
        let all = data_struct(
            &self.all_data_type(),
            "An `Option` of a reference for each data name, which is `Some` while its state is active.",
            &self.named_data(),
        );
        Some(quote! {
            /// What `state_data()` and `state_data_mut()` return.
            pub mod data { #all #(#per_state)* }
        })
    }

    /// Runs `visit` with a reference to each datum of the active states inside `parent`.
    pub(super) fn each_active_datum(
        &self,
        parent: StateId,
        access: Access,
        visit: &dyn Fn(&Datum, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (node, borrow) = (self.node(parent), access.borrow());
        let arms = self.stored_children(parent).filter_map(|child| {
            let inner = self.node(child);
            let own = self.tree[child].data.iter().map(|datum| {
                let field = data_field(datum);
                visit(datum, quote!(#borrow #inner.#field))
            });
            let body: TokenStream = own.chain([self.each_active_datum(child, access, visit)]).collect();
            (!body.is_empty()).then(|| (self.slot_field(child), self.filled_slot(child, &inner), body))
        });
        let arms: Vec<(Ident, TokenStream, TokenStream)> = arms.collect();
        if self.tree[parent].is_parallel || arms.len() < 2 {
            return arms
                .iter()
                .map(|(field, pattern, body)| quote!(if let #pattern = #borrow #node.#field { #body }))
                .collect();
        }
        let arms = arms.iter().map(|(_, pattern, body)| quote!(#pattern => { #body }));
        quote!(match #borrow #node.child { #(#arms)* _ => {} })
    }

    pub(super) fn data_methods(&self) -> Option<TokenStream> {
        has_data(self.plan).then_some(())?;
        let (module, name, data) = (&self.names.module, self.all_data_type(), self.named_data());
        let methods = ACCESSORS.map(|(method, access, doc)| {
            // With these, rustc suggests `state_data` to someone who guesses `hero.hp()`.
            let names = data.iter().map(|datum| crate::spelling::text(&datum.name));
            let aliases: Vec<String> = names.filter(|name| method == "state_data" && name != method).collect();
            let (method, borrow, open) = (ident(method), access.borrow(), self.open_core(access));
            let fields = data.iter().map(|datum| respanned(&datum.name)).map(|field| quote!(#field: #NONE));
            let types = data.iter().map(|datum| &datum.ty).map(|ty| quote!(#OPTION<#borrow #ty>));
            let fill = self.each_active_datum(ROOT, access, &|datum, value| {
                let field = respanned(&datum.name);
                quote!(data.#field = #SOME(#value);)
            });
            quote! {
                #[doc = #doc]
                #(#[doc(alias = #aliases)])*
                #[inline]
                #[must_use]
                pub const fn #method(#borrow self) -> #module::data::#name<#(#types),*> {
                    #open
                    let mut data = #module::data::#name { #(#fields,)* };
                    #fill
                    data
                }
            }
        });
        Some(quote!(#(#methods)*))
    }

    /// The same methods for the wrapper of `leaf`, which knows what is active.
    pub(super) fn wrapper_data_methods(&self, leaf: StateId) -> Option<TokenStream> {
        let (module, machine, owner) = (&self.names.module, &self.signatures.machine, self.data_owner(leaf)?);
        let (name, data) = (self.variant(owner), self.data_around(owner));
        let methods = ACCESSORS.map(|(method, access, doc)| {
            let (method, borrow, getter) = (
                ident(method),
                access.borrow(),
                ident(if access == Access::Mutable { "machine_mut" } else { "machine" }),
            );
            let (types, steps) = (data.iter().map(|(_, datum)| &datum.ty), self.descend(owner, &borrow));
            let fields = data.iter().map(|&(state, datum)| {
                let (name, node, field) = (respanned(&datum.name), self.node(state), data_field(datum));
                quote!(#name: #borrow #node.#field)
            });
            quote! {
                #[doc = #doc]
                #[inline]
                #[must_use]
                pub fn #method(#borrow self) -> #module::data::#name<#(#borrow #types),*> {
                    let machine = #borrow self.__proof.#getter::<#machine>().__core;
                    #steps
                    #module::data::#name { #(#fields,)* }
                }
            }
        });
        Some(quote!(#(#methods)*))
    }
}

pub const ACCESSORS: [(&str, Access, &str); 2] = [
    ("state_data", Access::Shared, "The data of the active states."),
    ("state_data_mut", Access::Mutable, "The data of the active states, to change in place."),
];

fn data_struct(name: &Ident, doc: &str, data: &[&Datum]) -> TokenStream {
    let types: Vec<Ident> = (0..data.len()).map(|index| format_ident!("_{index}")).collect();
    let fields = data.iter().map(|datum| {
        let (attributes, name) = (
            super::docs::documented(&datum.attributes, &[], &format!("The state data `{}`.", datum.name), ""),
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
