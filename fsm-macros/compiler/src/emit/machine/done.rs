//! Tries the rows of a `done`.

use proc_macro2::TokenStream;
use quote::quote;

use super::rows;
use crate::emit::common::context::Context;
use crate::emit::common::pieces::number;
use crate::emit::common::routines::Routines;

/// An expression that tries the `done` rows of the state whose `turn` it is, and says whether one fired.
pub fn done_rows(cx: &Context, routines: &mut Routines) -> TokenStream {
    let spend = cx.form.can_owe_done.then(|| quote!(machine.owed.remove(turn);));
    let arms = cx.plan.done_turns.iter().map(|&state| {
        let members = &cx.plan.schedule.on_done[&state];
        let (turn, is_done) = (number(cx.plan.done_turn(state)), cx.states.is_done(state));
        let rows = rows::first_match(cx, routines, members, spend.as_ref(), &quote!(#spend));
        quote!(#turn if #is_done => #rows,)
    });
    quote!(match turn { #(#arms)* _ => { #spend false } })
}
