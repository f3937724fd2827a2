//! `handle`, `try_handle` and `can`.

use proc_macro2::TokenStream;
use quote::quote;

use super::picking::pick_and_fire;
use super::{lookup, settling, submitting};
use crate::emit::common::contents;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, ERR, OK, RESULT, SOME, ident};
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role, Signatures};
use crate::emit::observe::{errors, reports, searches};
use crate::lower::{HANDLE, Phase};

fn rejection(cx: &Context) -> TokenStream {
    let (private, state) = (&cx.names.private, &cx.names.state);
    let name = quote!(#state::name(&machine.active.first));
    quote!(#ERR(#private::rejected(machine.active.first, #name, event, reason, machine.active)))
}

/// Hands `event` to the table. `new_queue` declares the queue, if there is none yet.
fn offer_event(cx: &Context, routines: &mut Routines, new_queue: Option<&TokenStream>) -> TokenStream {
    let ((pick, fire), rejection) = (pick_and_fire(cx, routines, &quote!(&event)), rejection(cx));
    let (settle, report) =
        (settling::settle_quietly(cx, routines, None), settling::report_rejection(cx, routines, false));
    let offering = searches::report_offer(cx, routines, &quote!(&event));
    quote! {
        #offering
        match #pick {
            #OK(picked) => { #new_queue #fire; #settle #OK(()) }
            #ERR(reason) => { #report #rejection }
        }
    }
}

/// The same where the search can act or decline.
fn submit_event(cx: &Context, routines: &mut Routines) -> TokenStream {
    let errors = submitting::may_hold_up(cx).then(|| quote!(let errors = call.errors();));
    let phases = HANDLE.map(|phase| match phase {
        Phase::Round => settling::round(cx, routines).map(|round| quote!(let _ = #round;)),
        Phase::Event => {
            let submit = submitting::submit(cx, routines, &quote!(Caller), &quote!(call.errors() != errors));
            let (rejection, settle) =
                (rejection(cx), settling::settle_quietly(cx, routines, Some(&quote!(offer.fired))));
            Some(quote! {
                let mut event = #SOME(event);
                let offer = #submit;
                // A `reject(error)` may have taken the event, but then the call returns that error.
                if let (#SOME(reason), #SOME(event)) = (offer.rejection(), event) { return #rejection; }
                #settle
            })
        }
        Phase::Update | Phase::Timers | Phase::Expiry | Phase::TickRows => None,
    });
    quote!(#errors #(#phases)* #OK(()))
}

/// A call that does what `try_handle` does, once it has caught up on any `done` that is owed.
pub fn dispatch(cx: &Context, routines: &mut Routines) -> TokenStream {
    routines.call(Role::Action, "dispatch", &quote!(event,), |routines| {
        let (core, state, (given_lifetime, event)) =
            (&cx.names.core, &cx.names.state, cx.signatures.given_event(cx.names));
        let verdict = quote!(#RESULT<(), #core::Rejected<#state, #event>>);
        let body = if submitting::is_needed(cx) { submit_event(cx, routines) } else { offer_event(cx, routines, None) };
        Function { given_lifetime, ..Function::new(quote!(event: #event,), body).returning(&verdict) }
    })
}

/// The bodies of `handle`, `try_handle` and `can`.
fn event_bodies(cx: &Context, routines: &mut Routines) -> [TokenStream; 3] {
    let (core, signatures, rejection) = (&cx.names.core, &cx.signatures, rejection(cx));
    let [shared, mutable] = [Access::Shared, Access::Mutable].map(|access| contents::open_core(cx, routines, access));
    if cx.form.lookup.is_some() {
        let ((step, can), finished) =
            (lookup::looked_up(cx, routines), cx.states.if_finished(&quote!(#core::Reason::Finished)).into_iter());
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
    let can = if submitting::is_needed(cx) {
        submitting::can(cx, routines)
    } else {
        let (pick, _) = pick_and_fire(cx, routines, &quote!(event));
        quote!(#pick.is_ok())
    };
    let (Signatures { new_queue, new_call, arguments, wait, .. }, first_sight) =
        (signatures, reports::report_first_sight(cx));
    let offer = if cx.form.can_owe_done || new_call.is_some() || submitting::is_needed(cx) {
        let (catch_up, verdict) =
            (settling::catch_up(cx, routines).into_iter(), signatures.result(&dispatch(cx, routines)));
        let new_call = errors::begin_call(cx);
        quote!(#new_call #new_queue #(let _ = #catch_up;)* #verdict)
    } else {
        offer_event(cx, routines, new_queue.as_ref())
    };
    let is_ok = if signatures.error.is_some() { quote!(map(|verdict| verdict.is_ok())) } else { quote!(is_ok()) };
    [
        quote!(Self::try_handle(self, event, #arguments) #wait.#is_ok),
        quote!(#mutable #first_sight #offer),
        quote!(#shared #can),
    ]
}

pub fn event_methods(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (core, state, signatures) = (&cx.names.core, &cx.names.state, &cx.signatures);
    let Signatures { event, any_event, narrowed, scopes, .. } = signatures;
    let handle =
        signatures.method("handle", &quote!(&mut self, event: #any_event,), &signatures.or_error(&quote!(#BOOL)));
    let verdict = signatures.or_error(&quote!(#RESULT<(), #core::Rejected<#state, #event>>));
    let try_handle = signatures.event_method(&ident("try_handle"), &quote!(&mut self, event: #event,), &verdict);
    let (generics, bounds) = (scopes.call.declared(), scopes.call.where_clause());
    let errors = signatures.errors_doc();
    let rejected = match (&signatures.error, submitting::is_needed(cx)) {
        (Some(_), _) => {
            "The first error of the table's code. The inner `Result` hands back an event that no row takes."
        }
        (None, true) => "Hands the event back if no row takes or keeps it.",
        (None, false) => "Hands the event back if no row matches. Nothing has changed then.",
    };
    let [handle_body, try_handle_body, can_body] = event_bodies(cx, routines);
    quote! {
        /// Fires the first row that matches `event`, and says whether there was one.
        /// A `defer` counts, and a `reject` does not.
        #errors
        #[doc(alias("consume", "dispatch", "fire", "process_event", "send", "trigger"))]
        #[inline]
        #handle { #handle_body }

        /// Like [`handle`](Self::handle), but says why no row fired.
        ///
        /// # Errors
        #[doc = #rejected]
        #[inline]
        #try_handle { #try_handle_body }

        /// Whether [`handle`](Self::handle) would give `true` if every attempt passed. Runs guards, and nothing else.
        #[inline]
        #[must_use]
        pub fn can #generics(&self, event: &#any_event, #narrowed) -> #BOOL #bounds { #can_body }
    }
}
