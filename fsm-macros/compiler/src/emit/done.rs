//! `done`: queueing it, and making up for one that did not get its turn.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::names::{BOOL, SOME, USIZE};
use super::signatures::{Function, Role};
use super::{Emitter, number};
use crate::model::StateId;
use crate::plan::Evidence;

impl Emitter<'_> {
    pub(super) fn done_turn(&self, state: StateId) -> Literal {
        number(self.plan.done_turn(state))
    }

    /// `hooks`, and the `done` of those of `states` that are done. It is owed from before the hooks.
    pub(super) fn noting_done(&self, states: &[StateId], hooks: &TokenStream) -> TokenStream {
        let (conditions, turns): (Vec<_>, Vec<_>) =
            states.iter().map(|&state| (self.is_done(state), self.done_turn(state))).unzip();
        let owe = self.can_owe_done.then(|| quote!(#(if #conditions { machine.owed.add(#turns); })*));
        quote!(#owe #hooks #(if #conditions { queue.done(#turns); })*)
    }

    /// An expression that tries the `done` rows of the state whose `turn` it is, and says whether one fired.
    pub(super) fn done_rows(&self) -> TokenStream {
        let spend = self.can_owe_done.then(|| quote!(machine.owed.remove(turn);));
        let arms = self.plan.done_turns.iter().map(|&state| {
            let members = self.plan.on_done[&state].iter().map(|&id| self.plan.member(id));
            let (turn, is_done) = (self.done_turn(state), self.is_done(state));
            let rows = self.first_match(members, spend.as_ref(), &quote!(#spend));
            quote!(#turn if #is_done => #rows,)
        });
        quote!(match turn { #(#arms)* _ => { #spend false } })
    }

    /// A call that gives each `done` that is owed its turn, and says whether a row fired.
    pub(super) fn catch_up(&self) -> Option<TokenStream> {
        self.can_owe_done.then_some(())?;
        let call = self.call(Role::Action, "catch_up", &quote!(), || {
            let (private, drain) = (&self.private, self.drain());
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

    /// For `Save`.
    pub(super) fn owes_done_method(&self) -> Option<TokenStream> {
        let arms = self.plan.done_turns.iter().map(|&state| {
            let (id, turn, is_done) = (number(state.0), self.done_turn(state), self.is_done(state));
            quote!(#id => machine.owed.has(#turn) && #is_done,)
        });
        self.can_owe_done.then(|| {
            quote!(fn owes_done(&self, state: #USIZE) -> #BOOL { let machine = self; match state { #(#arms)* _ => false } })
        })
    }

    /// For `Load`.
    pub(super) fn owe_done_method(&self) -> Option<TokenStream> {
        let arms = self.plan.done_turns.iter().map(|&state| {
            let (id, turn) = (number(state.0), self.done_turn(state));
            quote!(#id => self.owed.add(#turn),)
        });
        self.can_owe_done.then(|| quote!(fn owe_done(&mut self, state: #USIZE) { match state { #(#arms)* _ => {} } }))
    }

    /// After a load: owes the `done` of each state in which no machine with this table could have come to rest.
    pub(super) fn owe_restless(&self) -> TokenStream {
        let states = self.plan.done_turns.iter().filter_map(|&state| {
            let members = self.plan.on_done[&state].iter().map(|&id| self.plan.member(id));
            let mut is_restless: Option<TokenStream> = None;
            for member in members.rev() {
                let exceptions = self.plan.settled_exceptions(member).map(|state| self.is_active(state));
                let settled: Vec<TokenStream> = exceptions
                    .map(|is_active| quote!(!#is_active))
                    .chain(self.stack_condition(member, false))
                    .collect();
                is_restless = match (self.plan.evidence(member), is_restless) {
                    (Evidence::Nothing, later) => later,
                    (Evidence::Leaves, _) if settled.is_empty() => Some(quote!(true)),
                    (Evidence::Leaves, None) => Some(quote!(#(#settled)&&*)),
                    (Evidence::Leaves, Some(later)) => Some(quote!((#(#settled)&&* || #later))),
                    (Evidence::MayStay, later) => {
                        later.filter(|_| !settled.is_empty()).map(|later| quote!(!(#(#settled)&&*) && #later))
                    }
                };
            }
            let (is_done, turn, is_restless) = (self.is_done(state), self.done_turn(state), is_restless?);
            Some(quote!(if #is_done && #is_restless { machine.owed.add(#turn); }))
        });
        states.collect()
    }
}
