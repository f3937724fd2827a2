//! The user's `#[derive(…)]`s, which the macro supplies, forwards or passes on.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::quote;

use super::attributes::Attributes;
use crate::lean::Lean;
use crate::rust::tokens;

/// One attribute, or one trait of a `derive`, with the `cfg_attr` condition that it is under.
struct Entry {
    condition: Option<TokenStream>,
    derived: Option<(String, Span)>,
    tokens: TokenStream,
}

impl Entry {
    fn name(&self) -> Option<&str> {
        self.derived.as_ref().map(|(name, _)| name.as_str())
    }
}

pub struct Derives(Vec<Entry>);

impl Derives {
    pub fn of(attributes: &Attributes) -> Self {
        let mut derives = Self(Vec::new());
        for attribute in &attributes.passed {
            derives.add(&tokens::unwrapped(tokens::list(attribute.brackets.stream())), None);
        }
        derives
    }

    fn add(&mut self, meta: &[TokenTree], condition: Option<&TokenStream>) {
        let arguments = tokens::group(meta.get(1), Delimiter::Parenthesis)
            .map(|group| tokens::list(group.stream()))
            .unwrap_or_default();
        let mut parts = tokens::split_at_commas(&arguments);
        if tokens::is_word(meta.first(), "derive") {
            for path in parts {
                let derived = tokens::unwrapped(path.to_vec()).last().map(|name| (name.to_string(), name.span()));
                self.0.push(Entry { condition: condition.cloned(), derived, tokens: quote!(derive(#(#path)*)) });
            }
        } else if tokens::is_word(meta.first(), "cfg_attr")
            && let Some(inner) = parts.next()
        {
            let outer = condition.into_iter();
            let both = quote!(all(#(#outer,)* #(#inner)*));
            parts.for_each(|part| self.add(part, Some(&both)));
        } else {
            self.0.push(Entry { condition: condition.cloned(), derived: None, tokens: quote!(#(#meta)*) });
        }
    }

    fn attributes(&self, keep: impl Fn(Option<&str>) -> bool) -> TokenStream {
        let kept = self.0.iter().filter(|entry| keep(entry.name()));
        kept.map(|Entry { condition, tokens, .. }| match condition {
            Some(condition) => quote!(#[cfg_attr(#condition, #tokens)]),
            None => quote!(#[#tokens]),
        })
        .gather()
    }

    pub fn traits(&self) -> impl Iterator<Item = (&str, Span)> {
        self.0.iter().concat_map(|entry| &entry.derived).map(|(name, span)| (name.as_str(), *span))
    }

    /// All the user's attributes, less the derives of `supplied`.
    pub fn without(&self, supplied: &[&str]) -> TokenStream {
        self.attributes(|derived| derived.is_none_or(|derived| !supplied.contains(&derived)))
    }

    /// Just the derives of `traits`.
    pub fn only(&self, traits: &[&str]) -> TokenStream {
        self.attributes(|derived| derived.is_some_and(|derived| traits.contains(&derived)))
    }

    /// If the user derives `name`: the `#[cfg]` that keeps an impl of ours out of its way.
    #[cfg(feature = "defmt")]
    pub fn unless_derived(&self, name: &str) -> Option<TokenStream> {
        let derived = self.0.iter().filter(|entry| entry.name() == Some(name));
        let conditions: Vec<_> = derived.map(|entry| entry.condition.clone().unwrap_or(quote!(all()))).gather();
        (!conditions.is_empty()).then(|| quote!(#[cfg(not(any(#(#conditions),*)))]))
    }

    /// If the user derives `name`: the `#[cfg]`, if any, that an impl in its place needs.
    pub fn condition_of(&self, name: &str) -> Option<TokenStream> {
        let entry = self.0.iter().find(|entry| entry.name() == Some(name))?;
        Some(entry.condition.as_ref().map(|condition| quote!(#[cfg(#condition)])).unwrap_or_default())
    }
}
