//! Generated code that names events.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::names::{self, Names};
use super::pieces::number;
use crate::lean::Lean;
use crate::model::{EventId, Model, Row, Trigger, Use};
use crate::rust::Pattern;
use crate::syntax::Field;

pub struct Events<'a> {
    pub model: &'a Model,
    pub names: &'a Names,
}

impl Events<'_> {
    pub fn variant(&self, event: EventId) -> TokenStream {
        let (name, variant) = (&self.names.event, names::respanned(&self.model.event(event).declared.name));
        quote!(#name::#variant)
    }

    /// A pattern for `event` with any payload.
    pub fn any_payload(&self, event: EventId) -> TokenStream {
        let variant = self.variant(event);
        if self.model.event(event).declared.payload.is_some() { quote!(#variant { .. }) } else { variant }
    }

    /// What its fields are called in braces: their names, or their numbers.
    pub fn labels(&self, event: EventId) -> Vec<TokenStream> {
        let fields = self.model.event(event).declared.payload.iter().concat_map(|payload| &payload.fields);
        fields
            .enumerate()
            .map(|(index, field)| field.name.as_ref().map_or(number(index).into_token_stream(), |name| quote!(#name)))
            .gather()
    }

    pub fn payload_type(&self, field: &Field) -> TokenStream {
        field.ty.with_one_lifetime.clone()
    }

    /// The row's events with their patterns, as one pattern.
    pub fn of_trigger(&self, row: &Row, payload: impl Fn(&Pattern) -> TokenStream) -> TokenStream {
        let Trigger::Events(events) = &row.trigger else { return quote!(_) };
        let alternatives = events.iter().map(|pattern| match &pattern.payload {
            Some(written) => {
                let (path, payload) = (self.spanned(&pattern.event), payload(written));
                quote!(#path #payload)
            }
            None => self.any_payload(pattern.event.id),
        });
        quote!(#(#alternatives)|*)
    }

    /// An event's path, placed so that a mistake in the payload after it is shown at the row.
    pub fn spanned(&self, event: &Use<EventId>) -> TokenStream {
        let variant = self.variant(event.id).into_iter();
        let placed = variant.map(|mut token| {
            token.set_span(event.ident.span());
            token
        });
        placed.gather()
    }
}
