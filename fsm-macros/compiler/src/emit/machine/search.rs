//! The search for the rows that an event or a tick fires.

use std::ops::Range;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::moves;
use super::rows::{self, Trying};
use crate::analyse::together::{claims, sharing_payload};
use crate::emit::common::context::Context;
use crate::emit::common::names::{ERR, NONE, OK, SOME, ident};
use crate::emit::common::pieces::{first_of, number, range};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};

use crate::lean::Lean;
use crate::lower::Member;
use crate::model::{EventId, ROOT};
use crate::ordered::{Map, Set};
use crate::spelling;

/// A longer search is split up, since the time to compile a function grows faster than its length.
const INLINED_TRIES: usize = 24;

/// The enum of what a search can choose, and the call behind each variant.
pub struct Candidates {
    name: Ident,
    by_call: Map<String, Ident>,
    variants: Set<String>,
    arms: TokenStream,
    /// Whether one search can choose several candidates, in different regions.
    pub is_joint: bool,
}

struct Try<'a> {
    member: &'a Member<'a>,
    conditions: Vec<TokenStream>,
    candidate: TokenStream,
}

impl Candidates {
    fn add(&mut self, function: &str, call: &TokenStream) -> TokenStream {
        let name = &self.name;
        let variant = self.by_call.get_or_insert_with(call.to_string(), || {
            let stem = spelling::camel_case(function);
            let variant = if self.variants.contains(&stem) { format!("{stem}_{}", self.variants.len()) } else { stem };
            let variant_ident = ident(&variant);
            self.variants.insert(variant);
            self.arms.extend(quote!(#name::#variant_ident => #call,));
            variant_ident
        });
        quote!(#name::#variant)
    }

    pub fn definition(&self) -> TokenStream {
        let (name, variants) = (&self.name, self.variants.iter().map(|variant| ident(variant)));
        quote!(#[derive(::core::clone::Clone, ::core::marker::Copy)] enum #name { #(#variants,)* })
    }
}

/// Whether several of `members` can match at once. Sources that share their first lane never lie in different regions.
pub fn is_joint(cx: &Context, members: &[&Member]) -> bool {
    members.windows(2).any(|pair| first_lane(cx, pair[0]) != first_lane(cx, pair[1]))
}

pub fn candidates(cx: &Context, name: &str, searches: &[Vec<&Member>]) -> Candidates {
    let is_joint = searches.iter().any(|members| is_joint(cx, members));
    let (by_call, variants, arms) = Default::default();
    Candidates { name: cx.names.private_item(name), by_call, variants, arms, is_joint }
}

/// What a search gives: one candidate, or with regions several.
pub fn picked_type(cx: &Context, candidates: &Candidates) -> TokenStream {
    let (private, name, lanes) = (&cx.names.private, &candidates.name, number(cx.plan.slots.lanes.total()));
    if candidates.is_joint { quote!(#private::Picks<#name, #lanes>) } else { quote!(#name) }
}

/// An expression for the result of trying `members`.
pub fn search(
    cx: &Context,
    routines: &mut Routines,
    members: &[&Member],
    event: Option<EventId>,
    candidates: &mut Candidates,
) -> TokenStream {
    let (private, core) = (&cx.names.private, &cx.names.core);
    if members.is_empty() {
        return quote!(#ERR(#core::Reason::NoRow));
    }
    let sharing = sharing_payload(cx.plan, members);
    let tried = members.iter().map(|&member| {
        let firing = rows::firing(cx, routines, member);
        let call = rows::announced(cx, routines, member, event, firing.call);
        let call = if firing.takes_event && candidates.is_joint {
            with_payload(cx, member, event.filter(|_| sharing.contains(&member.id)), &call)
        } else {
            call
        };
        let conditions = rows::tests(cx, routines, member, Trying::Reading);
        Try { member, conditions, candidate: candidates.add(&firing.name, &call) }
    });
    let tried: Vec<Try<'_>> = tried.gather();
    let search = quote!(let mut search = #private::Search::start(););

    if candidates.is_joint {
        let tries = joint_tries(cx, routines, &tried, event.is_some(), candidates);
        return quote!({ #search let mut picks = #private::Picks::none(); #tries picks.or_reason(&search) });
    }
    if tried.iter().all(|it| it.conditions.is_empty()) {
        return match_on_lane(cx, &tried, &OK, &quote!(#ERR(#core::Reason::NoRow)));
    }
    let found = match_on_lane(cx, &tried, &OK, &quote!(#ERR(search.reason())));
    quote!({ #search #found })
}

/// Members that follow each other and claim the same lanes, so that at most one of them matches.
pub struct Run {
    /// Their places among those of the search.
    pub members: Range<usize>,
    /// The lanes of their sources, and those that they leave.
    pub source: TokenStream,
    pub leaves: TokenStream,
    /// Whether `picks` still lets them be tried. The first run has none.
    is_open: Option<TokenStream>,
}

impl Run {
    pub fn if_open(&self, tries: TokenStream) -> TokenStream {
        self.is_open.as_ref().map_or(tries.clone(), |is_open| quote!(if #is_open { #tries }))
    }
}

pub fn runs(cx: &Context, routines: &mut Routines, members: &[&Member]) -> Vec<Run> {
    let source = |member: &Member| cx.plan.slots.lanes.of(member.source);
    let rows = members.chunk_by(|a, b| a.row.index == b.row.index);
    let spread_rows: Set<usize> = rows.filter(|row| is_joint(cx, row)).map(|row| row[0].row.index).gather();
    let spread_row = |member: &Member| Some(member.row.index).filter(|row| spread_rows.contains(row));
    let claim = |member: &Member| (source(member), claims(cx.plan, member), spread_row(member));
    let mut start = 0;
    let runs = members.chunk_by(|a, b| claim(a) == claim(b)).map(|run| {
        let (members, source) = (start..start + run.len(), range(source(run[0])));
        let is_new = spread_row(run[0]).map(number).map(|row| quote!(&& !picks.has(#row)));
        let is_open = (std::mem::replace(&mut start, members.end) > 0).then(|| quote!(picks.is_open(#source) #is_new));
        Run { members, source, leaves: claimed_lanes(cx, routines, run[0]), is_open }
    });
    runs.gather()
}

/// One `match` for each run.
fn joint_tries(
    cx: &Context,
    routines: &mut Routines,
    tried: &[Try<'_>],
    has_event: bool,
    candidates: &Candidates,
) -> TokenStream {
    let members: Vec<&Member> = tried.iter().map(|it| it.member).gather();
    let runs = runs(cx, routines, &members).into_iter().map(|run| {
        let (row, Run { source, leaves, .. }) = (number(members[run.members.start].row.index), &run);
        let candidate = match_on_lane(cx, &tried[run.members.clone()], &SOME, &quote!(#NONE));
        let tries =
            run.if_open(quote!(if let #SOME(candidate) = #candidate { picks.add(candidate, #row, #source, #leaves); }));
        if tried.len() > INLINED_TRIES { set_apart(cx, tries, has_event, candidates) } else { tries }
    });
    runs.gather()
}

/// Puts `tries` in a function of its own.
fn set_apart(cx: &Context, tries: TokenStream, has_event: bool, candidates: &Candidates) -> TokenStream {
    let (private, signatures, name, picks) =
        (&cx.names.private, &cx.signatures, cx.names.private_item("try_run"), picked_type(cx, candidates));
    let event = &signatures.event;
    let (parameter, argument) = has_event.then(|| (quote!(event: &#event,), quote!(event,))).unzip();
    let function = Function::new(quote!(#parameter search: &mut #private::Search, picks: &mut #picks,), tries);
    let definition = signatures.define(Role::Guard, &name, None, function);
    let call = signatures.call(Role::Guard, &quote!(#name), None, &quote!(#argument &mut search, &mut picks,));
    quote!({ #[inline(never)] #definition #call; })
}

fn first_lane(cx: &Context, member: &Member) -> usize {
    cx.plan.slots.lanes.of(member.source).start
}

/// The candidate, in `variant`, of the first of `tried` whose source is active and whose conditions hold.
fn match_on_lane(cx: &Context, tried: &[Try<'_>], variant: &impl ToTokens, otherwise: &TokenStream) -> TokenStream {
    // Every lane but the first can be empty.
    let lane = first_lane(cx, tried[0].member);
    let index = number(lane);
    let leaf = if lane == 0 { quote!(machine.active.first) } else { quote!(machine.active.get(#index)) };
    let arms = tried.iter().map(|Try { member, conditions, candidate }| {
        let leaves = if member.source == ROOT { quote!(_) } else { cx.states.leaves(member.source) };
        let pattern = if lane == 0 { leaves } else { quote!(#SOME(#leaves)) };
        let keyword = (!conditions.is_empty()).then(|| quote!(if));
        quote!(#pattern #keyword #(#conditions)&&* => #variant(#candidate),)
    });
    quote!(match #leaf { #(#arms)* _ => #otherwise })
}

fn claimed_lanes(cx: &Context, routines: &mut Routines, member: &Member) -> TokenStream {
    first_of(
        claims(cx.plan, member).into_iter().map(|(when, lanes)| (moves::condition(cx, routines, when), range(lanes))),
    )
}

/// Gives `call` the event. If it is `shared` with a later row, or may be kept, that is a copy.
pub fn with_payload(cx: &Context, member: &Member, shared: Option<EventId>, call: &TokenStream) -> TokenStream {
    let Some(event) = shared.filter(|&event| cx.model.event(event).declared.payload.is_some()) else {
        return quote!(if let #SOME(event) = event.take() { #call });
    };
    let (core, variant, labels, place) =
        (&cx.names.core, cx.events.variant(event), cx.events.labels(event), member.row.written.trigger_place.start);
    let values: Vec<Ident> = (0..labels.len()).map(|index| format_ident!("part_{index}", span = place)).gather();
    quote! {{
        let copy = match &event {
            #SOME(#variant { #(#labels: #values,)* }) if has_more => {
                #SOME(#variant { #(#labels: #core::ClonedForEachRegion::copy(#values),)* })
            }
            _ => #NONE,
        };
        if let #SOME(event) = copy.or_else(|| event.take()) { #call }
    }}
}

/// Fires what is in `picked`.
pub fn fire_picked(candidates: &Candidates) -> TokenStream {
    let arms = &candidates.arms;
    if candidates.is_joint {
        quote!(for (candidate, has_more) in picked.candidates() { match candidate { #arms } })
    } else {
        quote!(match picked { #arms })
    }
}
