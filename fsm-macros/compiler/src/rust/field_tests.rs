//! A pattern of nothing but names, taken apart into what must be tested in case one is a constant.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::quote;

use super::pattern::{Pattern, without_label};
use super::tokens::{self, is_char, starts_with};
use crate::ordered::Map;
use crate::spelling;

pub struct FieldTest {
    /// The field's place in the declaration.
    pub index: usize,
    pub names: Vec<Ident>,
    /// What follows the variant's path, to match a reference to the event.
    pub pattern: TokenStream,
}

/// One test for each field that has a lone name. `labels` has the name of each declared field.
/// The rest of the pattern need not fit the payload.
pub fn field_tests(pattern: &Pattern, labels: &[Option<&Ident>]) -> Vec<FieldTest> {
    let [TokenTree::Group(group)] = &pattern.tokens[..] else { return Vec::new() };
    let (written, fields) = (tokens::list(group.stream()), labels.iter().enumerate());
    let parts: Vec<&[TokenTree]> = tokens::split_at_commas(&written).collect();
    let rest = parts.iter().position(|part| starts_with(part, ".."));
    let by_name: Map<String, usize> =
        fields.filter_map(|(index, label)| Some((spelling::text((*label)?), index))).collect();
    let tests = parts.iter().enumerate().filter_map(|(position, &part)| {
        let inner = without_label(part);
        let names = pattern.lone_names_in(inner).filter(|names| !names.is_empty())?;
        let (is_labelled, reduced) = (inner.len() < part.len(), reduced(pattern, inner));
        let index = match &part[0] {
            TokenTree::Literal(label) => label.to_string().parse().ok()?,
            TokenTree::Ident(label) if !by_name.is_empty() => *by_name.get(&spelling::text(label))?,
            _ if rest.is_some_and(|rest| rest < position) => labels.len().checked_sub(parts.len() - position)?,
            _ => position,
        };
        let number = labels.get(index).map(|_| Literal::usize_unsuffixed(index))?;
        let pattern = match (&part[0], !by_name.is_empty()) {
            (label, true) if is_labelled => quote!({ #label: #reduced, .. }),
            (_, true) => quote!({ #reduced, .. }),
            _ if index == 0 => quote!((#reduced, ..)),
            _ => quote!({ #number: #reduced, .. }),
        };
        Some(FieldTest { index, names, pattern })
    });
    tests.collect()
}

/// The place of the field whose pattern has `name`, and that pattern. `labels` are as above.
pub fn field_of(pattern: &Pattern, name: &Ident, labels: &[Option<&Ident>]) -> Option<(usize, Pattern)> {
    let [TokenTree::Group(group)] = &pattern.tokens[..] else { return None };
    let written = tokens::list(group.stream());
    let parts: Vec<&[TokenTree]> = tokens::split_at_commas(&written).collect();
    let patterns = parts.iter().map(|part| Pattern::new(without_label(part).to_vec()));
    let (position, field) = patterns.enumerate().find(|(_, field)| field.names.contains(name))?;
    let index = if labels.first()?.is_some() {
        let label =
            if tokens::starts_with_label(parts[position]) { parts[position][0].to_string() } else { name.to_string() };
        labels.iter().position(|it| it.is_some_and(|it| *it == label))?
    } else if parts[..position].iter().any(|part| starts_with(part, "..")) {
        labels.len().checked_sub(parts.len() - position)?
    } else {
        position
    };
    (index < labels.len()).then_some((index, field))
}

/// Without `&`, and with `_` for what is sure to bind.
fn reduced(pattern: &Pattern, part: &[TokenTree]) -> TokenStream {
    match part.last() {
        Some(TokenTree::Group(group)) => {
            let inner = tokens::list(group.stream());
            let parts = inner.split(|token| is_char(Some(token), ',')).map(|part| reduced(pattern, part));
            tokens::with_stream(group, quote!(#(#parts),*)).into()
        }
        Some(TokenTree::Ident(_)) => {
            pattern.lone_names_in(part).and_then(|mut names| names.pop()).map_or(quote!(_), |name| quote!(#name))
        }
        _ => part.iter().cloned().collect(),
    }
}
