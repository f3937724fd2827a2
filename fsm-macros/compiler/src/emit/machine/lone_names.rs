//! Tests for the lone names in patterns, where the rest of the pattern is not compiled.
//!
//! A lookup and `State::next` need no bindings, so they accept `Hit(_damage) | Fall(_height)`, which Rust would not.

use crate::rust::field_tests;
use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::common::context::Context;
use crate::emit::common::names::{NONE, SOME};
use crate::emit::common::pieces::number;
use crate::findings::listed;
use crate::lean::Lean;
use crate::model::{EventId, Model, Row};
use crate::rust::{FieldTest, tokens};
use crate::spelling;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Constness {
    Const,
    Plain,
}

/// Whether `event: &Event` fits the row's trigger, or the part of it that is about `only`.
pub fn fits_lone_names(cx: &Context, row: &Row, only: Option<EventId>, constness: Constness) -> TokenStream {
    let asked = row.alternatives().iter().filter(|it| only.is_none_or(|only| only == it.event.id));
    let alternatives = asked.map(|written| {
        let (id, variant) = (written.event.id, cx.events.variant(written.event.id));
        let both = written.payload.as_ref().zip(cx.model.event(id).declared.payload.as_ref());
        let tests = both.map(|(pattern, payload)| field_tests(pattern, &payload.labels())).unwrap_or_default();
        if tests.is_empty() {
            return is_match(&cx.events.any_payload(id));
        }
        let tests = tests.iter().map(|test @ FieldTest { index, pattern, .. }| {
            let (pattern, ty) = (quote!(#variant #pattern), both.map(|(_, payload)| &payload.fields[*index].ty));
            let is_text = constness == Constness::Const && tokens::words(&quote!(#ty)).contains("str");
            if is_text { binds_or_panics(cx, test, &pattern) } else { is_match(&pattern) }
        });
        quote!(#(#tests)&&*)
    });
    quote!(#(#alternatives)||*)
}

/// A `const fn` cannot compare strings. This passes if every name is a binding, and panics if one is a constant.
fn binds_or_panics(cx: &Context, FieldTest { names, .. }: &FieldTest, pattern: &TokenStream) -> TokenStream {
    let (private, count) = (&cx.names.private, number(names.len()));
    let message = format!(
        "`next` is a `const fn`, and cannot compare text with the constant {}; ask the machine's `can` instead",
        listed(names.iter().map(spelling::text), "or")
    );
    let probe = quote!(|event| match event { #pattern => #SOME(move || (#(#names,)*)), _ => #NONE });
    quote!(#private::all_bind(event, &#probe, #count, #message))
}

fn is_match(pattern: &TokenStream) -> TokenStream {
    quote!((match event { #[allow(unused_variables)] #pattern => true, _ => false }))
}

/// A part's hosts and the prover take a lone name in a pattern for a binding. This is an error if it is a constant.
pub fn must_bind(model: &Model) -> TokenStream {
    let names = model.rows.iter().concat_map(Row::lone_names);
    names.map(|(_, name)| quote!(#[allow(warnings, unused_variables)] const _: () = { let #name @ _ = (); };)).gather()
}
