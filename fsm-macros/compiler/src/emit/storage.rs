//! The machine's private contents, and the ways into them.
//!
//! The active leaves, clocks and timers lie in flat slots. Data and stacks lie in *nodes* that
//! mirror the part of the tree that has any: siblings share an enum, and a region is an `Option`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::names::{BOOL, NONE, Names, OPTION, SOME, U16};
use super::{Emitter, Part, number, range};
use crate::model::{ROOT, StateId};
use crate::plan::Plan;
use crate::spelling;
use crate::syntax::{Datum, Derives};

pub const COMPARISONS: [&str; 4] = ["Clone", "PartialEq", "Eq", "Hash"];

pub fn has_data(plan: &Plan) -> bool {
    plan.tree.states.iter().any(|state| !state.data.is_empty())
}

/// Active leaves alone are valid at any moment, and without user code nothing panics.
pub fn can_be_poisoned(plan: &Plan) -> bool {
    let has_timer_code = plan.timers.iter().any(|timer| timer.timer.delay.code().is_some());
    let has_code =
        has_timer_code || plan.model.rows.iter().any(|row| row.firing_code().next().is_some() || row.is_hook());
    has_data(plan) || has_code && (plan.slots.keeps_time || plan.slots.stores(ROOT))
}

pub fn data_field(datum: &Datum) -> Ident {
    format_ident!("data_{}", spelling::text(&datum.name))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Shared,
    Mutable,
}

impl Access {
    fn keyword(self) -> Option<TokenStream> {
        (self == Self::Mutable).then(|| quote!(mut))
    }

    pub fn borrow(self) -> TokenStream {
        let keyword = self.keyword();
        quote!(&#keyword)
    }
}

impl Emitter<'_> {
    pub(super) fn storage(&self) -> Part {
        let (Names { core, inner, state, .. }, private, slots) = (self.names, &self.private, &self.plan.slots);
        let derives = self.storage_derives();
        let active = self.active_type();
        let time = slots.keeps_time.then(|| {
            let (clocks, timers) = (number(slots.clocks.total()), number(slots.timers.total()));
            quote!(time: #private::Time<#clocks, #timers>,)
        });
        let store = slots.stores(ROOT).then(|| self.node_type(ROOT)).into_iter();
        let remembered = (!slots.remembering.is_empty()).then(|| {
            let count = number(slots.remembering.len());
            quote!(last_child: [#U16; #count],)
        });
        let recent = self.model.machine.options.history.map(number).into_iter();
        let poisoned = self.can_be_poisoned.then(|| quote!(poisoned: #BOOL,));
        let owed = self.can_owe_done.then(|| number(self.plan.done_turns.len().div_ceil(8))).into_iter();
        let nodes = self
            .tree
            .subtree(ROOT)
            .filter(|&state| slots.stores(state))
            .map(|state| self.node_definition(state, &derives));
        let watch = self.model.machine.options.inspect.then(|| quote!(watch: #private::Watch,));
        let scope = &self.signatures.scopes.machine;
        let (generics, bounds, phantom) = (scope.declared(), scope.where_clause(), scope.phantom().into_iter());
        let items = quote! {
            #derives
            struct #inner #generics #bounds {
                active: #active,
                #time
                #(store: #store,)*
                #remembered
                #(recent: #core::History<#state, #recent>,)*
                #poisoned
                #(owed: #private::Owed<#owed>,)*
                #watch
                #(generics: #phantom,)*
            }
            #(#nodes)*
        };
        Part { items, impls: TokenStream::new() }
    }

    /// The derives that the machine gets from the macro.
    pub(super) fn supplied_derives(&self) -> Option<TokenStream> {
        (!has_data(self.plan)).then(
            || quote!(#[derive(::core::clone::Clone, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]),
        )
    }

    fn storage_derives(&self) -> TokenStream {
        let derives = Derives::of(&self.model.machine.attributes);
        let (comparisons, copy) = (
            self.supplied_derives().unwrap_or_else(|| derives.only(&COMPARISONS)),
            (!self.model.machine.options.inspect).then(|| derives.only(&["Copy"])),
        );
        quote!(#[doc(hidden)] #comparisons #copy)
    }

    pub(super) fn active_type(&self) -> TokenStream {
        let (private, state, rest) = (&self.private, &self.names.state, number(self.plan.slots.lanes.total() - 1));
        quote!(#private::Active<#state, #rest>)
    }

    fn hidden_type(&self, kind: &str, state: StateId) -> Ident {
        self.names.hidden(&format!("{kind}{}", if state == ROOT { "" } else { &self.tree[state].name }))
    }

    pub(super) fn node_type(&self, state: StateId) -> TokenStream {
        let (name, arguments) = (self.hidden_type("Node", state), self.signatures.scopes.machine.arguments());
        quote!(#name #arguments)
    }

    /// The field that makes the core or a node use the machine's generics, in a struct expression.
    pub(super) fn phantom_field(&self) -> Option<TokenStream> {
        self.signatures.scopes.machine.phantom().map(|_| quote!(generics: ::core::marker::PhantomData,))
    }

    pub(super) fn stored_children(&self, parent: StateId) -> impl Iterator<Item = StateId> {
        self.tree[parent].children.iter().copied().filter(|&child| self.plan.slots.stores(child))
    }

    /// The enum that holds the node of `parent`'s active child, if any child has one.
    pub(super) fn child_type(&self, parent: StateId) -> Option<Ident> {
        let slots = &self.plan.slots;
        (slots.stores(parent) && !self.tree[parent].is_parallel && self.stored_children(parent).next().is_some())
            .then(|| self.hidden_type("Child", parent))
    }

    /// The field of its parent's node that `state` goes into.
    pub(super) fn slot_field(&self, state: StateId) -> Ident {
        if self.tree.is_region(state) {
            format_ident!("region_{}", spelling::snake_case(&self.tree[state].name))
        } else {
            format_ident!("child")
        }
    }

    /// That field holding `node`, as a value or a pattern.
    pub(super) fn filled_slot(&self, state: StateId, node: &TokenStream) -> TokenStream {
        let (child, variant) = (self.hidden_type("Child", self.tree.parent(state)), self.variant(state));
        if self.tree.is_region(state) { quote!(#SOME(#node)) } else { quote!(#child::#variant(#node)) }
    }

    /// That field holding nothing, or `None` if there is no such field.
    pub(super) fn vacant_slot(&self, state: StateId) -> Option<TokenStream> {
        if self.tree.is_region(state) {
            return self.plan.slots.stores(state).then(|| quote!(#NONE));
        }
        self.child_type(self.tree.parent(state)).map(|child| quote!(#child::vacant))
    }

    /// One stored child for each slot in the node of `parent`.
    fn slot_holders(&self, parent: StateId) -> Vec<StateId> {
        self.stored_children(parent).take(if self.tree[parent].is_parallel { usize::MAX } else { 1 }).collect()
    }

    fn node_definition(&self, state: StateId, derives: &TokenStream) -> TokenStream {
        let (node, child, scope) =
            (self.hidden_type("Node", state), self.child_type(state), &self.signatures.scopes.machine);
        let (generics, arguments, bounds) = (scope.declared(), scope.arguments(), scope.where_clause());
        let phantom = scope.phantom().into_iter();
        let slots = self.slot_holders(state).into_iter().rev().map(|holder| {
            let (field, region) = (self.slot_field(holder), self.node_type(holder));
            child.as_ref().map_or(quote!(#field: #OPTION<#region>,), |child| quote!(#field: #child #arguments,))
        });
        let stack = self.plan.stacks.get(&state).map(|stack| {
            let (private, saved, room) = (&self.private, self.saved_type(state), number(stack.room));
            quote!(stack: #private::Stack<#saved, #room>,)
        });
        let data = self.tree[state].data.iter().map(|datum| {
            let (field, ty) = (data_field(datum), &datum.ty);
            quote!(#field: #ty,)
        });
        let children = child.as_ref().map(|child| {
            let (variants, nodes): (Vec<_>, Vec<_>) =
                self.stored_children(state).map(|child| (self.variant(child), self.node_type(child))).unzip();
            quote!(#derives enum #child #generics #bounds { vacant, #(#variants(#nodes),)* })
        });
        // Fields drop in order: children before their parent's data.
        quote! {
            #derives
            struct #node #generics #bounds { #(#slots)* #stack #(#data)* #(generics: #phantom,)* }
            #children
        }
    }

    /// A new node for `state`. `child` gives the value of a slot, from any state that uses it.
    pub(super) fn new_node(
        &self,
        state: StateId,
        data: &[TokenStream],
        child: impl Fn(StateId) -> Option<TokenStream>,
    ) -> TokenStream {
        let (private, node, phantom) = (&self.private, self.hidden_type("Node", state), self.phantom_field());
        let fields = self.tree[state].data.iter().map(data_field);
        let slots = self.slot_holders(state).into_iter().map(|holder| {
            let (field, value) = (self.slot_field(holder), child(holder).or_else(|| self.vacant_slot(holder)));
            quote!(#field: #value,)
        });
        let stack = self.plan.stacks.contains_key(&state).then(|| quote!(stack: #private::Stack::empty(),));
        quote!(#node { #(#fields: #data,)* #(#slots)* #stack #phantom })
    }

    /// Gives `state`, whose parent is active, a new node with `data`, if it has a node at all.
    pub(super) fn store_node(&self, state: StateId, data: &[TokenStream]) -> TokenStream {
        if !self.plan.slots.stores(state) {
            return TokenStream::new();
        }
        let (parent, field) = (self.active_node(self.tree.parent(state), Access::Mutable), self.slot_field(state));
        let value = self.filled_slot(state, &self.new_node(state, data, |_| None));
        quote!(#parent.#field = #value;)
    }

    /// The place of a node that `descend` has bound.
    pub(super) fn node(&self, state: StateId) -> TokenStream {
        if state == ROOT {
            return quote!(machine.store);
        }
        let name = format_ident!("in_{}", spelling::snake_case(&self.tree[state].name));
        quote!(#name)
    }

    /// Binds the nodes from the top down to `inner`.
    pub(super) fn descend(&self, inner: StateId, borrow: &TokenStream) -> TokenStream {
        let private = &self.private;
        let steps = self.tree.path(ROOT, inner).into_iter().map(|state| {
            let (parent, field, pattern) = (
                self.node(self.tree.parent(state)),
                self.slot_field(state),
                self.filled_slot(state, &self.node(state)),
            );
            quote!(let #pattern = #borrow #parent.#field else { #private::impossible() };)
        });
        steps.collect()
    }

    /// The node of an active state, as an expression.
    pub(super) fn active_node(&self, state: StateId, access: Access) -> TokenStream {
        if state == ROOT {
            return self.node(ROOT);
        }
        let verb = if access == Access::Mutable { "mut_node" } else { "node" };
        let routine = self.routine(&self.routine_for(verb, state), |name| {
            let (borrow, inner, ty) = (access.borrow(), &self.signatures.inner, self.node_type(state));
            let (steps, node) = (self.descend(state, &borrow), self.node(state));
            let scope = &self.signatures.scopes.machine;
            // A second lifetime would rule out elision.
            let lifetime = (!scope.is_empty()).then_some(&self.names.lifetime);
            let (generics, bounds, mutability) =
                (scope.with_lifetime(lifetime).declared(), scope.where_clause(), access.keyword());
            let reference = quote!(&#lifetime #mutability);
            quote!(fn #name #generics(machine: #reference #inner) -> #reference #ty #bounds { #steps #node })
        });
        quote!(#routine(machine))
    }

    /// Drops the data, and stops the clocks and timers, of whatever is where `entered` will be.
    pub(super) fn vacate(&self, entered: StateId) -> TokenStream {
        let (slots, parent) = (&self.plan.slots, self.tree.parent(entered));
        let data = self.vacant_slot(entered).map(|vacant| {
            let (node, field) = (self.active_node(parent, Access::Mutable), self.slot_field(entered));
            quote!(#node.#field = #vacant;)
        });
        let [clocks, timers] = [&slots.clocks, &slots.timers]
            .map(|layout| if self.tree.is_region(entered) { layout.of(entered) } else { layout.inside(parent) });
        let time = (!clocks.is_empty() || !timers.is_empty()).then(|| {
            let (clocks, timers) = (range(clocks), range(timers));
            quote!(machine.time.stop(#clocks, #timers);)
        });
        quote!(#data #time)
    }

    /// Makes the leaves of `set`, which has no alternatives, the active ones in the lanes of `place`.
    pub(super) fn set_leaves(&self, place: StateId, set: &[StateId]) -> TokenStream {
        let lanes = self.plan.slots.lanes.of(place);
        let (positions, leaves): (Vec<_>, Vec<_>) = set
            .iter()
            .filter(|&&state| self.tree[state].is_leaf())
            .map(|&leaf| (self.lane(leaf), self.leaf(leaf)))
            .unzip();
        if lanes == (0..1) {
            return quote!(#(machine.active.first = #leaves;)*);
        }
        let lanes = range(lanes);
        quote!(machine.active.set(#lanes, [#((#positions, #leaves)),*]);)
    }
}
