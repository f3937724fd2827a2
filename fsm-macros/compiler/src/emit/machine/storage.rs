//! The machine's private contents. The active leaves, clocks and timers lie in flat slots; data and stacks in nodes.

use proc_macro2::TokenStream;
use quote::quote;

use super::kept;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, Names, OPTION, U16};
use crate::emit::common::nodes::data_field;
use crate::emit::common::pieces::{Access, Output, number, range};
use crate::emit::common::routines::Routines;
use crate::lean::Lean;
use crate::lower::Position;
use crate::model::{ROOT, StateId};
use crate::syntax::Derives;

pub const COMPARISONS: [&str; 4] = ["Clone", "PartialEq", "Eq", "Hash"];

pub fn definitions(cx: &Context) -> Output {
    let (Names { core, inner, state, .. }, private, slots) = (cx.names, &cx.names.private, &cx.plan.slots);
    let derives = storage_derives(cx);
    let active = cx.states.active_type();
    let time = time_type(cx).map(|ty| quote!(time: #ty,));
    let store = slots.stores(ROOT).then(|| cx.nodes.node_type(ROOT)).into_iter();
    let remembered = (!slots.remembering.is_empty()).then(|| {
        let count = number(slots.remembering.len());
        quote!(last_child: [#U16; #count],)
    });
    let recent = cx.model.machine.options.history.map(number).into_iter();
    let poisoned = cx.form.can_be_poisoned.then(|| quote!(poisoned: #BOOL,));
    let owed = cx.form.can_owe_done.then(|| number(cx.plan.done_turns.len().div_ceil(8))).into_iter();
    let nodes =
        cx.tree.subtree(ROOT).filter(|&state| slots.stores(state)).map(|state| node_definition(cx, state, &derives));
    let watch = cx.model.machine.options.inspect.then(|| quote!(watch: #private::Watch,));
    let scope = &cx.signatures.scopes.machine;
    let (generics, bounds, phantom) = (scope.declared(), scope.where_clause(), cx.nodes.phantom_declaration());
    let (kept, Output { items: kept_enum, impls }) = (kept::field(cx), kept::definition(cx, &derives));
    let items = quote! { #derives struct #inner #generics #bounds {
            active: #active,
            #time
            #(store: #store,)*
            #kept
            #remembered
            #(recent: #core::History<#state, #recent>,)*
            #poisoned
            #(owed: #private::Owed<#owed>,)*
            #watch
            #phantom
        }
        #(#nodes)*
        #kept_enum
    };
    Output { items, impls }
}

/// That of the core's `time`, if it has one.
pub fn time_type(cx: &Context) -> Option<TokenStream> {
    let (private, slots) = (&cx.names.private, &cx.plan.slots);
    let (clocks, timers) = (number(slots.clocks.total()), number(slots.timers.total()));
    slots.keeps_time.then(|| match cx.form.has_leaf_time {
        true => quote!(#private::LeafTime<#timers>),
        false => quote!(#private::Time<#clocks, #timers>),
    })
}

/// The derives that the machine gets from the macro.
pub fn supplied_derives(cx: &Context) -> Option<TokenStream> {
    (!cx.form.holds_values)
        .then(|| quote!(#[derive(::core::clone::Clone, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]))
}

fn storage_derives(cx: &Context) -> TokenStream {
    let derives = Derives::of(&cx.model.machine.attributes);
    let (comparisons, copy) = (
        supplied_derives(cx).unwrap_or_else(|| derives.only(&COMPARISONS)),
        (!cx.model.machine.options.inspect).then(|| derives.only(&["Copy"])),
    );
    quote!(#[doc(hidden)] #comparisons #copy)
}

fn node_definition(cx: &Context, state: StateId, derives: &TokenStream) -> TokenStream {
    let (node, child, scope) =
        (cx.nodes.hidden_type("Node", state), cx.nodes.child_type(state), &cx.signatures.scopes.machine);
    let (generics, arguments, bounds) = (scope.declared(), scope.arguments(), scope.where_clause());
    let phantom = cx.nodes.phantom_declaration();
    let slots = cx.nodes.slot_holders(state).into_iter().rev().map(|holder| {
        let (field, region) = (cx.nodes.slot_field(holder), cx.nodes.node_type(holder));
        child.as_ref().map_or(quote!(#field: #OPTION<#region>,), |child| quote!(#field: #child #arguments,))
    });
    let stack = cx.plan.stacks.get(&state).map(|stack| {
        let (private, saved, room) = (&cx.names.private, cx.nodes.saved_type(state), number(stack.room));
        quote!(stack: #private::Stack<#saved, #room>,)
    });
    let data = cx.tree[state].data.iter().map(|datum| {
        let (field, ty) = (data_field(datum), &datum.ty);
        quote!(#field: #ty,)
    });
    let children = child.as_ref().map(|child| {
        let (variants, nodes): (Vec<_>, Vec<_>) =
            cx.nodes.stored_children(state).map(|child| (cx.nodes.variant(child), cx.nodes.node_type(child))).unzip();
        let (projections, shortcuts) = (cx.signatures.projections.iter(), shortcuts(cx, state));
        quote! {
            #derives
            enum #child #generics #bounds {
                Vacant,
                #shortcuts
                #(#variants(#nodes),)*
                #(Never(::core::convert::Infallible, #projections),)*
            }
        }
    });
    // Fields drop in order: children before their parent's data.
    quote! {
        #derives
        struct #node #generics #bounds { #(#slots)* #stack #(#data)* #phantom }
        #children
    }
}

/// A variant with no values that names deep nodes, innermost first. rustc then proves `Send` for them from here, and
/// not at the end of a chain that would pass its recursion limit.
fn shortcuts(cx: &Context, state: StateId) -> Option<TokenStream> {
    const LEVELS_APART: usize = 24;
    (state == ROOT).then_some(())?;
    let is_named = |&state: &StateId| cx.plan.slots.stores(state) && cx.tree[state].depth.is_multiple_of(LEVELS_APART);
    let nodes: Vec<_> = cx.tree.ids().rev().filter(is_named).map(|state| cx.nodes.node_type(state)).gather();
    (!nodes.is_empty()).then(|| quote!(Deep(::core::convert::Infallible, #([#nodes; 0]),*),))
}

/// Gives `state`, whose parent is active, a new node with `data`, if it has a node at all.
pub fn store_node(cx: &Context, routines: &mut Routines, state: StateId, data: &[TokenStream]) -> TokenStream {
    if !cx.plan.slots.stores(state) {
        return TokenStream::new();
    }
    let (parent, field) =
        (active_node(cx, routines, cx.tree.parent(state), Access::Mutable), cx.nodes.slot_field(state));
    let value = cx.nodes.filled_slot(state, &cx.nodes.new_node(state, data, |_| None));
    quote!(#parent.#field = #value;)
}

/// The node of an active state, as an expression.
pub fn active_node(cx: &Context, routines: &mut Routines, state: StateId, access: Access) -> TokenStream {
    if state == ROOT {
        return cx.nodes.node(ROOT);
    }
    let verb = if access == Access::Mutable { "mut_node" } else { "node" };
    let routine = routines.function(&cx.states.routine_for(verb, state), |_, name| {
        let (borrow, inner, ty) = (access.borrow(), &cx.signatures.inner, cx.nodes.node_type(state));
        let (steps, node) = (cx.nodes.descend(state, &borrow), cx.nodes.node(state));
        let scope = &cx.signatures.scopes.machine;
        // A second lifetime would rule out elision.
        let lifetime = (!scope.is_empty()).then_some(&cx.names.lifetime);
        let (generics, bounds, mutability) =
            (scope.with_lifetime(lifetime).declared(), scope.where_clause(), access.keyword());
        let reference = quote!(&#lifetime #mutability);
        quote!(fn #name #generics(machine: #reference #inner) -> #reference #ty #bounds { #steps #node })
    });
    quote!(#routine(machine))
}

/// Drops the data in `position`, and stops its clocks and timers.
pub fn clear(cx: &Context, routines: &mut Routines, position: Position) -> TokenStream {
    let occupant = match position {
        Position::Own(region) => region,
        Position::ChildOf(parent) => cx.tree[parent].children[0],
    };
    let data = cx.nodes.vacant_slot(occupant).map(|vacant| {
        let (node, field) =
            (active_node(cx, routines, cx.tree.parent(occupant), Access::Mutable), cx.nodes.slot_field(occupant));
        quote!(#node.#field = #vacant;)
    });
    let [clocks, timers] = [&cx.plan.slots.clocks, &cx.plan.slots.timers].map(|layout| match position {
        Position::Own(region) => layout.of(region),
        Position::ChildOf(parent) => layout.inside(parent),
    });
    // The next leaf starts a `LeafTime` afresh.
    let time = (!cx.form.has_leaf_time && (!clocks.is_empty() || !timers.is_empty())).then(|| {
        let (clocks, timers) = (range(clocks), range(timers));
        quote!(machine.time.stop(#clocks, #timers);)
    });
    quote!(#data #time)
}
