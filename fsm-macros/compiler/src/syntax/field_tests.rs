//! A pattern of nothing but names, taken apart into what must be tested in case one is a constant.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::quote;

use super::pattern::without_label;
use super::tokens::{self, is_char, starts_with};
use super::{Field, Pattern, Payload};
use crate::ordered::Map;
use crate::spelling;

pub struct FieldTest<'a> {
    pub field: &'a Field,
    pub names: Vec<Ident>,
    /// What follows the variant's path, to match a reference to the event.
    pub pattern: TokenStream,
}

impl Pattern {
    /// One test for each field of `payload` that has a lone name. The rest of the pattern need not fit the payload.
    pub fn field_tests<'a>(&self, payload: &'a Payload) -> Vec<FieldTest<'a>> {
        let [TokenTree::Group(group)] = &self.tokens[..] else { return Vec::new() };
        let (written, fields) = (tokens::list(group.stream()), payload.fields.iter().enumerate());
        let parts: Vec<&[TokenTree]> = tokens::split_at_commas(&written).collect();
        let rest = parts.iter().position(|part| starts_with(part, ".."));
        let by_name: Map<String, usize> =
            fields.filter_map(|(index, field)| Some((spelling::text(field.name.as_ref()?), index))).collect();
        let tests = parts.iter().enumerate().filter_map(|(position, &part)| {
            let inner = without_label(part);
            let names = self.lone_names_in(inner).filter(|names| !names.is_empty())?;
            let (is_labelled, reduced) = (inner.len() < part.len(), self.reduced(inner));
            let index = match &part[0] {
                TokenTree::Literal(label) => label.to_string().parse().ok()?,
                TokenTree::Ident(label) if payload.is_named => *by_name.get(&spelling::text(label))?,
                _ if rest.is_some_and(|rest| rest < position) => {
                    payload.fields.len().checked_sub(parts.len() - position)?
                }
                _ => position,
            };
            let (field, number) = (payload.fields.get(index)?, Literal::usize_unsuffixed(index));
            let pattern = match (&part[0], payload.is_named) {
                (label, true) if is_labelled => quote!({ #label: #reduced, .. }),
                (_, true) => quote!({ #reduced, .. }),
                _ if index == 0 => quote!((#reduced, ..)),
                _ => quote!({ #number: #reduced, .. }),
            };
            Some(FieldTest { field, names, pattern })
        });
        tests.collect()
    }

    /// Without `&`, and with `_` for what is sure to bind.
    fn reduced(&self, part: &[TokenTree]) -> TokenStream {
        match part.last() {
            Some(TokenTree::Group(group)) => {
                let inner = tokens::list(group.stream());
                let parts = inner.split(|token| is_char(Some(token), ',')).map(|part| self.reduced(part));
                tokens::with_stream(group, quote!(#(#parts),*)).into()
            }
            Some(TokenTree::Ident(_)) => {
                self.lone_names_in(part).and_then(|mut names| names.pop()).map_or(quote!(_), |name| quote!(#name))
            }
            _ => part.iter().cloned().collect(),
        }
    }
}
