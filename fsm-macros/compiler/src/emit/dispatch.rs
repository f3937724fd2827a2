//! From an event to the rows that it fires: `pick` searches, `fire` acts, `drain` follows up.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::names::{BOOL, ERR, NONE, OK, OPTION, RESULT, SOME, ident};
use super::signatures::{Function, Role, Signatures};
use super::storage::Access;
use crate::model::ROOT;

impl Emitter<'_> {
    /// Calls of `pick`, on `event: &Event`, and of `fire`, on `picked` and `event: Event`.
    fn pick_and_fire(&self, event_reference: &TokenStream) -> (TokenStream, TokenStream) {
        let (fire, signatures) = (self.names.fresh("fire"), &self.signatures);
        let pick = self.routine("pick", |pick| {
            let (core, event, mut steps) =
                (&self.names.core, &signatures.event, self.steps("Step", &self.plan.on_event));
            let searches = self.model.event_ids().map(|id| {
                let (pattern, search) =
                    (self.any_payload(id), self.search(&self.plan.on_event[id.0], Some(id), &mut steps));
                quote!(#pattern => #search,)
            });
            let searches: TokenStream = searches.collect();
            let finished = self.if_finished(&quote!(return #ERR(#core::Reason::Finished);));
            let (definition, picked, firing) = (steps.definition(), self.picked_type(&steps), self.fire_picked(&steps));
            let held = steps.is_joint.then(|| quote!(let mut event: #OPTION<#event> = #SOME(event);));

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

    pub(super) fn if_finished(&self, then: &TokenStream) -> Option<TokenStream> {
        let is_finished = self.is_done(ROOT);
        self.can_finish().then(|| quote!(if #is_finished { #then }))
    }

    /// A call that empties the queue and says whether a row fired.
    pub(super) fn drain(&self) -> Option<TokenStream> {
        self.signatures.new_queue.as_ref()?;
        let call = self.call(Role::Action, "drain", &quote!(), || {
            let (private, (pick, fire), report) =
                (&self.private, self.pick_and_fire(&quote!(&event)), self.report_rejection(true));
            let done = self.done_rows();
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
    pub(super) fn settle(&self) -> Option<TokenStream> {
        self.drain().map(|drain| quote!(let _ = #drain;))
    }

    fn rejection(&self) -> TokenStream {
        let private = &self.private;
        quote! {
            #ERR(#private::rejected(machine.active.first, machine.active.first.name(), event, reason, machine.active))
        }
    }

    /// Hands `event` to the table. `new_queue` declares the queue, if there is none yet.
    fn offer_event(&self, new_queue: Option<&TokenStream>) -> TokenStream {
        let ((pick, fire), rejection) = (self.pick_and_fire(&quote!(&event)), self.rejection());
        let (settle, report) = (self.settle(), self.report_rejection(false));
        quote! {
            match #pick {
                #OK(picked) => { #new_queue #fire; #settle #OK(()) }
                #ERR(reason) => { #report #rejection }
            }
        }
    }

    /// For a table that can owe a `done`: a call that does what `try_handle` does once it has caught up.
    pub(super) fn dispatch(&self) -> TokenStream {
        self.call(Role::Action, "dispatch", &quote!(event,), || {
            let (core, state, event) = (&self.names.core, &self.names.state, &self.signatures.event);
            let verdict = quote!(#RESULT<(), #core::Rejected<#state, #event>>);
            Function::new(quote!(event: #event,), self.offer_event(None)).returning(&verdict)
        })
    }

    /// The bodies of `handle`, `try_handle` and `can`.
    fn event_bodies(&self) -> [TokenStream; 3] {
        let (core, signatures, rejection) = (&self.names.core, &self.signatures, self.rejection());
        let [shared, mutable] = [Access::Shared, Access::Mutable].map(|access| self.open_core(access));
        if self.lookup.is_some() {
            let ((step, can), finished) =
                (self.looked_up(), self.if_finished(&quote!(#core::Reason::Finished)).into_iter());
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
        let ((can, _), first_sight) = (self.pick_and_fire(&quote!(event)), self.report_first_sight());
        let Signatures { new_queue, arguments, wait, .. } = signatures;
        let offer = match self.catch_up() {
            Some(catch_up) => {
                let dispatch = self.dispatch();
                quote!(#new_queue let _ = #catch_up; #dispatch)
            }
            None => self.offer_event(new_queue.as_ref()),
        };
        let try_handle = quote!(#mutable #first_sight #offer);
        [quote!(Self::try_handle(self, event, #arguments) #wait.is_ok()), try_handle, quote!(#shared #can.is_ok())]
    }

    pub(super) fn event_methods(&self) -> TokenStream {
        let (core, state, signatures) = (&self.names.core, &self.names.state, &self.signatures);
        let Signatures { event, any_event, narrowed, scopes, .. } = signatures;
        let handle = signatures.method("handle", &quote!(&mut self, event: #any_event,), &quote!(#BOOL));
        let verdict = quote!(#RESULT<(), #core::Rejected<#state, #event>>);
        let try_handle = signatures.event_method(&ident("try_handle"), &quote!(&mut self, event: #event,), &verdict);
        let (generics, bounds) = (scopes.call.declared(), scopes.call.where_clause());
        let [handle_body, try_handle_body, can_body] = self.event_bodies();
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
}
