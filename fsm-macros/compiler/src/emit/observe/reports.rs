//! What the options `trace` and `inspect` add. Without them, each function here gives nothing.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use crate::emit::common::context::Context;
use crate::emit::common::names::{NONE, SOME, ident};
use crate::emit::common::pieces::{Access, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::{contents, event_index, table};
use crate::lower::Member;
use crate::model::EventId;

fn traced(cx: &Context, routines: &mut Routines, code: impl FnOnce(Ident) -> TokenStream) -> Option<TokenStream> {
    cx.model.machine.options.trace.then(|| code(source(cx, routines)))
}

/// A call of `function` in `fsm_core`'s `watch`, with `arguments` after the machine.
fn watched(cx: &Context, function: &str, arguments: &TokenStream) -> Option<TokenStream> {
    let (private, function) = (&cx.names.private, ident(function));
    cx.model.machine.options.inspect.then(|| quote!(#private::watch::#function(machine, #arguments);))
}

pub fn source(cx: &Context, routines: &mut Routines) -> Ident {
    let (private, table) = (&cx.names.private, table::table(cx, routines));
    routines.constant("SOURCE", |_| {
        // With the span of a row, these macros tell where that row is.
        let spans = || cx.model.rows.iter().map(|row| row.written.head.start);
        let lines = spans().map(|span| quote_spanned!(span=> ::core::line!()));
        let file = spans().next().map_or(quote!(::core::file!()), |span| quote_spanned!(span=> ::core::file!()));
        (quote!(&#private::Source), quote!(&#private::Source { table: #table, file: #file, lines: &[#(#lines),*] }))
    })
}

/// `call`, which fires `member`, and then its report.
pub fn reported(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    event: Option<EventId>,
    call: TokenStream,
) -> TokenStream {
    let (private, row) = (&cx.names.private, number(member.row.index));
    let trace = traced(cx, routines, |source| quote!(#private::trace::fired(#source, fired, from, machine.active);));
    let watch = watched(cx, "fired", &quote!(fired));
    if trace.is_none() && watch.is_none() {
        return call;
    }
    let event = event.map(|event| number(event.0)).map_or(quote!(#NONE), |event| quote!(#SOME(#event)));
    let from = trace.is_some().then(|| quote!(let from = machine.active;));
    quote!({
        #from
        #call;
        let fired = #private::Fired { row: #row, event: #event };
        #trace
        #watch
    })
}

/// Reads `event` and `reason`.
pub fn report_rejection(cx: &Context, routines: &mut Routines, is_raised: bool) -> Option<TokenStream> {
    let private = &cx.names.private;
    let trace = traced(cx, routines, |source| quote!(#private::trace::rejected(#source, unhandled, machine.active);));
    let watch = watched(cx, "rejected", &quote!(unhandled));
    (trace.is_some() || watch.is_some()).then(|| {
        let index = event_index::event_index(cx, routines);
        quote! {
            let unhandled = #private::Unhandled { event: #index(&event), reason, is_raised: #is_raised };
            #trace
            #watch
        }
    })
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
