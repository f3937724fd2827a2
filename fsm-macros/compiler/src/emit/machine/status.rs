//! `status`, `into_status` and `from_status`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::status_types::{Holding, StatusEnum};
use super::{clocks, done, start, storage};
use crate::emit::common::contents;
use crate::emit::common::context::Context;
use crate::emit::common::names::{DURATION, ERR, NONE, OK, RESULT, respanned};
use crate::emit::common::nodes::data_field;
use crate::emit::common::pieces::{Access, Output};
use crate::emit::common::routines::Routines;
use crate::lean::Lean;
use crate::model::{ROOT, StateId};

pub fn status(cx: &Context, routines: &mut Routines) -> Output {
    if !cx.model.machine.options.status {
        return Output::default();
    }
    let [owned, borrowed] = [Holding::Values, Holding::References].map(|holding| StatusEnum { cx, top: ROOT, holding });
    let tops = cx.tree.subtree(ROOT).filter(|&state| state == ROOT || cx.tree.is_region(state));
    let parts = tops.concat_map(|top| [owned.of(top).definition(), borrowed.of(top).definition()]);
    let (items, mut impls): (TokenStream, TokenStream) = parts.map(|part| (part.items, part.impls)).unzip();

    let elided = syn::Lifetime::new("'_", Span::call_site());
    let ([ty, reference], [taken, lent]) = ([owned, borrowed].map(|it| it.ty(&elided)), [owned, borrowed].map(read));
    let (head, shared, core) = (
        cx.signatures.machine_impl(&quote!()),
        contents::open_core(cx, routines, Access::Shared),
        contents::core_of(cx, routines, &quote!(self)),
    );
    let elapsed = cx.plan.slots.keeps_time.then(|| quote!(elapsed: #DURATION));
    let time_doc = elapsed
        .as_ref()
        .map(|_| quote!(#[doc = "Every active state gets `elapsed`, and its timers go on from there."]));
    let (is_pushed, blank, build) = (
        is_only_pushed(owned, &quote!(&status)).into_iter(),
        start::blank_core(cx),
        build(owned, routines, &quote!(status)),
    );
    let (restless, value) =
        (done::owe_restless(cx, routines), contents::machine_value(cx, &contents::stored(cx, &quote!(core))));
    let (inner, err) = (&cx.signatures.inner, ERR);
    impls.extend(quote! {
        #head {
            /// The active states with references to their data, to `match` on.
            #[must_use]
            pub fn status(&self) -> #reference { #shared #lent }

            /// Takes the machine apart. It runs no hook, and drops saved states and deferred events.
            #[must_use]
            pub fn into_status(self) -> #ty { { #shared } let machine = #core; #taken }

            /// Builds a machine in these states, without running a hook.
            #time_doc
            ///
            /// # Errors
            /// Hands back a status that only `push` leads to, since it would have nothing to return to.
            #[allow(clippy::result_large_err)]
            pub fn from_status(status: #ty, #elapsed) -> #RESULT<Self, #ty> {
                #(if #is_pushed { return #err(status); })*
                let mut core: #inner = #blank;
                let machine = &mut core;
                machine.active.rest.fill(#NONE);
                #build
                #restless
                #OK(#value)
            }
        }
    });
    Output { items, impls }
}

/// The value of `status` for `machine`. The nodes around its top are bound.
fn read(status: StatusEnum) -> TokenStream {
    let (cx, private) = (status.cx, &status.cx.names.private);
    let borrow = (status.holding == Holding::References).then(|| quote!(&));
    let arms = status.variants().into_iter().map(|variant| {
        let stored = status.states(variant).into_iter().filter(|&state| cx.plan.slots.stores(state));
        let nodes = stored.map(|state| {
            let (pattern, parent, field) = (
                cx.nodes.filled_slot(state, &cx.nodes.node(state)),
                cx.nodes.node(cx.tree.parent(state)),
                cx.nodes.slot_field(state),
            );
            quote!(let #pattern = #borrow #parent.#field else { #private::impossible() };)
        });
        let data = status.data(variant).into_iter().map(|(owner, datum)| {
            let (name, node, field) = (respanned(&datum.name), cx.nodes.node(owner), data_field(datum));
            quote!(#name: #borrow #node.#field,)
        });
        let regions = status.regions(variant).into_iter().map(|(region, field)| {
            let value = read(status.of(region));
            quote!(#field: #value,)
        });
        let (leaves, path) = (cx.states.leaves(variant), status.path(variant));
        quote!(#leaves => { #(#nodes)* #path { #(#data)* #(#regions)* } })
    });
    let (leaf, otherwise) =
        (cx.states.active_leaf(status.top), (status.top != ROOT).then(|| quote!(_ => #private::impossible(),)));
    quote!(match #leaf { #(#arms)* #otherwise })
}

fn of_region(region: StateId) -> Ident {
    format_ident!("region_{}", region.0)
}

/// The fields of a variant's regions, in a pattern.
fn region_patterns(status: StatusEnum, variant: StateId) -> TokenStream {
    status
        .regions(variant)
        .into_iter()
        .map(|(region, field)| {
            let name = of_region(region);
            quote!(#field: #name,)
        })
        .gather()
}

/// Whether `value`, a reference, has a state that only `push` leads to. `None` if it cannot.
fn is_only_pushed(status: StatusEnum, value: &TokenStream) -> Option<TokenStream> {
    let cx = status.cx;
    let is_pushed =
        |state: &StateId| cx.plan.stacks.get(&cx.tree.parent(*state)).is_some_and(|it| it.only_pushed.contains(state));
    let arms = status.variants().into_iter().filter_map(|variant| {
        let path = status.path(variant);
        if status.states(variant).iter().any(is_pushed) {
            return Some(quote!(#path { .. } => true,));
        }
        let inner = status.regions(variant).into_iter().filter_map(|(region, _)| {
            let name = of_region(region);
            is_only_pushed(status.of(region), &quote!(#name))
        });
        let (inner, fields) = (inner.gather::<Vec<_>>(), region_patterns(status, variant));
        (!inner.is_empty()).then(|| quote!(#path { #fields .. } => #(#inner)||*,))
    });
    Some(arms.gather::<TokenStream>())
        .filter(|arms| !arms.is_empty())
        .map(|arms| quote!((match #value { #arms _ => false })))
}

/// Makes the states in `value` active in `machine`.
fn build(status: StatusEnum, routines: &mut Routines, value: &TokenStream) -> TokenStream {
    let cx = status.cx;
    let arms = status.variants().into_iter().map(|variant| {
        let mut steps = TokenStream::new();
        for state in status.states(variant) {
            let data: Vec<TokenStream> =
                cx.tree[state].data.iter().map(data_field).map(|field| quote!(#field)).gather();
            steps.extend([storage::store_node(cx, routines, state, &data), clocks::resume(cx, routines, state)]);
        }
        steps.extend(cx.tree[variant].is_leaf().then(|| cx.states.set_leaves(variant, &[variant])));
        for &region in &cx.tree[variant].children {
            let name = of_region(region);
            steps.extend(build(status.of(region), routines, &quote!(#name)));
        }
        let (names, fields): (Vec<Ident>, Vec<Ident>) =
            status.data(variant).into_iter().map(|(_, it)| (respanned(&it.name), data_field(it))).unzip();
        let (path, regions) = (status.path(variant), region_patterns(status, variant));
        quote!(#path { #(#names: #fields,)* #regions } => { #steps })
    });
    quote!(match #value { #(#arms)* })
}
