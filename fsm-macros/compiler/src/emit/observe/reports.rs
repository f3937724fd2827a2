//! What the options `trace` and `inspect` add. Without them, each function here gives nothing.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::common::context::Context;
use crate::emit::common::names::ident;
use crate::emit::common::pieces::{Access, number, optional};
use crate::emit::common::routines::Routines;
use crate::emit::common::{contents, table};
use crate::lower::Member;
use crate::model::EventId;

fn traced(cx: &Context, routines: &mut Routines, code: impl FnOnce(Ident) -> TokenStream) -> Option<TokenStream> {
    cx.model.machine.options.trace.then(|| code(table::placed_table(cx, routines)))
}

/// A call of `function` in `fsm_core`'s `watch`, with `arguments` after the machine.
fn watched(cx: &Context, function: &str, arguments: &TokenStream) -> Option<TokenStream> {
    let (private, function) = (&cx.names.private, ident(function));
    cx.model.machine.options.inspect.then(|| quote!(#private::watch::#function(machine, #arguments);))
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
    let (watch, event) = (watched(cx, "fired", &quote!(fired)), optional(event.map(|event| number(event.0))));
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

/// For the kept event with this `index`. `fate` is a variant of `Fate`.
pub fn report_fate(cx: &Context, routines: &mut Routines, fate: &str) -> TokenStream {
    let (private, fate) = (&cx.names.private, ident(fate));
    let fate = quote!(#private::Fate::#fate);
    let trace = traced(cx, routines, |table| quote!(#private::trace::kept(#table, index, #fate, machine.active);));
    let watch = watched(cx, "kept", &quote!(index, #fate));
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

/// `restart`, which replaces `*self`, such that the inspector still sees the same instance.
pub fn keeping_identity(cx: &Context, restart: &TokenStream) -> TokenStream {
    watched(cx, "restarted", &quote!(watch)).map_or_else(
        || restart.clone(),
        |report| {
            quote! {
                let watch = ::core::mem::take(&mut machine.watch);
                #restart
                let machine = &mut self.__core;
                #report
            }
        },
    )
}

pub fn inspect_methods(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    let (naming, open) = (watched(cx, "name", &quote!(name))?, contents::open_core(cx, routines, Access::Mutable));
    Some(quote! {
        /// Names this instance in the inspector.
        pub fn inspect_as(&mut self, name: impl ::core::fmt::Display) { #open #naming }
    })
}
