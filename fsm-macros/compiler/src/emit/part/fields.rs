//! A guard in a part cannot see the host's event, so it gets references to the fields.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use crate::emit::common::context::Context;
use crate::emit::common::names::{OPTION, SOME};
use crate::emit::machine::part_events::in_written_order;
use crate::emit::machine::payloads::Subject;
use crate::lean::Lean;
use crate::model::{EventId, Row, Use};
use crate::rust::{Pattern, tokens};
use crate::syntax::{EventPattern, Payload};

/// An `Option` for each of the row's events.
pub fn references_type(cx: &Context, row: &Row) -> TokenStream {
    let options = in_written_order(row).into_iter().map(|event| {
        let fields = cx.model.event(event).declared.payload.iter().concat_map(|payload| &payload.fields);
        let types = fields.map(|field| cx.events.payload_type(field));
        quote!(#OPTION<(#(&#types,)*)>)
    });
    quote!((#(#options,)*))
}

/// The row's patterns for `fields`. `None` if one does not fit its event, which rustc says best of the enum.
pub fn subject(cx: &Context, row: &Row) -> Option<Subject> {
    let matched = |written: &dyn Fn(&Pattern) -> TokenStream, wrap: &dyn Fn(TokenStream) -> TokenStream| {
        let alternatives = row.alternatives().iter().map(|it| alternative(cx, row, it, written, wrap));
        let alternatives: Vec<TokenStream> = alternatives.collect::<Option<_>>()?;
        Some([quote!(fields), quote!(#(#alternatives)|*)])
    };
    Some(Subject {
        by_value: matched(&Pattern::immutable, &|field| quote!(&(#field)))?,
        by_reference: matched(&Pattern::borrowing, &|field| field)?,
    })
}

fn alternative(
    cx: &Context,
    row: &Row,
    EventPattern { event, payload: pattern }: &EventPattern<Use<EventId>>,
    written: &dyn Fn(&Pattern) -> TokenStream,
    wrap: &dyn Fn(TokenStream) -> TokenStream,
) -> Option<TokenStream> {
    let fields = match pattern.as_ref().zip(cx.model.event(event.id).declared.payload.as_ref()) {
        None => quote!(_),
        Some((pattern, payload)) => {
            let fields = by_position(&tokens::list(written(pattern)), payload)?;
            let fields = fields.into_iter().map(|field| field.map_or(quote!(_), |field| wrap(quote!(#(#field)*))));
            quote!((#(#fields,)*))
        }
    };
    let options =
        in_written_order(row).into_iter().map(|it| if it == event.id { quote!(#SOME(#fields)) } else { quote!(_) });
    Some(quote!((#(#options,)*)))
}

/// The pattern for each field, or `None` for one that a `..` skips.
fn by_position(brackets: &[TokenTree], payload: &Payload) -> Option<Vec<Option<Vec<TokenTree>>>> {
    let delimiter = if payload.is_named { Delimiter::Brace } else { Delimiter::Parenthesis };
    let inside = tokens::list(tokens::group(brackets.first(), delimiter)?.stream());
    let mut written: Vec<&[TokenTree]> = tokens::split_at_commas(&inside).gather();
    let rest = written.iter().position(|field| field.len() == 2 && tokens::starts_with(field, ".."));
    rest.into_iter().for_each(|rest| _ = written.remove(rest));
    let skipped = payload.fields.len().checked_sub(written.len()).filter(|&count| count == 0 || rest.is_some())?;
    let mut fields = vec![None; payload.fields.len()];
    for (index, field) in written.into_iter().enumerate() {
        let (position, pattern) = if payload.is_named {
            let (label, pattern) =
                if tokens::starts_with_label(field) { (field.first()?, &field[2..]) } else { (field.last()?, field) };
            (payload.labels().iter().position(|it| it.is_some_and(|it| *it == label.to_string()))?, pattern)
        } else {
            (if rest.is_some_and(|rest| index >= rest) { index + skipped } else { index }, field)
        };
        fields[position].replace(pattern.to_vec()).is_none().then_some(())?;
    }
    Some(fields)
}
