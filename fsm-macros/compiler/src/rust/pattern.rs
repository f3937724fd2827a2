//! Patterns on a payload, on `dt` or in a `match` arm. Like code, they stay tokens.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;

use super::code::read_all;
use super::facts::Facts;
use super::grammar_of_expressions::expression;
use super::grammar_of_patterns::{fields, pattern};
use super::reader::{Notes, Reader};
use super::shape::{Label, Shape};
use super::tokens::{self, is_char, is_word, starts_with};
use crate::lean::Lean;
use crate::ordered::Set;
use crate::spelling;

#[derive(Clone)]
pub struct Pattern {
    pub tokens: Vec<TokenTree>,
    pub text: String,
    /// Each name that it binds, unless that is a constant or a variant. Only rustc can tell.
    pub names: Vec<Ident>,
    /// Those of `names` that are taken for bindings where it matters. This alone goes by a name's letter case.
    pub bindings: Vec<Ident>,
    /// Those of `names` that `ref`, `mut` or `@` shows to be bindings.
    sure: Vec<Ident>,
    shape: Shape,
    pub facts: Facts,
}

impl Pattern {
    pub fn new(tokens: Vec<TokenTree>) -> Self {
        Self::read(tokens, pattern)
    }

    /// The brackets after the name of a variant. Their shape is that of a tuple.
    pub fn fields(group: Group) -> Self {
        Self::read(vec![group.into()], |reader| Shape::Constructor { name: String::new(), fields: fields(reader) })
    }

    fn read(tokens: Vec<TokenTree>, grammar: fn(&mut Reader) -> Shape) -> Self {
        let mut shapes = Vec::new();
        let Notes { text, locals, facts, .. } = read_all(&tokens, &mut |reader| shapes.push(grammar(reader)));
        let mut seen = Set::new();
        let names: Vec<Ident> =
            locals.iter().map(|it| it.name.clone()).filter(|name| seen.insert(name.to_string())).gather();
        let bindings = names.iter().filter(|name| !name.to_string().starts_with(char::is_uppercase)).cloned().gather();
        let sure = locals.into_iter().filter(|local| local.is_sure).map(|local| local.name).gather();
        let shape = shapes.pop().filter(|_| shapes.is_empty()).unwrap_or_default();
        Self { tokens, text, names, bindings, sure, shape, facts }
    }

    /// How many of `tokens` belong to the pattern of an arm: up to its guard or its arrow.
    pub fn length(tokens: &[TokenTree]) -> usize {
        let notes = &mut Notes::default();
        let reader = &mut Reader::new(tokens, notes, |rest| starts_with(rest, "->"), expression);
        pattern(reader);
        // What is not a pattern is left to rustc.
        let ends = |at: &usize| {
            is_word(tokens.get(*at), "if")
                || is_word(tokens.get(*at), "try")
                || [",", "=>", "->"].iter().any(|end| starts_with(&tokens[*at..], end))
        };
        (reader.at..tokens.len()).find(ends).unwrap_or(tokens.len())
    }

    pub fn may_bind(&self, name: &str) -> bool {
        self.names.iter().any(|bound| spelling::text(bound) == name)
    }

    /// Whether `name` is a binding for sure, or by its letter case.
    pub fn binds(&self, name: &str) -> bool {
        self.bindings.iter().chain(&self.sure).any(|bound| spelling::text(bound) == name)
    }

    /// A word without case, such as `左`, may be a variant. It is a binding if the row uses it.
    pub fn settle_bindings(&mut self, mentions: &Set<String>) {
        self.bindings.retain(|binding| {
            let name = spelling::text(binding);
            name.starts_with(|first: char| first.is_lowercase() || first == '_') || mentions.contains(&name)
        });
    }

    /// For the brackets after a variant: each field's label, and how many constructors lie around a name in it.
    pub fn depths(&self) -> Vec<(&Label, usize)> {
        let Shape::Constructor { fields, .. } = &self.shape else { return Vec::new() };
        fields.iter().map(|(label, field)| (label, field.depth())).gather()
    }

    /// Whether `name` stands for a whole field in the brackets after a variant.
    pub fn names_a_field(&self, name: &Ident) -> bool {
        let is_it = |field: &Shape| matches!(field, Shape::Name(it) if *it == spelling::text(name));
        matches!(&self.shape, Shape::Constructor { fields, .. } if fields.iter().any(|(_, field)| is_it(field)))
    }

    /// Whether it has `mut name`, and not `ref mut name` or `&mut name`.
    pub fn declares_mutable(&self, name: &Ident) -> bool {
        declares_mutable(&self.tokens, name)
    }

    /// Whether it has a `&`, and so cannot be matched against a reference to its value.
    pub fn dereferences(&self) -> bool {
        tokens::has_char(&self.tokens, '&')
    }

    pub fn shape(&self) -> Shape {
        self.shape.settled(&|name| self.binds(name))
    }

    /// Whether it fits every payload, as far as tokens can tell.
    pub fn is_irrefutable(&self) -> bool {
        self.lone_names().is_some()
    }

    /// If it is irrefutable, the bindings in it that could be constants after all.
    pub fn lone_names(&self) -> Option<Vec<Ident>> {
        self.lone_names_in(&self.tokens)
    }

    pub fn lone_names_in(&self, part: &[TokenTree]) -> Option<Vec<Ident>> {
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
        without(&self.tokens, &["mut"])
    }

    /// The pattern for a reference to the value, where every name binds by reference.
    pub fn borrowing(&self) -> TokenStream {
        without(&self.tokens, &["mut", "ref"])
    }
}

impl ToTokens for Pattern {
    fn to_tokens(&self, stream: &mut TokenStream) {
        stream.extend(self.tokens.iter().cloned());
    }
}

/// `x: inner` gives `inner`.
pub fn without_label(field: &[TokenTree]) -> &[TokenTree] {
    if tokens::starts_with_label(field) { &field[2..] } else { field }
}

fn declares_mutable(tokens: &[TokenTree], name: &Ident) -> bool {
    tokens.iter().enumerate().any(|(index, token)| match (token, &tokens[..index]) {
        (TokenTree::Group(group), _) => declares_mutable(&tokens::list(group.stream()), name),
        (TokenTree::Ident(word), [earlier @ .., last]) if word == name && is_word(Some(last), "mut") => {
            !is_word(earlier.last(), "ref") && !is_char(earlier.last(), '&')
        }
        _ => false,
    })
}

fn without(tokens: &[TokenTree], modes: &[&str]) -> TokenStream {
    let kept = tokens.iter().enumerate().filter_map(|(index, token)| match token {
        TokenTree::Group(group) => Some(tokens::with_stream(group, without(&tokens::list(group.stream()), modes))),
        _ if modes.iter().any(|mode| is_word(Some(token), mode)) && !is_char(tokens[..index].last(), '&') => None,
        _ => Some(token.clone()),
    });
    kept.gather()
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
