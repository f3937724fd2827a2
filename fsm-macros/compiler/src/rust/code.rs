//! An expression of the user's: a guard, an action, an argument or a default.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::ToTokens;

use super::exits::Exits;
use super::facts::{Facts, Usage, Use};
use super::formatting::count_formatted;
use super::grammar_of_expressions::{Braces, constructor_fields, expression, expression_with, statement};
use super::grammar_of_types::ty;
use super::hygiene::{has_fragment, with_precedence};
use super::reader::{Notes, Reader};
use super::tokens::{self, is_char, is_word};
use crate::findings::Place;
use crate::lean::Lean;
use crate::ordered::Set;

#[derive(Clone)]
pub struct Code {
    pub tokens: Vec<TokenTree>,
    pub place: Place,
    pub text: String,
    pub facts: Facts,
    pub exits: Exits,
    /// Every name that may be a variable from outside. To bind one too many is harmless.
    pub mentions: Set<String>,
    /// The first `self`. A receiver must have its hygiene to be visible to it.
    pub self_span: Option<Span>,
}

/// Where an expression stands, which has a say in where it ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// Braces after it are not its own.
    Scrutinee,
    Anywhere,
}

impl Code {
    pub fn new(tokens: Vec<TokenTree>) -> Self {
        Self::read(tokens, statement)
    }

    /// The brackets after the name of a variant that is being made.
    pub fn fields(group: Group) -> Self {
        Self::read(vec![group.into()], constructor_fields)
    }

    fn read(tokens: Vec<TokenTree>, grammar: fn(&mut Reader)) -> Self {
        let Notes { text, facts, .. } =
            read_all(&tokens::list(with_precedence(&tokens)), &mut |reader| grammar(reader));
        let names = facts
            .uses
            .iter()
            .map(|used| (&used.name, used.span))
            .chain(facts.in_macros.iter().map(|(name, span)| (name, *span)));
        let (mut mentions, mut self_span) = (Set::new(), None);
        for (name, span) in names {
            if name == "self" { self_span = self_span.or(Some(span)) } else { mentions.extend([name.clone()]) }
        }
        let place = Place::of(&tokens).unwrap_or(Span::call_site().into());
        let mut code = Self { place, tokens, text, facts, exits: Exits::default(), mentions, self_span };
        if code.may_return() {
            code.exits.add(&code.tokens);
        }
        code.exits.with_error |= code.facts.question_mark.is_some();
        code
    }

    /// How many of `tokens` belong to the expression that starts there. `is_foreign` knows what may follow it.
    pub fn length(tokens: &[TokenTree], setting: Setting, is_foreign: fn(&[TokenTree]) -> bool) -> usize {
        let notes = &mut Notes::default();
        let reader = &mut Reader::new(tokens, notes, is_foreign, expression);
        if setting == Setting::Scrutinee {
            expression_with(reader, Braces::Block);
            return reader.at;
        }
        statement(reader);
        // Stray punctuation and brackets are left to rustc, which says more about them than we could.
        while !reader.has_ended()
            && matches!(reader.peek(0), Some(TokenTree::Punct(_) | TokenTree::Group(_)))
            && ![";", ",", "=>", "->", "#"].iter().any(|end| reader.sees(end))
        {
            let start = reader.at;
            statement(reader);
            if reader.at == start {
                statement(reader.take(1));
            }
        }
        reader.at
    }

    /// Whether this is a literal or `None`, which a `const fn` can evaluate.
    pub fn is_literal(&self) -> bool {
        let tokens = tokens::unwrapped(self.tokens.clone());
        match &tokens[usize::from(is_char(tokens.first(), '-'))..] {
            [TokenTree::Literal(_)] => true,
            [TokenTree::Ident(word)] => word == "true" || word == "false" || word == "None",
            _ => false,
        }
    }

    /// Whether it has a `return`, or a macro that could hide one.
    pub fn may_return(&self) -> bool {
        self.facts.calls_a_macro || !self.facts.returns.is_empty()
    }

    /// The first `?`, even if a macro is given it.
    pub fn any_question_mark(&self) -> Option<Span> {
        self.facts.question_mark.or(self.facts.question_mark_in_macro)
    }

    /// That, or else a macro that returns an error.
    pub fn sign_of_error(&self) -> Option<Span> {
        self.any_question_mark().or(self.facts.bails)
    }

    /// Whether it can end its function with an error.
    pub fn may_fail(&self) -> bool {
        self.facts.question_mark.is_some() || self.may_return()
    }

    /// Whether it takes its type from where it stands, as `1`, `text.into()` and `todo!()` do.
    pub fn has_inferred_type(&self) -> bool {
        let tokens = tokens::unwrapped(self.tokens.clone());
        match &tokens[..] {
            [.., name, bang, TokenTree::Group(_)] if is_char(Some(bang), '!') => {
                ["todo", "unimplemented", "unreachable", "panic"].iter().any(|it| is_word(Some(name), it))
            }
            [.., method, TokenTree::Group(_)] => is_word(Some(method), "into") || is_word(Some(method), "default"),
            [TokenTree::Literal(it)] | [TokenTree::Punct(_), TokenTree::Literal(it)] => {
                matches!(syn::Lit::new(it.clone()), syn::Lit::Int(number) if number.suffix().is_empty())
            }
            _ => false,
        }
    }

    pub fn may_await(&self) -> bool {
        self.facts.awaits.is_some() || self.facts.awaits_in_macro
    }

    pub fn gives_to_a_macro(&self, name: &str) -> bool {
        self.facts.in_macros.iter().any(|(word, _)| word == name)
    }

    /// Whether it has `word` anywhere, even in a nested item or a macro.
    pub fn has_word(&self, word: &str) -> bool {
        tokens::words(&self.tokens.iter().cloned().gather()).contains(word)
    }

    /// Whether some `self` has more done to it than to get one of `members`. Even that of a nested `fn` counts.
    pub fn uses_self_beyond(&self, members: &[&str]) -> bool {
        uses_self_beyond(&self.tokens, members)
    }

    /// The uses of variables that the code does not declare, and that no macro stands in the way of.
    pub fn plain_uses(&self) -> impl Iterator<Item = (usize, &Use)> {
        self.facts.uses.iter().enumerate().filter(|(_, used)| !used.is_local && !used.is_in_macro)
    }

    /// Whether a method is called on the variable `name` or a part of it, and the word surely means nothing else.
    pub fn is_plain_receiver(&self, name: &str) -> bool {
        let is_called = |used: &Use| matches!(used.usage, Usage::Called { .. }) && used.member.is_some();
        self.plain_uses().any(|(_, used)| used.name == name && is_called(used)) && self.is_only_outer(name)
    }

    /// Whether the word `name` surely means nothing but the variable from outside.
    pub fn is_only_outer(&self, name: &str) -> bool {
        let uses = self.plain_uses().filter(|(_, used)| used.name == name);
        !self.facts.calls_a_macro
            && !has_fragment(&self.tokens)
            && uses.count() == tokens::count_unqualified(&self.tokens, name)
    }

    /// Whether it only looks into `name`. If so, it cannot move a `&mut` that has this name.
    pub fn only_looks_into(&self, name: &str) -> bool {
        self.only_formats_or(name, &|used| used.usage != Usage::Whole)
    }

    /// Whether each use of `name` formats it, or is one for which `is_harmless` holds.
    pub fn only_formats_or(&self, name: &str, is_harmless: &dyn Fn(&Use) -> bool) -> bool {
        let (facts, uses) = (&self.facts, || self.facts.uses.iter().filter(|used| used.name == name));
        let understood =
            uses().filter(|it| it.is_in_macro).count() + facts.in_strings.iter().filter(|it| *it == name).count();
        facts.in_macros.iter().filter(|(word, _)| word == name).count() <= understood
            && uses().filter(|used| !is_harmless(used)).count() <= count_formatted(&self.tokens, name)
    }
}

impl ToTokens for Code {
    fn to_tokens(&self, stream: &mut TokenStream) {
        stream.extend(with_precedence(&self.tokens));
    }
}

fn uses_self_beyond(tokens: &[TokenTree], members: &[&str]) -> bool {
    tokens.iter().enumerate().any(|(index, token)| match (token, &tokens[index + 1..]) {
        (TokenTree::Group(group), _) => uses_self_beyond(&tokens::list(group.stream()), members),
        (_, after) if !is_word(Some(token), "self") || tokens::starts_with(after, "::") => false,
        (_, after) => !(is_char(after.first(), '.') && members.iter().any(|member| is_word(after.get(1), member))),
    })
}

/// Reads all of `tokens` with `grammar`, again and again if need be.
pub fn read_all(tokens: &[TokenTree], grammar: &mut dyn FnMut(&mut Reader)) -> Notes {
    let mut notes = Notes::default();
    Reader::new(tokens, &mut notes, |_| false, expression).each(false, grammar);
    notes
}

/// Any tokens on one line, spaced as rustfmt would space them if they are expressions.
pub fn text(tokens: &[TokenTree]) -> String {
    read_all(tokens, &mut statement).text
}

pub fn type_text(tokens: &[TokenTree]) -> String {
    read_all(tokens, &mut ty).text
}
