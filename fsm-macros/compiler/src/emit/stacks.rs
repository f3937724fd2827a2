//! Saving, restoring, discarding and listing the states on a parent's stack.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{NONE, OPTION, SOME, U16, USIZE};
use super::passes::Pass;
use super::signatures::{Function, Role};
use super::storage::Access;
use super::{Emitter, number};
use crate::model::{ROOT, StateId};
use crate::syntax::Hook;

impl Emitter<'_> {
    pub(super) fn saved_type(&self, parent: StateId) -> TokenStream {
        let (private, state, slots) = (&self.private, &self.names.state, &self.plan.slots);
        let arguments = self.signatures.scopes.machine.arguments();
        let data = self.child_type(parent).map_or(quote!(()), |child| quote!(#child #arguments));
        let [rest, clocks, timers] =
            [slots.lanes.of(parent).len() - 1, slots.clocks.inside(parent).len(), slots.timers.inside(parent).len()]
                .map(number);
        let time = if slots.keeps_time { quote!(#private::Time<#clocks, #timers>) } else { quote!(()) };
        quote!(#private::Saved<#state, #rest, #time, #data>)
    }

    pub(super) fn stack(&self, parent: StateId, access: Access) -> TokenStream {
        let node = self.active_node(parent, access);
        quote!(#node.stack)
    }

    /// Exchanges the active child of `parent`, whole, with the one in `saved`.
    fn swap(&self, parent: StateId) -> TokenStream {
        let call = self.call(Role::Storage, &self.routine_for("swap_child", parent), &quote!(&mut saved,), || {
            let (saved, lane, slots) = (self.saved_type(parent), self.lane(parent), &self.plan.slots);
            let time = slots.keeps_time.then(|| {
                let [clock, timer] = [&slots.clocks, &slots.timers].map(|layout| number(layout.of(parent).start));
                quote!(machine.time.swap(#clock, #timer, &mut saved.time);)
            });
            let data = self.child_type(parent).map(|_| self.active_node(parent, Access::Mutable)).into_iter();
            let body = quote! {
                saved.swap_leaves(&mut machine.active, #lane);
                #time
                #(saved.swap_data(&mut #data.child);)*
            };
            Function::new(quote!(saved: &mut #saved,), body)
        });
        quote!(#call;)
    }

    pub(super) fn save(&self, parent: StateId) -> TokenStream {
        let call = self.call(Role::Storage, &self.routine_for("save_child", parent), &quote!(), || {
            let (private, swap, stack) = (&self.private, self.swap(parent), self.stack(parent, Access::Mutable));
            let vacant = self.child_type(parent).map_or(quote!(()), |child| quote!(#child::vacant));
            let time = if self.plan.slots.keeps_time { quote!(#private::Time::STOPPED) } else { quote!(()) };
            let body = quote! {
                let mut saved = #private::Saved::vacant(machine.active.first, #time, #vacant);
                #swap
                #stack.save(saved);
            };
            Function::new(quote!(), body)
        });
        quote!(#call;)
    }

    /// Brings the newest saved child back, and drops the active one.
    pub(super) fn restore(&self, parent: StateId) -> TokenStream {
        let (swap, stack) = (self.swap(parent), self.stack(parent, Access::Mutable));
        quote!(if let #SOME(mut saved) = #stack.take_above(0) { #swap })
    }

    /// Discards all but the oldest `keep` saved children. Each takes the active child's place for
    /// as long as its `exit` hooks run.
    pub(super) fn discard(&self, parent: StateId, keep: &TokenStream) -> Option<TokenStream> {
        self.plan.stacks.get(&parent)?;
        let stack = self.stack(parent, Access::Mutable);
        let Some(exit) = self.visit_inside(Pass::Hooks(Hook::Exit), parent) else {
            return Some(quote!(#stack.0.truncate(#keep);));
        };
        let call = self.call(Role::Action, &self.routine_for("discard_saved", parent), &quote!(#keep, before,), || {
            let (active, swap) = (self.active_type(), self.swap(parent));
            let body = quote!(while let #SOME(mut saved) = #stack.take_above(keep) { #swap #exit #swap });
            Function::new(quote!(keep: #USIZE, before: #active,), body)
        });
        Some(quote!(#call;))
    }

    /// What a row that is not a `push` or `pop` discards on its way to `entered`.
    pub(super) fn discard_for(&self, entered: StateId) -> Option<TokenStream> {
        let parent = self.tree.parent(entered);
        let stack = self.plan.stacks.get(&parent)?;
        let keep = if !stack.can_pop.contains(&entered) {
            quote!(0)
        } else if stack.savable.binary_search(&entered).is_ok() {
            let (stack, bounds) = (self.stack(parent, Access::Shared), self.leaf_bounds(entered));
            quote!(#stack.older_than(#bounds))
        } else {
            return None;
        };
        let (is_restart, discard) = (self.is_active(entered), self.discard(parent, &quote!(keep)));
        Some(quote!(if !#is_restart { let keep = #keep; #discard }))
    }

    /// The routine that gives the next saved leaf in a node, newest first.
    fn next_saved(&self, state: StateId) -> Option<Ident> {
        self.plan.stacks.range(self.tree.span(state)).next()?;
        Some(self.routine(&self.routine_for("next_saved", state), |name| {
            let (private, leaf, ty) = (&self.private, &self.names.state, self.node_type(state));
            let arms = self.tree[state].children.iter().filter_map(|&child| {
                let (routine, pattern) = (self.next_saved(child)?, self.filled_slot(child, &quote!(inner)));
                Some((self.slot_field(child), quote!(#pattern => #routine(inner, bookmark),)))
            });
            let (fields, arms): (Vec<Ident>, Vec<TokenStream>) = arms.unzip();
            let within = |slot: TokenStream, arms: &[TokenStream]| quote!(match #slot { #(#arms)* _ => #NONE });
            // Regions have a slot each, and other children share one.
            let per_slot = if self.tree[state].is_parallel { 1 } else { arms.len().max(1) };
            let slots = fields.iter().zip(arms.chunks(per_slot));
            let mut parts: Vec<TokenStream> = slots.map(|(field, arms)| within(quote!(&node.#field), arms)).collect();
            if self.plan.stacks.contains_key(&state) {
                let inside = within(quote!(data), &arms);
                let inside = if arms.is_empty() { quote!(|_, _| #NONE) } else { quote!(|data, bookmark| #inside) };
                parts.push(quote!(node.stack.next_leaf(bookmark, #inside)));
            }
            let (count, numbers) = (number(parts.len()), (0..parts.len()).map(number));
            let body = match &parts[..] {
                [only] => only.clone(),
                _ => quote! {
                    #private::next_among(bookmark, #count, |part, bookmark| match part {
                        #(#numbers => #parts,)*
                        _ => #NONE
                    })
                },
            };
            let (generics, bounds) =
                (self.signatures.scopes.machine.declared(), self.signatures.scopes.machine.where_clause());
            quote!(fn #name #generics(node: &#ty, bookmark: &mut [#U16]) -> #OPTION<#leaf> #bounds { #body })
        }))
    }

    /// An iterator over the saved leaves of `machine`.
    pub(super) fn saved_leaves(&self) -> Option<TokenStream> {
        let (private, routine) = (&self.private, self.next_saved(ROOT)?);
        // A node on the way down takes one level for its parts, and two for its stack.
        let levels = number(3 * (1 + self.plan.stacks.keys().map(|&parent| self.tree[parent].depth).max()?));
        Some(quote!(#private::saved_leaves::<#levels, _, _>(&machine.store, #routine)))
    }
}
