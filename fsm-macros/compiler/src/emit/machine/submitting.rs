//! From an event to the rows that it fires, in a table whose search can act or decline.
//!
//! `offer` tries and fires the rows. `submit` does that for a new event, and keeps it if they say so.

use proc_macro2::TokenStream;
use quote::quote;

use super::offers::{self, Offering};
use super::rows::Trying;
use super::{kept, trials};
use crate::emit::common::context::Context;
use crate::emit::common::event_index::event_index;
use crate::emit::common::names::{BOOL, OPTION, SOME};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::emit::observe::{reports, searches};
use crate::lean::Lean;
use crate::lower::Member;
use crate::model::EventId;
use crate::spelling;

pub fn is_needed(cx: &Context) -> bool {
    cx.plan.schedule.on_event.iter().any(|members| offers::is_needed(members))
}

pub fn offer_type(cx: &Context) -> TokenStream {
    let (private, bytes) = (&cx.names.private, kept::set_size(cx));
    quote!(#private::Offer<#bytes>)
}

/// Each event that has a row, with its members.
fn searches<'a>(cx: &Context<'a>) -> impl Iterator<Item = (EventId, &'a [&'a Member<'a>])> {
    cx.model
        .event_ids()
        .zip(cx.plan.schedule.on_event.iter().map(Vec::as_slice))
        .filter(|(_, members)| !members.is_empty())
}

/// A function whose first parameter is `event`, a `&mut Option` of one.
fn taking_event(cx: &Context, others: &TokenStream, body: TokenStream) -> Function {
    let (given_lifetime, event) = cx.signatures.given_event(cx.names);
    Function { given_lifetime, ..Function::new(quote!(event: &mut #OPTION<#event>, #others), body) }
}

/// A call on `event`, a `&mut Option`, and on `offer`, a `&mut`.
pub fn offer(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (core, ty, arguments) = (&cx.names.core, offer_type(cx), quote!(event, offer,));
    let function = routines.item("offer", |routines, name| {
        let arms = searches(cx).map(|(event, members)| {
            let name = format!("on_event_{}", spelling::snake_case(&cx.model.event(event).name));
            let call = trials::host(cx, routines, &name, members, &arguments, |routines| {
                let offering = Offering { cx, members, event: Some(event), trying: Trying::Acting };
                taking_event(cx, &quote!(offer: &mut #ty,), offering.statements(routines))
            });
            let pattern = cx.events.any_payload(event);
            quote!(#SOME(#pattern) => #call,)
        });
        let (arms, finished) =
            (arms.gather::<TokenStream>(), cx.states.if_finished(&quote!(return offer.miss(#core::Reason::Finished);)));
        let function = taking_event(cx, &quote!(offer: &mut #ty,), quote!(#finished match event { #arms _ => {} }));
        let definition = cx.signatures.define(Role::Action, name, None, function);
        // Only then does the `Offer` stay in registers, where most of it is never made. That doubles the speed.
        quote!(#[inline(always)] #definition)
    });
    cx.signatures.call(Role::Action, &quote!(#function), None, &arguments)
}

/// Whether an error can leave an event kept that the next one of its name must not overtake.
pub fn may_hold_up(cx: &Context) -> bool {
    cx.signatures.error.is_some() && !cx.plan.kept.is_empty()
}

/// A call on `event`, an `Option`, which gives the `Offer`. `is_held_up` says that the round before has failed.
pub fn submit(cx: &Context, routines: &mut Routines, origin: &TokenStream, is_held_up: &TokenStream) -> TokenStream {
    let (private, is_held_up) = (&cx.names.private, may_hold_up(cx).then(|| quote!(#is_held_up,)));
    routines.call(Role::Action, "submit", &quote!(&mut event, #private::Origin::#origin, #is_held_up), |routines| {
        let (ty, search, index_of) = (offer_type(cx), offer(cx, routines), event_index(cx, routines));
        let mut search = quote!({ let offer = &mut offer; #search; });
        if may_hold_up(cx) {
            search = quote!(if !(is_held_up && machine.kept.defers_behind(&mut offer, index)) #search);
        }
        let keep = cx.plan.kept.first().map(|_| kept::keep(cx, routines)).into_iter();
        let report =
            reports::report_rejection(cx, routines, |_| quote!(index), &quote!(origin == #private::Origin::Raised))
                .map(|report| quote!(if let #SOME(reason) = offer.rejection() { #report }));
        let offering = searches::report_offer(cx, routines, &quote!(#private::offered(event)));
        let body = quote! {
            let (index, mut offer) = (#index_of(#private::offered(event)), <#ty>::new(origin));
            #offering
            #search
            #(if offer.keeps() { #keep })*
            #report
            offer
        };
        let flag = may_hold_up(cx).then(|| quote!(is_held_up: #BOOL,));
        taking_event(cx, &quote!(origin: #private::Origin, #flag), body).returning(&ty)
    })
}

/// The body of `can`.
pub fn can(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (private, ty, event) = (&cx.names.private, offer_type(cx), &cx.signatures.event);
    routines.call(Role::Guard, "would_take", &quote!(event,), |routines| {
        let arms = searches(cx).map(|(event, members)| {
            let offering = Offering { cx, members, event: Some(event), trying: Trying::Reading };
            let (pattern, search) = (cx.events.any_payload(event), offering.statements(routines));
            quote!(#pattern => { #search })
        });
        let (arms, finished) = (arms.gather::<TokenStream>(), cx.states.if_finished(&quote!(return false;)));
        let body = quote! {
            #finished
            let offer = &mut <#ty>::new(#private::Origin::Caller);
            match *event { #arms _ => {} }
            offer.rejection().is_none()
        };
        Function::new(quote!(event: &#event,), body).returning(&BOOL)
    })
}
