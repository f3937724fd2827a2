//! What follows a row in the same call: raised events, `done`, and the rounds of kept events.

use proc_macro2::TokenStream;
use quote::quote;

use super::picking::pick_and_fire;
use super::{done, kept, submitting};
use crate::emit::common::context::Context;
use crate::emit::common::event_index::event_index;
use crate::emit::common::names::{BOOL, ERR, NONE, OK, SOME};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::emit::observe::{reports, searches};
use crate::model::ROOT;

/// Reads `event` and `reason`.
pub fn report_rejection(cx: &Context, routines: &mut Routines, is_raised: bool) -> Option<TokenStream> {
    let index = |routines: &mut Routines| {
        let index_of = event_index(cx, routines);
        quote!(#index_of(&event))
    };
    reports::report_rejection(cx, routines, index, &quote!(#is_raised))
}

/// An expression that handles the raised `event`, and says whether a row fired.
fn raised(cx: &Context, routines: &mut Routines) -> TokenStream {
    if submitting::is_needed(cx) {
        let submit = submitting::submit(cx, routines, &quote!(Raised), &quote!(false));
        return quote!({ let mut event = #SOME(event); #submit.fired });
    }
    let ((pick, fire), report) = (pick_and_fire(cx, routines, &quote!(&event)), report_rejection(cx, routines, true));
    let handling = quote! { match #pick { #OK(picked) => { #fire; true } #ERR(reason) => { #report false } } };
    searches::report_offer(cx, routines, &quote!(&event)).map_or(handling.clone(), |it| quote!({ #it #handling }))
}

/// A call that empties the queue and says whether a row fired.
pub fn drain(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.signatures.new_queue.as_ref()?;
    let call = routines.call(Role::Action, "drain", &quote!(), |routines| {
        let (private, raised, done) = (&cx.names.private, raised(cx, routines), done::done_rows(cx, routines));
        let body = quote! {
            let mut fired = false;
            loop {
                fired |= match queue.take() {
                    #NONE => return fired,
                    #SOME(#private::Signal::Event(event)) => #raised,
                    #SOME(#private::Signal::Done(turn)) => #done,
                };
            }
        };
        Function::new(quote!(), body).returning(&BOOL)
    });
    Some(quote!(!queue.is_empty() && #call))
}

/// A call that offers the kept events, and says whether a row fired.
pub fn round(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.plan.kept.first()?;
    let call = routines.call(Role::Action, "offer_kept", &quote!(), |routines| {
        let (private, [to_kept, to_event], offer) =
            (&cx.names.private, kept::conversions(cx, routines), submitting::offer(cx, routines));
        let (drain, dropped) = (drain(cx, routines).into_iter(), reports::report_fate(cx, routines, "Dropped"));
        // A machine that has finished takes no event, so it drops them all, whatever else would end the round.
        let (is_finished, leaves) = (cx.states.is_done(ROOT), kept::deciding_leaves(cx));
        let first = quote!(machine.kept.start_of_round(#leaves, if #is_finished { 0 } else { call.withheld }));
        let ends =
            cx.signatures.error.as_ref().map(|_| quote!(if call.errors() != errors && !(#is_finished) { break; }));
        let offering = searches::report_offer(cx, routines, &quote!(#private::offered(event)));
        let body = quote! {
            let (mut fired, errors) = (false, call.errors());
            let mut place = #first;
            while let #SOME((kept, mut offer)) = machine.kept.lend(place) {
                let index = #private::KeptEvent::index(&kept);
                {
                    let event = #SOME(#to_event(kept));
                    let mut lent = #private::Lent::new(machine, event, &mut offer, |machine, event, offer| {
                        machine.kept.hand_back(place, event.and_then(#to_kept), offer);
                    });
                    let (machine, event, offer) = (&mut *lent.machine, &mut lent.event, &mut *lent.offer);
                    #offering
                    #offer;
                    if !offer.keeps() { *event = #NONE; }
                }
                if offer.keeps() {
                    machine.kept.keep_again(place, &offer, #leaves);
                    place += 1;
                } else if offer.rejection().is_some() { #dropped }
                if offer.fired {
                    #(let _ = #drain;)*
                    (fired, place) = (true, #first);
                }
                #ends
            }
            fired
        };
        Function::new(quote!(), body).returning(&BOOL)
    });
    let leaves = kept::deciding_leaves(cx);
    Some(quote!(machine.kept.has_unsettled(#leaves) && #call))
}

/// Statements that evaluate `rows`, which say whether one fired, and then do all that follows. `note` is the start of a
/// statement that takes whether any row fired.
pub fn settle(cx: &Context, routines: &mut Routines, rows: Option<&TokenStream>, note: &TokenStream) -> TokenStream {
    let parts = rows.cloned().into_iter().chain(drain(cx, routines));
    match round(cx, routines) {
        None => quote!(#(#note #parts;)*),
        Some(round) => {
            quote!(#note { let mut fired = false; #(fired |= #parts;)* if fired { let _ = #round; } fired };)
        }
    }
}

/// The same where nobody asks. `fired` has no effects.
pub fn settle_quietly(cx: &Context, routines: &mut Routines, fired: Option<&TokenStream>) -> TokenStream {
    settle(cx, routines, fired.filter(|_| !cx.plan.kept.is_empty()), &quote!(let _ =))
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
