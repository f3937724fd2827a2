//! The search among rows that can attempt, bind, fail in a scrutinee, `reject` or `defer`.
//!
//! Such a search may act, and what it binds has no type that could be named. So one function tries an occasion's rows
//! and fires them, and tells its caller the rest in an `Offer`.

use proc_macro2::TokenStream;
use quote::quote;

use super::rows::{self, Trying};
use super::search::{self, Run};
use super::{bindings, kept, trials};
use crate::analyse::keeping::{innermost_region, is_closed_by_firing, is_closed_by_keeping};
use crate::analyse::together::sharing_payload;
use crate::emit::common::context::Context;
use crate::emit::common::names::{NONE, SOME, U16};
use crate::emit::common::pieces::number;
use crate::emit::common::routines::Routines;
use crate::emit::observe::searches;
use crate::lean::Lean;
use crate::lower::{Condition, Member, Response, conditions, response};
use crate::model::{EventId, ROOT, Trigger};

/// Whether `members` need such a search. Any other takes each row that it picks to fire.
pub fn is_needed(members: &[&Member]) -> bool {
    members.iter().map(|member| member.row).any(|row| {
        row.attempt.is_some()
            || row.scrutinee_can_fail()
            || bindings::carries(row)
            || response(row) != Response::Fire
            || matches!(row.trigger, Trigger::Tick(Some(_)))
    })
}

/// One search. `trying` is `Reading` for `can`, which runs no attempt and fires nothing.
pub struct Offering<'a> {
    pub cx: &'a Context<'a>,
    pub members: &'a [&'a Member<'a>],
    pub event: Option<EventId>,
    pub trying: Trying,
}

impl Offering<'_> {
    /// Statements that read `offer`, and `event` if there is one.
    pub fn statements(&self, routines: &mut Routines) -> TokenStream {
        let (cx, private) = (self.cx, &self.cx.names.private);
        let holders: TokenStream =
            self.members.iter().filter(|_| self.acts()).map(|member| bindings::declare(member)).gather();
        let label =
            (self.acts() && self.members.iter().any(|member| member.row.attempt_can_fail())).then(|| quote!('search:));
        let room = self.event.filter(|_| self.can_keep()).map(|event| kept::check_room(cx, event));
        let start = quote!(let mut search = #private::Search::start(); #holders);
        if !search::is_joint(cx, self.members) {
            let tries = self.tries(routines, 0..self.members.len(), None);
            return quote!(#start #label { #tries } offer.miss(search.reason()); #room);
        }
        let runs = search::runs(cx, routines, self.members);
        let tries: TokenStream =
            runs.iter().map(|run| run.if_open(self.tries(routines, run.members.clone(), Some(run)))).gather();
        let (lanes, firings) = (number(cx.plan.slots.lanes.total()), self.acts().then(|| self.firings(routines)));
        let refusal =
            self.members.iter().any(|member| self.evaluates_error(member)).then(|| quote!(let mut refusal = #NONE;));
        quote! {
            #start #refusal
            let mut picks = #private::Picks::<#U16, #lanes>::none();
            #label { #tries }
            offer.miss(search.reason());
            #room
            if !picks.is_empty() { offer.take(); }
            #firings
        }
    }

    fn acts(&self) -> bool {
        self.trying == Trying::Acting
    }

    fn can_keep(&self) -> bool {
        self.event.is_some_and(|event| self.cx.plan.can_keep(event))
    }

    fn evaluates_error(&self, member: &Member) -> bool {
        self.acts() && response(member.row) == Response::Reject && member.row.firing_code().next().is_some()
    }

    /// A `match` that finds the first of the members in `places` to match. They share their first lane.
    fn tries(&self, routines: &mut Routines, places: std::ops::Range<usize>, run: Option<&Run>) -> TokenStream {
        let lane = self.cx.states.lane(self.members[places.start].source);
        let arms = places.map(|place| {
            let member = self.members[place];
            let leaves = if member.source == ROOT { quote!(_) } else { self.cx.states.leaves(member.source) };
            let (conditions, body) = (self.conditions(routines, member, run), self.on_match(routines, place, run));
            let keyword = (!conditions.is_empty()).then(|| quote!(if));
            quote!(#SOME(#leaves) #keyword #(#conditions)&&* => { #body })
        });
        quote!(match machine.active.get(#lane) { #(#arms)* _ => {} })
    }

    fn conditions(&self, routines: &mut Routines, member: &Member, run: Option<&Run>) -> Vec<TokenStream> {
        let (cx, mut tests) = (self.cx, Vec::new());
        if self.acts() && self.can_keep() {
            tests.extend(innermost_region(cx.tree, member.source).map(|region| kept::is_open_to(cx, region)));
            let may_change = |it: &Condition| matches!(it, Condition::Stack | Condition::Guard | Condition::Attempt);
            tests.extend(conditions(member.row).iter().any(may_change).then(|| quote!(offer.asks())));
        }
        tests.append(&mut rows::tests(cx, routines, member, self.trying));
        if self.acts()
            && let Some(passes) = trials::reported_attempt(cx, routines, member, &quote!(offer.fail(); break 'search))
        {
            let is_kept_from_firing =
                run.map(|Run { source, leaves, .. }| quote!(!picks.would_fire(#source, #leaves) ||));
            tests.push(quote!((#is_kept_from_firing { let passes = #passes; search.guard(passes) })));
        }
        tests
    }

    fn on_match(&self, routines: &mut Routines, place: usize, run: Option<&Run>) -> TokenStream {
        let (member, candidate) = (self.members[place], number(place));
        let close = run.map(|Run { source, .. }| quote!(picks.close(#source);));
        let release = self.acts().then(|| bindings::release(member));
        let report = searches::report_match(self.cx, member.row).filter(|_| self.acts());
        match (response(member.row), run) {
            (Response::Fire, Some(Run { source, leaves, .. })) => {
                let (row, release) = (number(member.row.index), release.filter(|it| !it.is_empty()).into_iter());
                quote! {
                    #(if !picks.would_fire(#source, #leaves) { #release })*
                    picks.add(#candidate, #row, #source, #leaves);
                }
            }
            (Response::Fire, None) if !self.acts() => quote!(offer.take();),
            (Response::Fire, None) => {
                // A kept event that a row has taken must not go back to its place, even if the row is cut short.
                let taken =
                    self.event.filter(|_| !member.row.takes_payload).map(|_| quote!(let _taken = event.take();));
                let fire = self.fire(routines, member, None);
                quote!(offer.take(); #taken #fire)
            }
            (Response::Reject, _) if !self.evaluates_error(member) => quote!(#report #close offer.reject();),
            (Response::Reject, Some(_)) => {
                quote!(#report #close offer.reject(); refusal = refusal.or(#SOME(#candidate));)
            }
            (Response::Reject, None) => {
                let error = self.error(routines, member);
                quote!(#report offer.reject(); if offer.rejects_caller() { #error })
            }
            (Response::Defer, _) => {
                let keep = self.keep(member);
                quote!(#report #close #keep #release)
            }
        }
    }

    fn keep(&self, member: &Member) -> TokenStream {
        let (cx, private) = (self.cx, &self.cx.names.private);
        let beside = kept::region_set(cx, &|region| is_closed_by_keeping(cx.tree, member.source, region));
        let Some(deadline) = member.row.deadline() else { return quote!(offer.defer(#beside);) };
        // `can` asks only whether there is a deadline, since that may make room.
        let left =
            if self.acts() { trials::deadline(cx, member, &deadline.delay) } else { quote!(#private::Left::Ticks(0)) };
        quote!(offer.defer_for(#beside); if offer.needs_deadline() { let left = #left; offer.set_deadline(left); })
    }

    /// `shared` is the event, if the member must leave its payload to others.
    fn fire(&self, routines: &mut Routines, member: &Member, shared: Option<EventId>) -> TokenStream {
        let firing = rows::firing(self.cx, routines, member);
        let call = rows::announced(self.cx, routines, member, self.event, firing.call);
        let call = if member.row.scrutinee_can_fail() {
            quote!(let fired = #call; offer.fired |= fired;)
        } else {
            quote!(#call; offer.fired = true;)
        };
        if firing.takes_event { search::with_payload(self.cx, member, shared, &call) } else { call }
    }

    /// Notes the error of a `reject(error)`.
    fn error(&self, routines: &mut Routines, member: &Member) -> TokenStream {
        let rows::Firing { call, takes_event, .. } = rows::firing(self.cx, routines, member);
        if takes_event { search::with_payload(self.cx, member, None, &quote!(#call;)) } else { quote!(#call;) }
    }

    /// Fires what is in `picks`, or else evaluates `refusal`.
    fn firings(&self, routines: &mut Routines) -> TokenStream {
        let (cx, sharing) = (self.cx, sharing_payload(self.cx.plan, self.members));
        let may_be_retried = self.can_keep() && self.members.iter().any(|member| member.row.attempt_can_fail());
        let (mut arms, mut errors) = (TokenStream::new(), TokenStream::new());
        for (place, member) in self.members.iter().enumerate() {
            let candidate = number(place);
            if response(member.row) == Response::Fire {
                let served = may_be_retried
                    .then(|| kept::region_set(cx, &|region| is_closed_by_firing(cx.tree, member.source, region)))
                    .into_iter();
                let fire = self.fire(routines, member, self.event.filter(|_| sharing.contains(&member.id)));
                arms.extend(quote!(#candidate => { #(offer.serve(#served);)* #fire }));
            } else if self.evaluates_error(member) {
                let error = self.error(routines, member);
                errors.extend(quote!(#SOME(#candidate) => { #error }));
            }
        }
        let errors =
            (!errors.is_empty()).then(|| quote!(if offer.rejects_caller() { match refusal { #errors _ => {} } }));
        let keeping = self.can_keep().then(|| {
            quote! {
                if offer.is_sent_back() { return; }
                let mut taken = if offer.keeps() || picks.is_empty() { #NONE } else { event.take() };
                let event = if taken.is_some() { &mut taken } else { event };
            }
        });
        let is_kept = self.can_keep().then(|| quote!(let has_more = has_more || offer.keeps();));
        quote! {
            #keeping for (candidate, has_more) in picks.candidates() { #is_kept match candidate { #arms _ => {} } }
            #errors
        }
    }
}
