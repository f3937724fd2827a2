//! The types that hold data and stacks, and the ways into them.
//!
//! *Nodes* mirror the part of the tree that has data or a stack: siblings share an enum, and a region is an `Option`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::names::{NONE, Names, SOME, ident};
use super::pieces::number;
use super::signatures::Signatures;
use crate::analyse::Plan;
use crate::lean::Lean;
use crate::model::{ROOT, StateId, Tree};
use crate::spelling;
use crate::syntax::Datum;

pub struct Nodes<'a> {
    pub plan: &'a Plan<'a>,
    pub tree: &'a Tree,
    pub names: &'a Names,
    pub signatures: &'a Signatures,
}

pub fn data_field(datum: &Datum) -> Ident {
    format_ident!("data_{}", spelling::text(&datum.name))
}

impl Nodes<'_> {
    pub fn saved_type(&self, parent: StateId) -> TokenStream {
        let (private, state, slots) = (&self.names.private, &self.names.state, &self.plan.slots);
        let arguments = self.signatures.scopes.machine.arguments();
        let data = self.child_type(parent).map_or(quote!(()), |child| quote!(#child #arguments));
        let [rest, clocks, timers] =
            [slots.lanes.of(parent).len() - 1, slots.clocks.inside(parent).len(), slots.timers.inside(parent).len()]
                .map(number);
        let time = if slots.keeps_time { quote!(#private::TimeSlots<#clocks, #timers>) } else { quote!(()) };
        quote!(#private::Saved<#state, #rest, #time, #data>)
    }

    pub fn hidden_type(&self, kind: &str, state: StateId) -> Ident {
        self.names.hidden(&format!("{kind}{}", if state == ROOT { "" } else { &self.tree[state].name }))
    }

    pub fn node_type(&self, state: StateId) -> TokenStream {
        let (name, arguments) = (self.hidden_type("Node", state), self.signatures.scopes.machine.arguments());
        quote!(#name #arguments)
    }

    /// The field that makes the core or a node use the machine's generics, in a struct expression.
    pub fn phantom_field(&self) -> Option<TokenStream> {
        let projections = self.projections_value();
        self.signatures.scopes.machine.phantom().map(|_| quote!(generics: ::core::marker::PhantomData, #projections))
    }

    /// The same in a definition.
    pub fn phantom_declaration(&self) -> Option<TokenStream> {
        let projections = self.projections_declaration();
        self.signatures.scopes.machine.phantom().map(|phantom| quote!(generics: #phantom, #projections))
    }

    pub fn projections_value(&self) -> Option<TokenStream> {
        self.signatures.projections.as_ref().map(|_| quote!(__projections: ::core::marker::PhantomData,))
    }

    pub fn projections_declaration(&self) -> Option<TokenStream> {
        self.signatures.projections.as_ref().map(|phantom| quote!(__projections: #phantom,))
    }

    pub fn stored_children(&self, parent: StateId) -> impl Iterator<Item = StateId> {
        self.tree[parent].children.iter().copied().filter(|&child| self.plan.slots.stores(child))
    }

    /// The enum that holds the node of `parent`'s active child, if any child has one.
    pub fn child_type(&self, parent: StateId) -> Option<Ident> {
        let slots = &self.plan.slots;
        (slots.stores(parent) && !self.tree[parent].is_parallel && self.stored_children(parent).next().is_some())
            .then(|| self.hidden_type("Child", parent))
    }

    /// The field of its parent's node that `state` goes into.
    pub fn slot_field(&self, state: StateId) -> Ident {
        if self.tree.is_region(state) {
            format_ident!("region_{}", spelling::snake_case(&self.tree[state].name))
        } else {
            format_ident!("child")
        }
    }

    /// Its variant in its parent's enum. With the state's own name, rustc would suggest importing it.
    pub fn variant(&self, state: StateId) -> Ident {
        format_ident!("In{}", self.tree[state].name)
    }

    /// That field holding `node`, as a value or a pattern.
    pub fn filled_slot(&self, state: StateId, node: &TokenStream) -> TokenStream {
        let (child, variant) = (self.hidden_type("Child", self.tree.parent(state)), self.variant(state));
        if self.tree.is_region(state) { quote!(#SOME(#node)) } else { quote!(#child::#variant(#node)) }
    }

    /// That field holding nothing, or `None` if there is no such field.
    pub fn vacant_slot(&self, state: StateId) -> Option<TokenStream> {
        if self.tree.is_region(state) {
            return self.plan.slots.stores(state).then(|| quote!(#NONE));
        }
        self.child_type(self.tree.parent(state)).map(|child| quote!(#child::Vacant))
    }

    /// One stored child for each slot in the node of `parent`.
    pub fn slot_holders(&self, parent: StateId) -> Vec<StateId> {
        self.stored_children(parent).take(if self.tree[parent].is_parallel { usize::MAX } else { 1 }).gather()
    }

    /// The fields of the node of `state`, in the order in which they are dropped.
    pub fn fields(&self, state: StateId) -> Vec<Ident> {
        let slots = self.slot_holders(state).into_iter().rev().map(|holder| self.slot_field(holder));
        let stack = self.plan.stacks.contains_key(&state).then(|| ident("stack"));
        slots.chain(stack).chain(self.tree[state].data.iter().map(data_field)).gather()
    }

    /// A new node for `state`. `child` gives the value of a slot, from any state that uses it.
    pub fn new_node(
        &self,
        state: StateId,
        data: &[TokenStream],
        child: impl Fn(StateId) -> Option<TokenStream>,
    ) -> TokenStream {
        let (private, node, phantom) = (&self.names.private, self.hidden_type("Node", state), self.phantom_field());
        let fields = self.tree[state].data.iter().map(data_field);
        let slots = self.slot_holders(state).into_iter().map(|holder| {
            let (field, value) = (self.slot_field(holder), child(holder).or_else(|| self.vacant_slot(holder)));
            quote!(#field: #value,)
        });
        let stack = self.plan.stacks.contains_key(&state).then(|| quote!(stack: #private::Stack::empty(),));
        quote!(#node { #(#fields: #data,)* #(#slots)* #stack #phantom })
    }

    /// The place of a node that `descend` has bound.
    pub fn node(&self, state: StateId) -> TokenStream {
        if state == ROOT {
            return quote!(machine.store);
        }
        let name = format_ident!("in_{}", spelling::snake_case(&self.tree[state].name));
        quote!(#name)
    }

    /// Binds the nodes from the top down to `inner`.
    pub fn descend(&self, inner: StateId, borrow: &TokenStream) -> TokenStream {
        let private = &self.names.private;
        let steps = self.tree.path(ROOT, inner).into_iter().map(|state| {
            let (parent, field, pattern) = (
                self.node(self.tree.parent(state)),
                self.slot_field(state),
                self.filled_slot(state, &self.node(state)),
            );
            quote!(let #pattern = #borrow #parent.#field else { #private::impossible() };)
        });
        steps.gather()
    }
}
