//! The search for the rows that an event or a tick fires.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::names::{ERR, NONE, OK, SOME, ident};
use super::rows::takes_event;
use super::signatures::{Function, Role};
use super::storage::Access;
use super::{Emitter, number, range};
use crate::model::{EventId, ROOT};
use crate::ordered::{Map, Set};
use crate::plan::{Member, MemberId, Move, Plan};
use crate::spelling;

/// A longer search is split up, since the time to compile a function grows faster than its length.
const INLINED_TRIES: usize = 24;

/// The enum of what a search can choose, and the call behind each variant.
pub struct Steps {
    name: Ident,
    by_call: Map<String, Ident>,
    variants: Set<String>,
    arms: TokenStream,
    /// Whether one search can choose several steps, in different regions.
    pub is_joint: bool,
}

struct Try<'a> {
    member: &'a Member,
    conditions: Vec<TokenStream>,
    step: TokenStream,
}

/// The events whose payload must be `Clone`.
pub fn cloned_events<'p>(plan: &'p Plan<'p>) -> impl Iterator<Item = EventId> {
    plan.model.event_ids().filter(|event| !plan.sharing_payload(&plan.on_event[event.0], takes_event).is_empty())
}

impl Steps {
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

impl Emitter<'_> {
    /// Steps for `searches`. Sources that share their first lane never lie in different regions.
    pub(super) fn steps(&self, name: &str, searches: &[Vec<MemberId>]) -> Steps {
        let lane = |&id: &MemberId| self.first_lane(self.plan.member(id));
        let is_joint = searches.iter().any(|members| members.windows(2).any(|pair| lane(&pair[0]) != lane(&pair[1])));
        let (by_call, variants, arms) = Default::default();
        Steps { name: self.names.fresh(name), by_call, variants, arms, is_joint }
    }

    /// What a search gives: one step, or with regions several.
    pub(super) fn picked_type(&self, steps: &Steps) -> TokenStream {
        let (private, name, lanes) = (&self.private, &steps.name, number(self.plan.slots.lanes.total()));
        if steps.is_joint { quote!(#private::Picks<#name, #lanes>) } else { quote!(#name) }
    }

    /// An expression for the result of trying `members`.
    pub(super) fn search(&self, members: &[MemberId], event: Option<EventId>, steps: &mut Steps) -> TokenStream {
        let (private, core) = (&self.private, &self.names.core);
        if members.is_empty() {
            return quote!(#ERR(#core::Reason::NoRow));
        }
        let sharing = self.plan.sharing_payload(members, takes_event);
        let tried = members.iter().map(|&id| {
            let member = self.plan.member(id);
            let firing = self.firing(member);
            let call = if firing.takes_event && steps.is_joint {
                self.with_payload(member, event.filter(|_| sharing.contains(&id)), &firing.call)
            } else {
                firing.call
            };
            let conditions = self.conditions(member, true);
            Try { member, conditions, step: steps.add(&firing.name, &self.reported(member, event, call)) }
        });
        let tried: Vec<Try<'_>> = tried.collect();
        let search = quote!(let mut search = #private::Search::start(););

        if steps.is_joint {
            let tries = self.joint_tries(&tried, event.is_some(), steps);
            return quote!({ #search let mut picks = #private::Picks::none(); #tries picks.or_reason(&search) });
        }
        if tried.iter().all(|it| it.conditions.is_empty()) {
            return self.match_on_lane(&tried, &OK, &quote!(#ERR(#core::Reason::NoRow)));
        }
        let found = self.match_on_lane(&tried, &OK, &quote!(#ERR(search.reason())));
        quote!({ #search #found })
    }

    /// One `match` for each run of members that claim the same lanes, since at most one of those matches.
    fn joint_tries(&self, tried: &[Try<'_>], has_event: bool, steps: &Steps) -> TokenStream {
        let source = |it: &Try<'_>| self.plan.slots.lanes.of(it.member.source);
        let rows = tried.chunk_by(|a, b| a.member.row == b.member.row);
        let spread_rows: Set<usize> = rows
            .filter(|row| row.iter().any(|it| source(it).start != source(&row[0]).start))
            .map(|row| row[0].member.row)
            .collect();
        let spread_row = |it: &Try<'_>| Some(it.member.row).filter(|row| spread_rows.contains(row));
        let claim = |it: &Try<'_>| (source(it), self.lanes_left(it.member).to_string(), spread_row(it));
        let runs = tried.chunk_by(|a, b| claim(a) == claim(b)).enumerate().map(|(index, run)| {
            let (first, is_spread) = (&run[0], spread_row(&run[0]).is_some());
            let (row, source, leaves) = (number(first.member.row), range(source(first)), self.lanes_left(first.member));
            let (step, is_new) =
                (self.match_on_lane(run, &SOME, &quote!(#NONE)), is_spread.then(|| quote!(&& !picks.has(#row))));
            let add = quote!(if let #SOME(step) = #step { picks.add(step, #row, #source, #leaves); });
            let attempt = if index == 0 { add } else { quote!(if picks.is_open(#source) #is_new { #add }) };
            if tried.len() > INLINED_TRIES { self.set_apart(attempt, has_event, steps) } else { attempt }
        });
        runs.collect()
    }

    /// Puts `attempt` in a function of its own.
    fn set_apart(&self, attempt: TokenStream, has_event: bool, steps: &Steps) -> TokenStream {
        let (private, signatures, name, picks) =
            (&self.private, &self.signatures, self.names.fresh("attempt"), self.picked_type(steps));
        let event = &signatures.event;
        let (parameter, argument) = has_event.then(|| (quote!(event: &#event,), quote!(event,))).unzip();
        let function = Function::new(quote!(#parameter search: &mut #private::Search, picks: &mut #picks,), attempt);
        let definition = signatures.define(Role::Guard, &name, None, function);
        let call = signatures.call(Role::Guard, &quote!(#name), None, &quote!(#argument &mut search, &mut picks,));
        quote!({ #[inline(never)] #definition #call; })
    }

    fn first_lane(&self, member: &Member) -> usize {
        self.plan.slots.lanes.of(member.source).start
    }

    /// The step, in `variant`, of the first of `tried` whose source is active and whose conditions hold.
    fn match_on_lane(&self, tried: &[Try<'_>], variant: &impl ToTokens, otherwise: &TokenStream) -> TokenStream {
        // Every lane but the first can be empty.
        let lane = self.first_lane(tried[0].member);
        let index = number(lane);
        let leaf = if lane == 0 { quote!(machine.active.first) } else { quote!(machine.active.get(#index)) };
        let arms = tried.iter().map(|Try { member, conditions, step }| {
            let leaves = if member.source == ROOT { quote!(_) } else { self.leaves(member.source) };
            let pattern = if lane == 0 { leaves } else { quote!(#SOME(#leaves)) };
            let keyword = (!conditions.is_empty()).then(|| quote!(if));
            quote!(#pattern #keyword #(#conditions)&&* => #variant(#step),)
        });
        quote!(match #leaf { #(#arms)* _ => #otherwise })
    }

    fn lanes_left(&self, member: &Member) -> TokenStream {
        match &member.moves[..] {
            [Move::Pop { parents }] => {
                let lanes: Vec<TokenStream> =
                    parents.iter().map(|&parent| range(self.plan.slots.lanes.of(parent))).collect();
                let (stacks, last) = (
                    parents[..parents.len() - 1].iter().map(|&parent| self.stack(parent, Access::Shared)),
                    lanes.last(),
                );
                if parents.len() == 1 {
                    quote!(#last)
                } else {
                    quote!(#(if #stacks.has_saved() { #lanes } else)* { #last })
                }
            }
            _ => range(self.plan.lanes_left(member)),
        }
    }

    /// Gives `call` the event. If it is `shared` with a later row, that is a copy.
    fn with_payload(&self, member: &Member, shared: Option<EventId>, call: &TokenStream) -> TokenStream {
        let Some((event, payload)) =
            shared.and_then(|event| Some((event, self.model.event(event).declared.payload.as_ref()?)))
        else {
            return quote!(if let #SOME(event) = event.take() { #call });
        };
        let (variant, place) = (self.event_variant(event), self.plan.row_of(member).written.trigger_place.start);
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
            .collect();
        let core = &self.names.core;
        let values: Vec<Ident> = (0..labels.len()).map(|index| format_ident!("part_{index}", span = place)).collect();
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
    pub(super) fn fire_picked(&self, steps: &Steps) -> TokenStream {
        let arms = &steps.arms;
        if steps.is_joint {
            quote!(for (step, has_more) in picked.steps() { match step { #arms } })
        } else {
            quote!(match picked { #arms })
        }
    }
}
