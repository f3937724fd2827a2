//! Tries the rows of a `done`, and finds those that a rebuilt machine owes.

use proc_macro2::TokenStream;
use quote::quote;

use super::{bindings, rows, trials};
use crate::analyse::evidence::{Evidence, evidence, settled_exceptions};
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, U16};
use crate::emit::common::pieces::number;
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::Function;
use crate::lean::Lean;

/// An expression that tries the `done` rows of the state whose `turn` it is, and says whether one fired.
pub fn done_rows(cx: &Context, routines: &mut Routines) -> TokenStream {
    let spend = cx.form.can_owe_done.then(|| quote!(machine.owed.remove(turn);));
    let arms = cx.plan.done_turns.iter().map(|&state| {
        let members = &cx.plan.schedule.on_done[&state];
        let (turn, is_done) = (number(cx.plan.done_turn(state)), cx.states.is_done(state));
        let rows = |routines: &mut Routines| rows::first_match(cx, routines, members, spend.as_ref(), &quote!(#spend));
        let rows = if members.iter().any(|member| bindings::carries(member.row)) {
            trials::host(
                cx,
                routines,
                &cx.states.routine_for("on_done_of", state),
                members,
                &quote!(turn,),
                |routines| Function::new(quote!(turn: #U16,), rows(routines)).returning(&BOOL),
            )
        } else {
            rows(routines)
        };
        quote!(#turn if #is_done => #rows,)
    });
    quote!(match turn { #(#arms)* _ => { #spend false } })
}

/// After a load or `from_status`: owes the `done` of each state in which no machine with this table could rest.
pub fn owe_restless(cx: &Context, routines: &mut Routines) -> TokenStream {
    let states = cx.plan.done_turns.iter().filter_map(|&state| {
        let members = cx.plan.schedule.on_done[&state].iter().copied();
        let mut is_restless: Option<TokenStream> = None;
        for member in members.rev() {
            let exceptions = settled_exceptions(cx.tree, member).into_iter().map(|state| cx.states.is_active(state));
            let settled: Vec<TokenStream> = exceptions
                .map(|is_active| quote!(!#is_active))
                .chain(rows::stack_condition(cx, routines, member, false))
                .gather();
            is_restless = match (evidence(cx.tree, member), is_restless) {
                (Evidence::Nothing, later) => later,
                (Evidence::Leaves, _) if settled.is_empty() => Some(quote!(true)),
                (Evidence::Leaves, None) => Some(quote!(#(#settled)&&*)),
                (Evidence::Leaves, Some(later)) => Some(quote!((#(#settled)&&* || #later))),
                (Evidence::MayStay, later) => {
                    later.filter(|_| !settled.is_empty()).map(|later| quote!(!(#(#settled)&&*) && #later))
                }
            };
        }
        let (is_done, turn, is_restless) = (cx.states.is_done(state), number(cx.plan.done_turn(state)), is_restless?);
        Some(quote!(if #is_done && #is_restless { machine.owed.add(#turn); }))
    });
    states.gather()
}
