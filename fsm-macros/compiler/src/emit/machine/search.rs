//! The search for the rows that an event or a tick fires.

use std::ops::Range;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::{moves, rows};
use crate::analyse::together::{lanes_left, sharing_payload};
use crate::emit::common::context::Context;
use crate::emit::common::names::{ERR, NONE, OK, SOME, ident};
use crate::emit::common::pieces::{first_of, number, range};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::emit::observe::reports;
use crate::lean::Lean;
use crate::lower::{Member, Move, Need, When};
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

/// Candidates for `searches`. Sources that share their first lane never lie in different regions.
pub fn candidates(cx: &Context, name: &str, searches: &[Vec<&Member>]) -> Candidates {
    let lane = |member: &Member| first_lane(cx, member);
    let is_joint = searches.iter().any(|members| members.windows(2).any(|pair| lane(pair[0]) != lane(pair[1])));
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
        let call = if firing.takes_event && candidates.is_joint {
            with_payload(cx, member, event.filter(|_| sharing.contains(&member.id)), &firing.call)
        } else {
            firing.call
        };
        let conditions = rows::tests(cx, routines, member, true);
        Try {
            member,
            conditions,
            candidate: candidates.add(&firing.name, &reports::reported(cx, routines, member, event, call)),
        }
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

/// One `match` for each run of members that claim the same lanes, since at most one of those matches.
fn joint_tries(
    cx: &Context,
    routines: &mut Routines,
    tried: &[Try<'_>],
    has_event: bool,
    candidates: &Candidates,
) -> TokenStream {
    let source = |it: &Try<'_>| cx.plan.slots.lanes.of(it.member.source);
    let rows = tried.chunk_by(|a, b| a.member.row.index == b.member.row.index);
    let spread_rows: Set<usize> = rows
        .filter(|row| row.iter().any(|it| source(it).start != source(&row[0]).start))
        .map(|row| row[0].member.row.index)
        .gather();
    let spread_row = |it: &Try<'_>| Some(it.member.row.index).filter(|row| spread_rows.contains(row));
    let claim = |it: &Try<'_>| (source(it), claims(cx, it.member), spread_row(it));
    let runs = tried.chunk_by(|a, b| claim(a) == claim(b)).enumerate().map(|(index, run)| {
        let (first, is_spread) = (&run[0], spread_row(&run[0]).is_some());
        let (row, source, leaves) =
            (number(first.member.row.index), range(source(first)), claimed_lanes(cx, routines, first.member));
        let (candidate, is_new) =
            (match_on_lane(cx, run, &SOME, &quote!(#NONE)), is_spread.then(|| quote!(&& !picks.has(#row))));
        let add = quote!(if let #SOME(candidate) = #candidate { picks.add(candidate, #row, #source, #leaves); });
        let attempt = if index == 0 { add } else { quote!(if picks.is_open(#source) #is_new { #add }) };
        if tried.len() > INLINED_TRIES { set_apart(cx, attempt, has_event, candidates) } else { attempt }
    });
    runs.gather()
}

/// Puts `attempt` in a function of its own.
fn set_apart(cx: &Context, attempt: TokenStream, has_event: bool, candidates: &Candidates) -> TokenStream {
    let (private, signatures, name, picks) =
        (&cx.names.private, &cx.signatures, cx.names.private_item("attempt"), picked_type(cx, candidates));
    let event = &signatures.event;
    let (parameter, argument) = has_event.then(|| (quote!(event: &#event,), quote!(event,))).unzip();
    let function = Function::new(quote!(#parameter search: &mut #private::Search, picks: &mut #picks,), attempt);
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

/// The lanes that `member` claims, each range with the condition under which it does. Only a `pop` has several.
fn claims(cx: &Context, member: &Member) -> Vec<(When, Range<usize>)> {
    match &member.moves[..] {
        [Move { need: Some(Need::Saved(parents)), .. }] if parents.len() > 1 => {
            parents.iter().map(|&parent| (When::HasSaved(parent), cx.plan.slots.lanes.of(parent))).gather()
        }
        _ => vec![(When::Always, lanes_left(cx.plan, member))],
    }
}

fn claimed_lanes(cx: &Context, routines: &mut Routines, member: &Member) -> TokenStream {
    first_of(claims(cx, member).into_iter().map(|(when, lanes)| (moves::condition(cx, routines, when), range(lanes))))
}

/// Gives `call` the event. If it is `shared` with a later row, that is a copy.
fn with_payload(cx: &Context, member: &Member, shared: Option<EventId>, call: &TokenStream) -> TokenStream {
    let Some((event, payload)) =
        shared.and_then(|event| Some((event, cx.model.event(event).declared.payload.as_ref()?)))
    else {
        return quote!(if let #SOME(event) = event.take() { #call });
    };
    let (variant, place) = (cx.events.variant(event), member.row.written.trigger_place.start);
    let labels: Vec<TokenStream> = payload
        .fields
        .iter()
        .enumerate()
        .map(|(index, field)| {
            field.name.as_ref().map_or_else(
                || {
                    let index = number(index);
                    quote!(#index)
                },
                |name| quote!(#name),
            )
        })
        .gather();
    let core = &cx.names.core;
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
