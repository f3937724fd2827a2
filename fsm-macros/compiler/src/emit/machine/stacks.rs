//! Saving, restoring, discarding and listing the states on a parent's stack.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::storage;
use crate::emit::common::context::Context;
use crate::emit::common::names::{NONE, OPTION, SOME, U16};
use crate::emit::common::pieces::{Access, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::lean::Lean;
use crate::model::{ROOT, StateId};

pub fn stack(cx: &Context, routines: &mut Routines, parent: StateId, access: Access) -> TokenStream {
    let node = storage::active_node(cx, routines, parent, access);
    quote!(#node.stack)
}

/// Exchanges the active child of `parent`, whole, with the one in `saved`.
pub fn swap(cx: &Context, routines: &mut Routines, parent: StateId) -> TokenStream {
    let call =
        routines.call(Role::Storage, &cx.states.routine_for("swap_child", parent), &quote!(&mut saved,), |routines| {
            let (saved, swap) = (cx.nodes.saved_type(parent), swap_all_but_data(cx, parent));
            let data = cx
                .nodes
                .child_type(parent)
                .map(|_| storage::active_node(cx, routines, parent, Access::Mutable))
                .into_iter();
            let body = quote! {
                #swap
                #(saved.swap_data(&mut #data.child);)*
            };
            Function::new(quote!(saved: &mut #saved,), body)
        });
    quote!(#call;)
}

pub fn save(cx: &Context, routines: &mut Routines, parent: StateId) -> TokenStream {
    let call = routines.call(Role::Storage, &cx.states.routine_for("save_child", parent), &quote!(), |routines| {
        let (private, swap, stack) =
            (&cx.names.private, swap(cx, routines, parent), stack(cx, routines, parent, Access::Mutable));
        let vacant = cx.nodes.child_type(parent).map_or(quote!(()), |child| quote!(#child::Vacant));
        let time = if cx.plan.slots.keeps_time { quote!(#private::TimeSlots::STOPPED) } else { quote!(()) };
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
pub fn restore(cx: &Context, routines: &mut Routines, parent: StateId) -> TokenStream {
    let (swap, stack) = (swap(cx, routines, parent), stack(cx, routines, parent, Access::Mutable));
    quote!(if let #SOME(mut saved) = #stack.take_above(0) { #swap })
}

/// The routine that gives the next saved leaf in a node, newest first.
fn next_saved(cx: &Context, routines: &mut Routines, state: StateId) -> Option<Ident> {
    cx.plan.stacks.range(cx.tree.span(state)).next()?;
    Some(routines.function(&cx.states.routine_for("next_saved", state), |routines, name| {
        let (private, leaf, ty) = (&cx.names.private, &cx.names.state, cx.nodes.node_type(state));
        let arms = cx.tree[state].children.iter().filter_map(|&child| {
            let (routine, pattern) = (next_saved(cx, routines, child)?, cx.nodes.filled_slot(child, &quote!(inner)));
            Some((cx.nodes.slot_field(child), quote!(#pattern => #routine(inner, bookmark),)))
        });
        let (fields, arms): (Vec<Ident>, Vec<TokenStream>) = arms.unzip();
        let within = |slot: TokenStream, arms: &[TokenStream]| quote!(match #slot { #(#arms)* _ => #NONE });
        // Regions have a slot each, and other children share one.
        let per_slot = if cx.tree[state].is_parallel { 1 } else { arms.len().max(1) };
        let slots = fields.iter().zip(arms.chunks(per_slot));
        let mut parts: Vec<TokenStream> = slots.map(|(field, arms)| within(quote!(&node.#field), arms)).gather();
        if cx.plan.stacks.contains_key(&state) {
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
        let (generics, bounds) = (cx.signatures.scopes.machine.declared(), cx.signatures.scopes.machine.where_clause());
        quote!(fn #name #generics(node: &#ty, bookmark: &mut [#U16]) -> #OPTION<#leaf> #bounds { #body })
    }))
}

/// An iterator over the saved leaves of `machine`.
pub fn saved_leaves(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    let (private, routine) = (&cx.names.private, next_saved(cx, routines, ROOT)?);
    // A node on the way down takes one level for its parts, and two for its stack.
    let levels = number(3 * (1 + cx.plan.stacks.keys().map(|&parent| cx.tree[parent].depth).max()?));
    Some(quote!(#private::saved_leaves::<#levels, _, _>(&machine.store, #routine)))
}

/// Runs `discard` unless `entered` is active. It binds `keep`, which is 0 unless the older states of `stack` are kept.
pub fn unless_restarted(
    cx: &Context,
    entered: StateId,
    stack: Option<TokenStream>,
    discard: &TokenStream,
) -> TokenStream {
    let (is_restart, bounds) = (cx.states.is_active(entered), cx.states.leaf_bounds(entered));
    let keep = stack.map_or(quote!(0), |stack| quote!(#stack.older_than(#bounds)));
    quote!(if !#is_restart { let keep = #keep; #discard })
}

/// Exchanges the leaves, clocks and timers inside `parent` with those in `saved`.
pub fn swap_all_but_data(cx: &Context, parent: StateId) -> TokenStream {
    let (lane, slots) = (cx.states.lane(parent), &cx.plan.slots);
    let time = slots.keeps_time.then(|| {
        let [clock, timer] = [&slots.clocks, &slots.timers].map(|layout| number(layout.of(parent).start));
        quote!(machine.time.swap(#clock, #timer, &mut saved.time);)
    });
    quote!(saved.swap_leaves(&mut machine.active, #lane); #time)
}
