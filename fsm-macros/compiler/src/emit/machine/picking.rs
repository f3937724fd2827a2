//! From an event to the rows that it fires, in a table whose search only reads: `pick` searches, and `fire` acts.

use proc_macro2::TokenStream;
use quote::quote;

use super::search;
use crate::emit::common::context::Context;
use crate::emit::common::names::{ERR, OPTION, RESULT, SOME};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::lean::Lean;

/// Calls of `pick`, on `event: &Event`, and of `fire`, on `picked` and `event: Event`.
pub fn pick_and_fire(
    cx: &Context,
    routines: &mut Routines,
    event_reference: &TokenStream,
) -> (TokenStream, TokenStream) {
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
        let finished = cx.states.if_finished(&quote!(return #ERR(#core::Reason::Finished);));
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
