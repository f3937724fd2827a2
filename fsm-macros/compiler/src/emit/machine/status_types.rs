//! The enums of the option `status`: one for the machine and one for each region, each also with references.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::common::context::Context;
use crate::emit::common::generics::Scope;
use crate::emit::common::names::{self, CLONE, ident, respanned};
use crate::emit::common::pieces::Output;
use crate::emit::docs::documented;
use crate::lean::Lean;
use crate::model::{ROOT, StateId};
use crate::spelling;
use crate::syntax::{Datum, Derives};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    Values,
    References,
}

/// The enum for the root or for a region.
#[derive(Clone, Copy)]
pub struct StatusEnum<'a> {
    pub cx: &'a Context<'a>,
    pub top: StateId,
    pub holding: Holding,
}

impl<'a> StatusEnum<'a> {
    pub fn name(self) -> Ident {
        let region = if self.top == ROOT { "" } else { &self.cx.tree[self.top].name };
        let suffix = if self.holding == Holding::References { "Ref" } else { "" };
        ident(&self.cx.model.machine.type_name(&format!("{region}Status{suffix}")))
    }

    pub fn of(self, region: StateId) -> Self {
        Self { top: region, ..self }
    }

    /// Its generics, with `lifetime` if it has a reference.
    fn scope(self, lifetime: &syn::Lifetime) -> Scope {
        let tree = self.cx.tree;
        let types: Vec<_> =
            tree.subtree(self.top).concat_map(|state| &tree[state].data).map(|datum| &datum.ty).gather();
        let borrows = self.holding == Holding::References && !types.is_empty();
        Scope::held_in(&self.cx.model.machine.generics, &types).with_lifetime(borrows.then_some(lifetime))
    }

    pub fn ty(self, lifetime: &syn::Lifetime) -> TokenStream {
        let (name, arguments) = (self.name(), self.scope(lifetime).arguments());
        quote!(#name #arguments)
    }

    /// The leaves and the parallel states that are its variants.
    pub fn variants(self) -> Vec<StateId> {
        let (tree, mut variants) = (self.cx.tree, Vec::<StateId>::new());
        for state in tree.subtree(self.top).filter(|&state| tree[state].is_leaf() || tree[state].is_parallel) {
            if variants.last().is_none_or(|&last| !tree.contains(last, state)) {
                variants.push(state);
            }
        }
        variants
    }

    /// The states that a variant stands for, outermost first.
    pub fn states(self, variant: StateId) -> Vec<StateId> {
        self.cx.tree.path(self.cx.tree.parent(self.top), variant)
    }

    pub fn data(self, variant: StateId) -> Vec<(StateId, &'a Datum)> {
        let tree = self.cx.tree;
        self.states(variant)
            .into_iter()
            .concat_map(|state| tree[state].data.iter().map(move |datum| (state, datum)))
            .gather()
    }

    /// The regions of a variant, each with its field.
    pub fn regions(self, variant: StateId) -> Vec<(StateId, Ident)> {
        let (tree, data) = (self.cx.tree, self.data(variant));
        let is_taken = |name: &str| data.iter().any(|(_, datum)| spelling::text(&datum.name) == name);
        tree[variant].children.iter().map(|&region| (region, names::snake(&tree[region].name, is_taken))).gather()
    }

    pub fn path(self, variant: StateId) -> TokenStream {
        let (name, variant) = (self.name(), self.cx.states.variant(variant));
        quote!(#name::#variant)
    }

    fn declaration(self, variant: StateId) -> TokenStream {
        let (cx, lifetime) = (self.cx, &self.cx.names.lifetime);
        let borrow = (self.holding == Holding::References).then(|| quote!(&#lifetime));
        let data = self.data(variant).into_iter().map(|(owner, datum)| {
            let doc = documented(&datum.attributes, &[], &format!("Data of `{}`.", cx.tree[owner].name), "");
            let (name, ty) = (respanned(&datum.name), &datum.ty);
            quote!(#doc #name: #borrow #ty,)
        });
        let regions = self.regions(variant).into_iter().map(|(region, field)| {
            let (doc, ty) = (format!("The region `{}`.", cx.tree[region].name), self.of(region).ty(lifetime));
            quote!(#[doc = #doc] #field: #ty,)
        });
        let fields = Some(data.chain(regions).gather::<TokenStream>()).filter(|fields| !fields.is_empty()).into_iter();
        let (doc, name) = (format!("`{}` is active.", cx.tree[variant].name), cx.states.variant(variant));
        quote!(#[doc = #doc] #name #({ #fields })*,)
    }

    pub fn definition(self) -> Output {
        let (cx, visibility, machine) = (self.cx, &self.cx.names.visibility, &self.cx.names.machine);
        let (name, scope, ty) = (self.name(), self.scope(&cx.names.lifetime), self.ty(&cx.names.lifetime));
        let whose = if self.top == ROOT {
            format!("[`{machine}`]")
        } else {
            format!("the region `{}` of [`{machine}`]", cx.tree[self.top].name)
        };
        let (doc, is_owned) = match self.holding {
            Holding::Values => (format!("A state of {whose}, with its data."), true),
            Holding::References => (format!("A state of {whose}, with references to its data."), false),
        };
        let derives = if cx.tree.has_data() {
            let traits = ["Debug", "PartialEq", "Eq", "Hash", "Clone", "Copy"];
            Derives::of(&cx.model.machine.attributes).only(&traits[..if is_owned { 6 } else { 4 }])
        } else {
            let copy = is_owned.then(|| quote!(#CLONE, ::core::marker::Copy));
            quote!(#[derive(::core::fmt::Debug, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash, #copy)])
        };
        // A derive would ask that the data be `Copy` too.
        let [clone, copy] =
            [quote!(#CLONE), quote!(::core::marker::Copy)].map(|name| scope.impl_of(&quote!(#name for #ty)));
        let impls = if is_owned {
            quote!()
        } else {
            quote! {
                #[allow(clippy::expl_impl_clone_on_copy)]
                #clone { #[inline] fn clone(&self) -> Self { *self } }
                #copy {}
            }
        };
        let (generics, bounds, variants) =
            (scope.declared(), scope.where_clause(), self.variants().into_iter().map(|it| self.declaration(it)));
        Output {
            items: quote! {
                #[doc = #doc]
                #derives #[allow(dead_code)] #visibility enum #name #generics #bounds { #(#variants)* }
            },
            impls,
        }
    }
}
