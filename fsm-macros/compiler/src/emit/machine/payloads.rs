//! How a row's code sees the trigger's bindings while the event is still being offered.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::bindings::Loan;
use super::scope::Wanted;
use super::user_code;
use crate::emit::common::context::Context;
use crate::emit::common::names::{DURATION, SOME, ident};
use crate::emit::common::pieces::Access;
use crate::lean::Lean;
use crate::model::{EventId, Row, Trigger, Use};
use crate::ordered::Map;
use crate::rust::{Code, Pattern, field_of};
use crate::syntax::EventPattern;

/// What a trigger other than an event gives its row: the variable and its type.
pub fn input(cx: &Context, row: &Row) -> Option<(Ident, TokenStream)> {
    let (core, machine) = (&cx.names.core, &cx.signatures.machine);
    match row.trigger {
        Trigger::Update(_) | Trigger::Tick(Some(_)) => Some((ident("dt"), quote!(#DURATION))),
        Trigger::Transition(_) => Some((ident("transition"), quote!(#core::Transition<#machine>))),
        Trigger::Events(_) | Trigger::Timer(_) | Trigger::Tick(None) | Trigger::Done | Trigger::Hooks(_) => None,
    }
}

/// That as a parameter and as an argument, each with a comma.
pub fn input_parameter(cx: &Context, row: &Row) -> Option<(TokenStream, TokenStream)> {
    input(cx, row).map(|(name, ty)| (quote!(#name: #ty,), quote!(#name,)))
}

/// Binds it for code that may not use it.
pub fn bind_input(cx: &Context, row: &Row, access: Access) -> Option<TokenStream> {
    let ((name, _), pattern) = (input(cx, row)?, *row.patterns().first()?);
    Some(if access == Access::Shared {
        let pattern = pattern.immutable();
        quote!(#[allow(unused_variables)] let #pattern = #name;)
    } else {
        quote!(#[allow(unused_variables, unused_mut)] let #pattern = #name;)
    })
}

pub fn mentions_binding(row: &Row, code: &Code) -> bool {
    code.mentions.iter().any(|name| row.patterns().iter().any(|pattern| pattern.may_bind(name)))
}

/// What is matched and the row's pattern for it, in both ways that it can be looked at.
pub struct Subject {
    pub by_value: [TokenStream; 2],
    pub by_reference: [TokenStream; 2],
}

impl Subject {
    /// `event: &Event`.
    pub fn event(cx: &Context, row: &Row) -> Self {
        Self {
            by_value: [quote!(*event), cx.events.of_trigger(row, Pattern::immutable)],
            by_reference: [quote!(event), cx.events.of_trigger(row, Pattern::borrowing)],
        }
    }
}

/// `body`, with the bindings of `event`, which is known to fit and is taken apart.
pub fn taking(cx: &Context, row: &Row, body: &TokenStream) -> TokenStream {
    let (pattern, allow) = (cx.events.of_trigger(row, |pattern| quote!(#pattern)), user_code::allow_unused(row));
    let (private, used) =
        (&cx.names.private, user_code::used_by(&row.patterns(), row.guard.iter().chain(&row.attempt)));
    quote!(match event { #allow #pattern => { #used #body } _ => #private::impossible() })
}

/// Whether `subject` fits the row's trigger, and `holds` with what that binds. It returns the answer.
pub fn payload_test(cx: &Context, row: &Row, subject: Subject, holds: TokenStream) -> TokenStream {
    let used = user_code::used_by(&row.patterns(), row.later_code());
    looking(cx, row, subject, &Wanted::new(&row.guard, &[]), [&used, &holds], [&quote!(return), &quote!(false)])
}

/// Leaves with `value` from inside a match guard, where bindings have their by-value types but nothing has moved yet.
fn looking(
    cx: &Context,
    row: &Row,
    subject: Subject,
    wanted: &Wanted,
    [used, value]: [&TokenStream; 2],
    [leave, otherwise]: [&TokenStream; 2],
) -> TokenStream {
    let by_value = |[place, pattern]: [TokenStream; 2], value: TokenStream| {
        let allow = user_code::allow_unused(row);
        let arm = quote!(#[allow(unreachable_code)] #allow #pattern if { #leave #value } => #otherwise);
        quote!(match #place { #arm, _ => #otherwise })
    };
    let (patterns, mut value) = (row.patterns(), value.clone());
    if !must_borrow(cx, row, wanted) {
        return by_value(subject.by_value, quote!({ #used #value }));
    }
    for name in patterns[0].names.iter().filter(|name| wanted.has(name) && patterns[0].names_a_field(name)) {
        value = by_value([quote!(*#name), quote!(#name)], value);
    }
    by_value(subject.by_reference, quote!({ #used #value }))
}

/// Whether the pattern must be matched by reference. By value, one that looks into a `&mut` would borrow it mutably.
///
/// If the code uses no binding, any field is taken to hide a `&mut`. Otherwise only a declared `&mut` counts, since
/// borrowing changes the types that the code sees.
fn must_borrow(cx: &Context, row: &Row, wanted: &Wanted) -> bool {
    let patterns = row.patterns();
    let is_unseen = !patterns.iter().concat_map(|pattern| &pattern.names).any(|name| wanted.has(name));
    let looks_into_mut = |written: &EventPattern<Use<EventId>>| {
        let both = written.payload.as_ref().zip(cx.model.event(written.event.id).declared.payload.as_ref());
        both.filter(|(pattern, _)| !pattern.bindings.is_empty()).is_some_and(|(pattern, payload)| {
            let options = |label| payload.field(label)?.ty.options_around_mut();
            pattern
                .depths()
                .into_iter()
                .any(|(label, depth)| options(label).or(is_unseen.then_some(0)).is_some_and(|it| depth > it))
        })
    };
    !patterns.iter().any(|pattern| pattern.dereferences()) && row.alternatives().iter().any(looks_into_mut)
}

/// `value`, which holds `code`, with the bindings of a trigger that is known to fit. `event` is a `&mut Option`.
pub fn with_bindings(cx: &Context, row: &Row, code: &Code, loan: &Loan, value: &TokenStream) -> TokenStream {
    if row.alternatives().is_empty() || !mentions_binding(row, code) {
        let input = bind_input(cx, row, Access::Mutable).filter(|_| mentions_binding(row, code));
        return quote!({ #input #value });
    }
    let (private, wanted) = (&cx.names.private, Wanted::new([code], &[]));
    taken_apart(cx, row, &wanted, value).unwrap_or_else(|| {
        let used = user_code::used_by(&row.patterns(), row.code());
        let value = looking(
            cx,
            row,
            Subject::event(cx, row),
            &wanted,
            [&used, value],
            [&quote!(break 'payload), &quote!(#private::impossible())],
        );
        // The loan is a `&mut`, so a future that holds it is `Send` even if the event is not `Sync`.
        loan.of_event(&quote!(('payload: { #value })))
    })
}

/// In a match guard nothing can be changed. So if the code may change a whole field, the fields are moved out, and back
/// afterwards.
fn taken_apart(cx: &Context, row: &Row, wanted: &Wanted, value: &TokenStream) -> Option<TokenStream> {
    (row.events().len() == row.alternatives().len()).then_some(())?;
    let (private, mut arms, mut may_change) = (&cx.names.private, TokenStream::new(), false);
    for EventPattern { event, payload } in row.alternatives() {
        let (pattern, declared) = payload.as_ref().zip(cx.model.event(event.id).declared.payload.as_ref())?;
        let (variant, labels) = (cx.events.spanned(event), cx.events.labels(event.id));
        let mut parts: Vec<Ident> = (0..labels.len()).map(|index| format_ident!("part_{index}")).gather();
        let used = pattern.names.iter().filter(|name| wanted.has(name));
        let fields: Map<usize, Pattern> =
            used.map(|name| field_of(pattern, name, &declared.labels())).collect::<Option<_>>()?;
        let (mut value, mut borrows) = (value.clone(), TokenStream::new());
        for (&index, field) in &fields {
            let (ty, part) = (&declared.fields[index].ty, &mut parts[index]);
            match &field.tokens[..] {
                [TokenTree::Ident(by), TokenTree::Ident(mode), TokenTree::Ident(_)] if by == "ref" && mode == "mut" => {
                    may_change = true;
                    borrows.extend(quote!(let #field = #part;));
                }
                [TokenTree::Ident(name)] => {
                    may_change |= ty.is_mutable_reference() || !ty.is_reference() && !ty.lifetimes.is_empty();
                    *part = name.clone();
                }
                [_, TokenTree::Ident(name)] if field.declares_mutable(name) => {
                    (may_change, *part) = (true, name.clone())
                }
                _ => {
                    let (label, field) = (syn::Lifetime::new(&format!("'{part}"), part.span()), field.immutable());
                    let arm = quote!(#[allow(unused_variables, unreachable_code)] #field if { break #label #value });
                    let never = quote!(#private::impossible());
                    value = quote!((#label: { match #part { #arm => #never, _ => #never } }));
                }
            }
        }
        let is_mutable = |name: &Ident| pattern.declares_mutable(name) || !pattern.names.contains(name);
        let modes = parts.iter().map(|name| is_mutable(name).then(|| quote!(mut)));
        arms.extend(quote! {
            #[allow(unused_mut, non_shorthand_field_patterns)]
            #SOME(#variant { #(#labels: #modes #parts),* }) => {
                #[allow(clippy::diverging_sub_expression)]
                let value = { #borrows #value };
                *event = #SOME(#variant { #(#labels: #parts),* });
                value
            }
        });
    }
    may_change.then(|| quote!((match event.take() { #arms _ => #private::impossible() })))
}
