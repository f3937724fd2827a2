//! Where deferred events are kept, and their deadlines.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::analyse::keeping;
use crate::emit::common::context::Context;
use crate::emit::common::kept_events::{phantom_arm, variant};
use crate::emit::common::names::{self, CLONE, ITERATOR, NONE, OPTION, SOME, STR, USIZE};
use crate::emit::common::pieces::{Access, Output, number, optional, range};
use crate::emit::common::routines::Routines;
use crate::emit::common::{contents, traits};
use crate::emit::observe::{reports, searches};
use crate::lean::Lean;
use crate::model::{EventId, StateId};
use crate::syntax::Derives;

pub fn has_deadlines(cx: &Context) -> bool {
    !cx.plan.kept.is_empty() && cx.model.rows.iter().any(|row| row.deadline().is_some())
}

/// How many bytes a set of regions has.
pub fn set_size(cx: &Context) -> proc_macro2::Literal {
    number(cx.form.regions.len().div_ceil(8))
}

pub fn region_set(cx: &Context, has: &dyn Fn(StateId) -> bool) -> TokenStream {
    let bytes = cx
        .form
        .regions
        .chunks(8)
        .map(|regions| number(regions.iter().rev().fold(0, |bits, &it| bits << 1 | usize::from(has(it)))));
    quote!([#(#bytes),*])
}

pub fn is_open_to(cx: &Context, region: StateId) -> TokenStream {
    let index = number(cx.form.regions.partition_point(|&it| it < region));
    quote!(offer.is_open_to(#index))
}

/// The active leaves as far as they decide whether a kept event is deferred again.
pub fn deciding_leaves(cx: &Context) -> TokenStream {
    let moving = cx.form.bystanders.iter().filter(|&&region| !cx.tree[region].is_leaf());
    let (lanes, bounds): (Vec<_>, Vec<_>) =
        moving.map(|&region| (range(cx.states.lanes.of(region)), cx.states.leaf_bounds(region))).unzip();
    quote!(machine.active #(.ignoring(#lanes, #bounds))*)
}

/// The enum of the events that can be kept. The event enum will not do, since its other payloads may borrow.
pub fn kept_enum(cx: &Context) -> TokenStream {
    let (name, arguments) = (cx.names.hidden("Kept"), cx.signatures.scopes.machine.arguments());
    quote!(#name #arguments)
}

/// The core's field.
pub fn field(cx: &Context) -> Option<TokenStream> {
    cx.plan.kept.first()?;
    let (private, event, active, bytes) = (&cx.names.private, kept_enum(cx), cx.states.active_type(), set_size(cx));
    let deadline = if has_deadlines(cx) { quote!(#OPTION<#private::Deadline>) } else { quote!(()) };
    let room = number(keeping::room(cx.model));
    Some(quote!(kept: #private::Kept<#event, #active, #deadline, #room, #bytes>,))
}

/// `derives` are those of the core.
pub fn definition(cx: &Context, derives: &TokenStream) -> Output {
    if cx.plan.kept.is_empty() {
        return Output::default();
    }
    let (private, scope, name, events) =
        (&cx.names.private, &cx.signatures.scopes.machine, cx.names.hidden("Kept"), &cx.plan.kept);
    let declarations = events.iter().map(|&event| &cx.model.event(event).declared).map(|event| {
        let name = names::respanned(&event.name);
        let Some(payload) = &event.payload else { return quote!(#name) };
        let fields = payload.fields.iter().map(|field| {
            let (label, ty) = (field.name.iter().map(names::respanned), &field.ty);
            quote!(#(#label:)* #ty)
        });
        if payload.is_named { quote!(#name { #(#fields),* }) } else { quote!(#name(#(#fields),*)) }
    });
    let debug = if cx.form.holds_values {
        Derives::of(&cx.model.machine.attributes).only(&["Debug"])
    } else {
        quote!(#[derive(::core::fmt::Debug)])
    };
    let (generics, bounds, phantom, projections) =
        (scope.declared(), scope.where_clause(), scope.phantom().into_iter(), &cx.signatures.projections);
    let (ty, otherwise) = (kept_enum(cx), phantom_arm(cx));
    let head = scope.impl_of(&quote!(#private::KeptEvent for #ty));
    let variants: Vec<TokenStream> = events.iter().map(|&event| variant(cx, event)).gather();
    let (indices, texts) =
        (events.iter().map(|event| number(event.0)), events.iter().map(|&event| &cx.model.event(event).name));
    Output {
        items: quote! {
            #derives #debug enum #name #generics #bounds {
                #(#declarations,)* #(__Never(::core::convert::Infallible, #phantom, #projections),)*
            }
        },
        impls: quote! {
            #[doc(hidden)]
            #head {
                #[inline]
                fn index(&self) -> #USIZE { match self { #(#variants { .. } => #indices,)* #otherwise } }
                #[inline]
                fn name(&self) -> &'static #STR { match self { #(#variants { .. } => #texts,)* #otherwise } }
            }
        },
    }
}

/// Each event that can be kept as a variant of the event enum and of the kept one. Both are a pattern and a value.
fn counterparts(cx: &Context) -> (Vec<TokenStream>, Vec<TokenStream>) {
    let pairs = cx.plan.kept.iter().map(|&event| {
        let (labels, given, kept) = (cx.events.labels(event), cx.events.variant(event), variant(cx, event));
        let parts: Vec<Ident> = (0..labels.len()).map(|index| format_ident!("part_{index}")).gather();
        (quote!(#given { #(#labels: #parts),* }), quote!(#kept { #(#labels: #parts),* }))
    });
    pairs.unzip()
}

/// The function from an event to an `Option` of a kept one, and the one back.
pub fn conversions(cx: &Context, routines: &mut Routines) -> [TokenStream; 2] {
    let (signatures, kept, (given, stored)) = (cx.signatures, kept_enum(cx), counterparts(cx));
    let (scope, event) = (signatures.scopes.all.with_lifetime(signatures.borrowed.as_ref()), &signatures.event);
    let (generics, bounds, turbofish, otherwise, some) =
        (scope.declared(), scope.where_clause(), scope.turbofish(), phantom_arm(cx), SOME);
    let to_kept = routines.function("to_kept", |_, name| {
        quote! {
            fn #name #generics(event: #event) -> #OPTION<#kept> #bounds {
                match event { #(#given => #some(#stored),)* _ => #NONE }
            }
        }
    });
    let to_event = routines.function("to_event", |_, name| {
        quote! {
        fn #name #generics(kept: #kept) -> #event #bounds { match kept { #(#stored => #given,)* #otherwise } } }
    });
    [to_kept, to_event].map(|name| quote!(#name #turbofish))
}

fn is_replaced(cx: &Context, event: EventId) -> bool {
    has_deadlines(cx) && keeping::can_replace(cx.model, event)
}

pub fn check_room(cx: &Context, event: EventId) -> TokenStream {
    let replaces = optional(is_replaced(cx, event).then(|| number(event.0)));
    quote!(machine.kept.check_room(offer, #replaces);)
}

/// Keeps `event`, an `Option` of a new one with this `index`, as `offer` says.
pub fn keep(cx: &Context, routines: &mut Routines) -> TokenStream {
    let ([to_kept, _], replaced) =
        (conversions(cx, routines), cx.plan.kept.iter().filter(|&&event| is_replaced(cx, event)));
    let replaced: Vec<_> = replaced.map(|event| number(event.0)).gather();
    let replaces = if replaced.is_empty() {
        quote!(#NONE)
    } else {
        quote!(::core::matches!(index, #(#replaced)|*).then_some(index))
    };
    let (on_replaced, on_deferred) =
        (reports::report_loss(cx, routines, "Replaced"), reports::report_fate(cx, routines, "Deferred"));
    let leaves = deciding_leaves(cx);
    quote! {
        if machine.kept.keep(event.take().and_then(#to_kept), &offer, #replaces, #leaves) { #on_replaced }
        #on_deferred
    }
}

/// Drops the events whose deadline falls at `lapse`, a variant of `Lapse`.
pub fn expire(cx: &Context, routines: &mut Routines, lapse: &TokenStream) -> Option<TokenStream> {
    has_deadlines(cx).then_some(())?;
    let private = &cx.names.private;
    let shown = cx.model.machine.options.inspect.then(|| {
        let ([_, to_event], offering) =
            (conversions(cx, routines), searches::report_offer(cx, routines, &quote!(&event)));
        quote!({ let event = #to_event(expired); #offering })
    });
    let report = reports::is_observed(cx).then(|| {
        let report = reports::report_fate(cx, routines, "Expired");
        quote!(let index = #private::KeptEvent::index(&expired); #shown #report)
    });
    Some(quote! {
        let mut place = 0;
        while let #SOME(expired) = machine.kept.next_expired(&mut place, #private::Lapse::#lapse) { #report }
    })
}

/// A round does this too, but code that panics can come before that.
pub fn drop_if_finished(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.plan.kept.first()?;
    let report = reports::report_loss(cx, routines, "Dropped");
    cx.states.if_finished(&quote!(while let #SOME(index) = machine.kept.drop_oldest() { #report }))
}

pub fn methods(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.plan.kept.first()?;
    let (private, captures) = (&cx.names.private, traits::captures(cx, true));
    let [shared, mutable] = [Access::Shared, Access::Mutable].map(|access| contents::open_core(cx, routines, access));
    let (before, report) = reports::report_clearing(cx);
    Some(quote! {
        /// The names of the events that `defer` keeps, oldest first.
        #[inline]
        pub fn deferred(&self) -> impl #ITERATOR<Item = &'static #STR> + #CLONE + #captures {
            #shared #ITERATOR::map(machine.kept.events(), #private::KeptEvent::name)
        }

        /// Drops the events that `defer` keeps.
        #[inline]
        pub fn clear_deferred(&mut self) { #mutable #before machine.kept.clear(); #report }
    })
}
