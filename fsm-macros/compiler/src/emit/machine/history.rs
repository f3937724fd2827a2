//! What a parent remembers for `history`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::common::context::Context;
use crate::emit::common::pieces::number;
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::lower::Route;
use crate::model::StateId;

fn record_of(cx: &Context, parent: StateId) -> Option<TokenStream> {
    let index = number(cx.plan.slots.remembering.binary_search(&parent).ok()?);
    Some(quote!(machine.last_child[#index]))
}

/// `stack` gives the parent's stack, if it has one.
pub fn remember(cx: &Context, parent: StateId, stack: impl FnOnce() -> TokenStream) -> TokenStream {
    let Some(record) = record_of(cx, parent) else { return TokenStream::new() };
    let mut leaf = cx.states.active_leaf(parent);
    if cx.plan.stacks.contains_key(&parent) {
        let stack = stack();
        leaf = quote!(#stack.oldest_leaf_or(#leaf));
    }
    let (patterns, indices): (Vec<_>, Vec<_>) = cx.tree[parent]
        .children
        .iter()
        .enumerate()
        .skip(1)
        .map(|(index, &child)| (cx.states.leaves(child), number(index)))
        .unzip();
    quote!(#record = match #leaf { #(#patterns => #indices,)* _ => 0 };)
}

/// Turns the default leaves of `parent` into those of the child that it remembers.
pub fn recall(cx: &Context, routines: &mut Routines, parent: StateId) -> TokenStream {
    let Some(record) = record_of(cx, parent) else { return TokenStream::new() };
    let call = routines.call(Role::Storage, &cx.states.routine_for("recall_child_of", parent), &quote!(), |_| {
        let children = cx.tree[parent].children.iter().enumerate().skip(1);
        let (indices, leaves): (Vec<_>, Vec<_>) =
            children.map(|(index, &child)| (number(index), initial_leaves(cx, parent, child))).unzip();
        Function::new(quote!(), quote!(match #record { #(#indices => { #leaves })* _ => {} }))
    });
    quote!(#call;)
}

pub fn reset_if_done(cx: &Context, parent: StateId) -> TokenStream {
    let (is_done, reset) = (cx.states.is_done(parent), initial_leaves(cx, parent, parent));
    quote!(if #is_done { #reset })
}

/// Gives the lanes of `parent` the leaves that `entered` starts in.
fn initial_leaves(cx: &Context, parent: StateId, entered: StateId) -> TokenStream {
    cx.states.set_leaves(parent, &Route::default().entered(cx.tree, entered))
}

/// Reads `before`. A jump also reads `is_recorded`, which is false for `back`.
pub fn record(unless_going_back: bool) -> TokenStream {
    let record = quote!(if machine.active.first != before.first {
        machine.recent.record(before.first);
    });
    if unless_going_back { quote!(if is_recorded { #record }) } else { record }
}
