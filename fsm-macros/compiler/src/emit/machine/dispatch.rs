//! From an event to the rows that it fires: `pick` searches, `fire` acts, `drain` follows up.

use proc_macro2::TokenStream;
use quote::quote;

use super::{done, lookup, search};
use crate::emit::common::contents;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, ERR, NONE, OK, OPTION, RESULT, SOME, ident};
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role, Signatures};
use crate::emit::observe::reports;
use crate::lean::Lean;
use crate::model::ROOT;

/// Calls of `pick`, on `event: &Event`, and of `fire`, on `picked` and `event: Event`.
fn pick_and_fire(cx: &Context, routines: &mut Routines, event_reference: &TokenStream) -> (TokenStream, TokenStream) {
    let (fire, signatures) = (cx.names.private_item("fire"), &cx.signatures);
    let pick = routines.function("pick", |routines, pick| {
        let (core, event, mut candidates) =
            (&cx.names.core, &signatures.event, search::candidates(cx, "Candidate", &cx.plan.schedule.on_event));
        let searches = cx.model.event_ids().map(|id| {
            let (pattern, search) = (
                cx.events.any_payload(id),
                search::search(cx, routines, &cx.plan.schedule.on_event[id.0], Some(id), &mut candidates),
            );
            quote!(#pattern => #search,)
        });
        let searches: TokenStream = searches.gather();
        let finished = if_finished(cx, &quote!(return #ERR(#core::Reason::Finished);));
        let (definition, picked, firing) =
            (candidates.definition(), search::picked_type(cx, &candidates), search::fire_picked(&candidates));
        let held = candidates.is_joint.then(|| quote!(let mut event: #OPTION<#event> = #SOME(event);));

        let search = Function::new(quote!(event: &#event,), quote!(#finished match *event { #searches }));
        let pick =
            signatures.define(Role::Guard, pick, None, search.returning(&quote!(#RESULT<#picked, #core::Reason>)));
        let firing = Function::new(quote!(picked: #picked, event: #event,), quote!(#held #firing));
        let fire = signatures.define(Role::Action, &fire, None, firing);
        quote!(#pick #[inline] #fire #definition)
    });
    (
        signatures.call(Role::Guard, &quote!(#pick), None, &quote!(#event_reference,)),
        signatures.call(Role::Action, &quote!(#fire), None, &quote!(picked, event,)),
    )
}

pub fn if_finished(cx: &Context, then: &TokenStream) -> Option<TokenStream> {
    let is_finished = cx.states.is_done(ROOT);
    cx.states.can_finish().then(|| quote!(if #is_finished { #then }))
}

/// A call that empties the queue and says whether a row fired.
pub fn drain(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.signatures.new_queue.as_ref()?;
    let call = routines.call(Role::Action, "drain", &quote!(), |routines| {
        let (private, (pick, fire), report) = (
            &cx.names.private,
            pick_and_fire(cx, routines, &quote!(&event)),
            reports::report_rejection(cx, routines, true),
        );
        let done = done::done_rows(cx, routines);
        let body = quote! {
            let mut fired = false;
            loop {
                fired |= match queue.take() {
                    #NONE => return fired,
                    #SOME(#private::Signal::Event(event)) => match #pick {
                        #OK(picked) => { #fire; true }
                        #ERR(reason) => { #report false }
                    },
                    #SOME(#private::Signal::Done(turn)) => #done,
                };
            }
        };
        Function::new(quote!(), body).returning(&BOOL)
    });
    Some(quote!(!queue.is_empty() && #call))
}

/// `drain`, as a statement.
pub fn settle(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    drain(cx, routines).map(|drain| quote!(let _ = #drain;))
}

fn rejection(cx: &Context) -> TokenStream {
    let private = &cx.names.private;
    quote! {
        #ERR(#private::rejected(machine.active.first, machine.active.first.name(), event, reason, machine.active))
    }
}

/// Hands `event` to the table. `new_queue` declares the queue, if there is none yet.
fn offer_event(cx: &Context, routines: &mut Routines, new_queue: Option<&TokenStream>) -> TokenStream {
    let ((pick, fire), rejection) = (pick_and_fire(cx, routines, &quote!(&event)), rejection(cx));
    let (settle, report) = (settle(cx, routines), reports::report_rejection(cx, routines, false));
    quote! {
        match #pick {
            #OK(picked) => { #new_queue #fire; #settle #OK(()) }
            #ERR(reason) => { #report #rejection }
        }
    }
}

/// For a table that can owe a `done`: a call that does what `try_handle` does once it has caught up.
pub fn dispatch(cx: &Context, routines: &mut Routines) -> TokenStream {
    routines.call(Role::Action, "dispatch", &quote!(event,), |routines| {
        let (core, state, (given_lifetime, event)) =
            (&cx.names.core, &cx.names.state, cx.signatures.given_event(cx.names));
        let verdict = quote!(#RESULT<(), #core::Rejected<#state, #event>>);
        Function {
            given_lifetime,
            ..Function::new(quote!(event: #event,), offer_event(cx, routines, None)).returning(&verdict)
        }
    })
}

/// The bodies of `handle`, `try_handle` and `can`.
fn event_bodies(cx: &Context, routines: &mut Routines) -> [TokenStream; 3] {
    let (core, signatures, rejection) = (&cx.names.core, &cx.signatures, rejection(cx));
    let [shared, mutable] = [Access::Shared, Access::Mutable].map(|access| contents::open_core(cx, routines, access));
    if cx.form.lookup.is_some() {
        let ((step, can), finished) =
            (lookup::looked_up(cx, routines), if_finished(cx, &quote!(#core::Reason::Finished)).into_iter());
        let try_handle = quote! {
            if { let event = &event; #step fired } {
                return #OK(());
            }
            #shared
            let reason = #(#finished else)* { #core::Reason::NoRow };
            #rejection
        };
        return [quote!(let event = &event; #step fired), try_handle, can];
    }
    let ((can, _), first_sight) = (pick_and_fire(cx, routines, &quote!(event)), reports::report_first_sight(cx));
    let Signatures { new_queue, arguments, wait, .. } = signatures;
    let offer = match catch_up(cx, routines) {
        Some(catch_up) => {
            let dispatch = dispatch(cx, routines);
            quote!(#new_queue let _ = #catch_up; #dispatch)
        }
        None => offer_event(cx, routines, new_queue.as_ref()),
    };
    let try_handle = quote!(#mutable #first_sight #offer);
    [quote!(Self::try_handle(self, event, #arguments) #wait.is_ok()), try_handle, quote!(#shared #can.is_ok())]
}

pub fn event_methods(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (core, state, signatures) = (&cx.names.core, &cx.names.state, &cx.signatures);
    let Signatures { event, any_event, narrowed, scopes, .. } = signatures;
    let handle = signatures.method("handle", &quote!(&mut self, event: #any_event,), &quote!(#BOOL));
    let verdict = quote!(#RESULT<(), #core::Rejected<#state, #event>>);
    let try_handle = signatures.event_method(&ident("try_handle"), &quote!(&mut self, event: #event,), &verdict);
    let (generics, bounds) = (scopes.call.declared(), scopes.call.where_clause());
    let [handle_body, try_handle_body, can_body] = event_bodies(cx, routines);
    quote! {
        /// Fires the first row that matches `event`, and says whether there was one.
        #[doc(alias("consume", "dispatch", "fire", "process_event", "send", "trigger"))]
        #[inline]
        #handle { #handle_body }

        /// Like [`handle`](Self::handle), but says why no row fired.
        ///
        /// # Errors
        /// Hands the event back if no row matches. Nothing has changed then.
        #[inline]
        #try_handle { #try_handle_body }

        /// Whether [`handle`](Self::handle) would fire a row. Runs guards, and nothing else.
        #[inline]
        #[must_use]
        pub fn can #generics(&self, event: &#any_event, #narrowed) -> #BOOL #bounds { #can_body }
    }
}

/// A call that gives each `done` that is owed its turn, and says whether a row fired.
pub fn catch_up(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.form.can_owe_done.then_some(())?;
    let call = routines.call(Role::Action, "catch_up", &quote!(), |routines| {
        let (private, drain) = (&cx.names.private, drain(cx, routines));
        let body = quote! {
            #private::cold_path();
            let mut fired = false;
            while let #SOME(turn) = machine.owed.first() {
                queue.done(turn);
                fired |= #drain;
            }
            fired
        };
        Function::new(quote!(), body).returning(&BOOL)
    });
    Some(quote!(!machine.owed.is_empty() && #call))
}
