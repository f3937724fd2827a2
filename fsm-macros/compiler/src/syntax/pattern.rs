//! Patterns on a payload, on `dt` or in a `match` arm. Like code, they stay tokens.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;

use super::text;
use super::tokens::{self, is_char, is_word, starts_with};
use crate::ordered::Set;
use crate::spelling;

#[derive(Clone)]
pub struct Pattern {
    pub tokens: Vec<TokenTree>,
    pub bindings: Vec<Ident>,
}

impl Pattern {
    pub fn new(tokens: Vec<TokenTree>) -> Self {
        let mut bindings = Vec::new();
        collect_bindings(&tokens, &mut bindings);
        Self { tokens, bindings }
    }

    pub fn text(&self) -> String {
        text::of(&self.tokens)
    }

    pub fn binds(&self, name: &str) -> bool {
        self.bindings.iter().any(|binding| spelling::text(binding) == name)
    }

    /// A word without case, such as `左`, may be a variant. It is a binding if the row uses it.
    pub fn settle_bindings(&mut self, mentions: &Set<String>) {
        self.bindings.retain(|binding| {
            let name = spelling::text(binding);
            name.starts_with(|first: char| first.is_lowercase() || first == '_') || mentions.contains(&name)
        });
    }

    /// Whether it fits every payload, as far as tokens can tell.
    pub fn is_irrefutable(&self) -> bool {
        self.lone_names().is_some()
    }

    /// If it is irrefutable, the bindings in it that could be constants after all.
    pub fn lone_names(&self) -> Option<Vec<Ident>> {
        self.lone_names_in(&self.tokens)
    }

    pub(super) fn lone_names_in(&self, part: &[TokenTree]) -> Option<Vec<Ident>> {
        let mut names = Vec::new();
        self.fits_anything(part, &mut names).then_some(names)
    }

    fn fits_anything(&self, tokens: &[TokenTree], lone_names: &mut Vec<Ident>) -> bool {
        let is_prefix = |token: &&TokenTree| {
            is_char(Some(token), '&') || is_word(Some(token), "ref") || is_word(Some(token), "mut")
        };
        let (prefix, rest) = tokens.split_at(tokens.iter().take_while(is_prefix).count());
        match rest {
            [TokenTree::Ident(word)] if word == "_" => true,
            [TokenTree::Ident(word)] => {
                let is_lone = match prefix {
                    [.., before, last] if is_word(Some(last), "mut") => is_char(Some(before), '&'),
                    _ => prefix.last().is_none_or(|last| is_char(Some(last), '&')),
                };
                lone_names.extend(is_lone.then(|| word.clone()));
                self.bindings.contains(word)
            }
            [TokenTree::Group(group)] if group.delimiter() != Delimiter::Bracket => {
                tokens::split_at_commas(&tokens::list(group.stream()))
                    .all(|field| self.fits_anything(without_label(field), lone_names))
            }
            [TokenTree::Ident(_), at, inner] if is_char(Some(at), '@') => {
                self.fits_anything(std::slice::from_ref(inner), lone_names)
            }
            rest => rest.len() == 2 && starts_with(rest, ".."),
        }
    }

    /// The pattern for a guard, where nothing can be changed and `mut` would be reported as unused.
    pub fn immutable(&self) -> TokenStream {
        without_mut(&self.tokens)
    }
}

impl ToTokens for Pattern {
    fn to_tokens(&self, stream: &mut TokenStream) {
        stream.extend(self.tokens.iter().cloned());
    }
}

/// `x: inner` gives `inner`.
pub(super) fn without_label(field: &[TokenTree]) -> &[TokenTree] {
    if is_char(field.get(1), ':') && !starts_with(&field[1..], "::") { &field[2..] } else { field }
}

fn collect_bindings(tokens: &[TokenTree], bindings: &mut Vec<Ident>) {
    for (index, token) in tokens.iter().enumerate() {
        let (before, next) = (&tokens[..index], tokens.get(index + 1));
        match token {
            TokenTree::Group(_) if is_char(before.last(), '!') => {}
            TokenTree::Group(group) => collect_bindings(&tokens::list(group.stream()), bindings),
            TokenTree::Ident(ident) => {
                let word = ident.to_string();
                let is_path = tokens::qualifies_next(before)
                    || is_char(next, ':')
                    || is_char(next, '!')
                    || matches!(next, Some(TokenTree::Group(_)));
                let is_variable = word != "_" && !word.starts_with(char::is_uppercase) && !spelling::is_keyword(&word);
                if is_variable && !is_path && !bindings.contains(ident) {
                    bindings.push(ident.clone());
                }
            }
            _ => {}
        }
    }
}

fn without_mut(tokens: &[TokenTree]) -> TokenStream {
    let kept = tokens.iter().enumerate().filter_map(|(index, token)| match token {
        TokenTree::Group(group) => Some(tokens::with_stream(group, without_mut(&tokens::list(group.stream())))),
        _ if is_word(Some(token), "mut") && !is_char(tokens[..index].last(), '&') => None,
        _ => Some(token.clone()),
    });
    kept.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(source: &str) -> Pattern {
        let mut pattern = Pattern::new(tokens::list(source.parse().unwrap()));
        pattern.settle_bindings(&Set::from(["伤害".to_owned()]));
        pattern
    }

    #[test]
    fn bindings_leave_out_paths_labels_and_variants() {
        let bindings = pattern("{ at: geo::Point { x, y: mut down }, n @ 1..=u8::MAX, kind: None, 伤害, 左 }").bindings;
        assert!(bindings.iter().eq(["x", "down", "n", "伤害"].iter()));
    }

    #[test]
    fn a_name_may_be_a_constant_unless_the_syntax_binds_it() {
        let names = pattern("(a, mut b, ref c, ref mut d, &e, &mut f, g @ h, _, { i, j: k })").lone_names().unwrap();
        assert!(names.iter().eq(["a", "e", "f", "h", "i", "k"].iter()));
    }

    #[test]
    fn only_bindings_wildcards_and_tuples_are_irrefutable() {
        for source in ["(a, _)", "(..)", "{ x, y: (ref mut a, &b), .. }", "(伤害)"] {
            assert!(pattern(source).is_irrefutable(), "{source}");
        }
        for source in ["(10..)", "(None)", "(Some(x))", "(true)", "([a])", "{ x: 0 }", "(n @ 1..)", "(左)"] {
            assert!(!pattern(source).is_irrefutable(), "{source}");
        }
    }
}
