//! Tells the inspector how a search for a row goes. A table that is not observed gets nothing from here.

use proc_macro2::TokenStream;
use quote::quote;

use super::{coverage, values};
use crate::emit::common::context::Context;
use crate::emit::common::event_index::event_index;
use crate::emit::common::names::ident;
use crate::emit::common::pieces::number;
use crate::emit::common::routines::Routines;
use crate::lower::{Condition, conditions};
use crate::model::{Row, Trigger};

/// Before the search for `event`, which is a reference.
pub fn report_offer(cx: &Context, routines: &mut Routines, event: &TokenStream) -> Option<TokenStream> {
    let watch = values::watch(cx)?;
    let (index_of, show_fields) = (event_index(cx, routines), values::show_fields(cx, routines));
    Some(quote!(#watch::offering(machine, #event, #index_of(#event), #show_fields);))
}

/// `search`, an expression that tries rows without an event.
pub fn reported(cx: &Context, search: TokenStream) -> TokenStream {
    values::watch(cx).map_or(search.clone(), |watch| quote!(({ #watch::searching(machine); #search })))
}

/// `holds`, which tests `condition` of `row`. With the payload it tests the guard too.
pub fn tested(cx: &Context, row: &Row, condition: Condition, holds: TokenStream) -> TokenStream {
    // Most `tick` rows miss in most frames, which explains nothing.
    let is_telling = condition == Condition::Attempt || !matches!(row.trigger, Trigger::Tick(_));
    let Some(watch) = values::watch(cx).filter(|_| is_telling) else { return holds };
    let (index, has_guard) = (number(row.index), conditions(row).contains(&Condition::Guard));
    let outcome = ident(match condition {
        Condition::Attempt => return quote!(#watch::attempted(#holds, &machine.watch, #index)),
        Condition::Except => "Excepted",
        Condition::Stack => "Stack",
        Condition::Payload if !has_guard => "Payload",
        Condition::Payload if can_miss_payload(row) => "PayloadOrGuard",
        Condition::Payload | Condition::Guard => "Guard",
    });
    quote!(#watch::tested(#holds, &machine.watch, #index, #watch::Outcome::#outcome))
}

fn can_miss_payload(row: &Row) -> bool {
    row.alternatives().iter().filter_map(|written| written.payload.as_ref()).any(|pattern| !pattern.is_irrefutable())
}

/// For a `reject` or a `defer` that has matched.
pub fn report_match(cx: &Context, row: &Row) -> Option<TokenStream> {
    let (index, used) = (number(row.index), coverage::report_use(cx, row));
    values::watch(cx).map(|watch| quote!(#watch::matched(&machine.watch, #index); #used)).or(used)
}
