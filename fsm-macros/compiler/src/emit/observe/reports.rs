//! What the options `trace` and `inspect` add. Without them, each function here gives nothing.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::values;
use crate::emit::common::context::Context;
use crate::emit::common::names::ident;
use crate::emit::common::pieces::{Access, number, optional};
use crate::emit::common::routines::Routines;
use crate::emit::common::{contents, table};
use crate::lower::{Member, Move};
use crate::model::EventId;

fn traced(cx: &Context, routines: &mut Routines, code: impl FnOnce(Ident) -> TokenStream) -> Option<TokenStream> {
    cx.model.machine.options.trace.then(|| code(table::placed_table(cx, routines)))
}

/// A call of `function` in `fsm_core`'s `watch`, with `arguments` after the machine.
fn watched(cx: &Context, function: &str, arguments: &TokenStream) -> Option<TokenStream> {
    let (watch, function) = (values::watch(cx)?, ident(function));
    Some(quote!(#watch::#function(machine, #arguments);))
}

/// Whether a row that fires is reported.
pub fn is_observed(cx: &Context) -> bool {
    cx.model.machine.options.trace || cx.model.machine.options.inspect
}

/// For a row that has just fired. Reads `from`, the leaves before.
pub fn report_firing(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    event: Option<EventId>,
) -> Option<TokenStream> {
    is_observed(cx).then_some(())?;
    let (private, row) = (&cx.names.private, number(member.row.index));
    let trace = traced(cx, routines, |table| quote!(#private::trace::fired(#table, fired, from, machine.active);));
    let may_stay = member.moves.iter().any(Move::stays);
    let (watch, event) =
        (watched(cx, "fired", &quote!(fired, #may_stay)), optional(event.map(|event| number(event.0))));
    Some(quote!(let fired = #private::Fired { row: #row, event: #event }; #trace #watch))
}

/// Reads `reason`. `index` gives the event's.
pub fn report_rejection(
    cx: &Context,
    routines: &mut Routines,
    index: impl FnOnce(&mut Routines) -> TokenStream,
    is_raised: &TokenStream,
) -> Option<TokenStream> {
    is_observed(cx).then_some(())?;
    let private = &cx.names.private;
    let trace = traced(cx, routines, |table| quote!(#private::trace::rejected(#table, unhandled, machine.active);));
    let (watch, index) = (watched(cx, "rejected", &quote!(unhandled)), index(routines));
    Some(quote! { let unhandled = #private::Unhandled { event: #index, reason, is_raised: #is_raised }; #trace #watch })
}

/// For the kept event with this `index`, which is the one that was last offered. `fate` is a variant of `Fate`.
pub fn report_fate(cx: &Context, routines: &mut Routines, fate: &str) -> TokenStream {
    report_kept(cx, routines, "kept", fate)
}

/// The same for one that is gone without a search.
pub fn report_loss(cx: &Context, routines: &mut Routines, fate: &str) -> TokenStream {
    report_kept(cx, routines, "lost", fate)
}

fn report_kept(cx: &Context, routines: &mut Routines, function: &str, fate: &str) -> TokenStream {
    let (private, fate) = (&cx.names.private, ident(fate));
    let fate = quote!(#private::Fate::#fate);
    let trace = traced(cx, routines, |table| quote!(#private::trace::kept(#table, index, #fate, machine.active);));
    let watch = watched(cx, function, &quote!(index, #fate));
    quote!(#trace #watch)
}

/// For a move without a row. Reads `from`.
pub fn trace_move(cx: &Context, routines: &mut Routines, message: &TokenStream) -> Option<TokenStream> {
    let private = &cx.names.private;
    traced(cx, routines, |table| quote!(#private::trace::moved(#table, #message, from, machine.active);))
}

pub fn report_first_sight(cx: &Context) -> Option<TokenStream> {
    watched(cx, "used", &quote!())
}

pub fn report_sample(cx: &Context) -> Option<TokenStream> {
    watched(cx, "ticked", &quote!())
}

pub fn report_jump(cx: &Context) -> Option<TokenStream> {
    watched(cx, "jumped", &quote!())
}

/// Before the kept events are dropped by `clear_deferred`, and after.
pub fn report_clearing(cx: &Context) -> (Option<TokenStream>, Option<TokenStream>) {
    let report = watched(cx, "cleared", &quote!());
    report.map(|report| (quote!(let count = machine.kept.count();), quote!(if count > 0 { #report }))).unzip()
}

/// Where references to the data are handed out.
pub fn report_loan(cx: &Context, access: Access) -> Option<TokenStream> {
    (cx.model.machine.options.inspect && access == Access::Mutable).then(|| quote!(machine.watch.touch();))
}

/// Takes the watch from the core that `restart` replaces, and gives it to the new one, which is the same instance.
pub fn hand_over_watch(cx: &Context) -> (Option<TokenStream>, Option<TokenStream>) {
    let steps = || (quote!(let watch = ::core::mem::take(&mut machine.watch);), quote!(machine.watch = watch;));
    cx.model.machine.options.inspect.then(steps).unzip()
}

/// Reads `from`.
pub fn report_restart(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (trace, watch) = (trace_move(cx, routines, &quote!("restarted")), watched(cx, "restarted", &quote!()));
    quote!(#trace #watch)
}

pub fn inspect_methods(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    let (naming, open) = (watched(cx, "name", &quote!(name))?, contents::open_core(cx, routines, Access::Mutable));
    Some(quote! {
        /// Names this instance in the inspector.
        pub fn inspect_as(&mut self, name: impl ::core::fmt::Display) { #open #naming }
    })
}
