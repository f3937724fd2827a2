//! Small questions about tokens.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

use crate::lean::Lean;
use crate::ordered::Set;
use crate::spelling;

pub fn is_char(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

pub fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == word)
}

pub fn group(token: Option<&TokenTree>, delimiter: Delimiter) -> Option<&Group> {
    match token {
        Some(TokenTree::Group(group)) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

/// Whether `tokens` start with an operator such as `=>`.
pub fn starts_with(tokens: &[TokenTree], operator: &str) -> bool {
    operator.chars().enumerate().all(|(index, wanted)| match tokens.get(index) {
        Some(TokenTree::Punct(punct)) if punct.as_char() == wanted => {
            index + 1 == operator.len() || punct.spacing() == Spacing::Joint
        }
        _ => false,
    })
}

/// Whether `tokens` start with `name:` or `0:`, and not with a path.
pub fn starts_with_label(tokens: &[TokenTree]) -> bool {
    !is_char(tokens.first(), ':') && is_char(tokens.get(1), ':') && !starts_with(&tokens[1..], "::")
}

/// Whether the word after `before` is a field, a method, a path segment or a lifetime.
pub fn qualifies_next(before: &[TokenTree]) -> bool {
    let last_two = &before[before.len().saturating_sub(2)..];
    is_char(before.last(), '.') && !starts_with(last_two, "..")
        || starts_with(last_two, "::")
        || is_char(before.last(), '\'')
}

pub fn list(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().gather()
}

/// Takes off the invisible brackets that `macro_rules!` puts around a fragment.
pub fn unwrapped(mut tokens: Vec<TokenTree>) -> Vec<TokenTree> {
    while let [only] = &tokens[..]
        && let Some(group) = group(Some(only), Delimiter::None)
    {
        tokens = list(group.stream());
    }
    tokens
}

pub fn with_stream(group: &Group, stream: TokenStream) -> TokenTree {
    let mut rebuilt = Group::new(group.delimiter(), stream);
    rebuilt.set_span(group.span());
    rebuilt.into()
}

/// Visits every token with its depth in brackets, without recursion.
fn each(stream: &TokenStream, mut visit: impl FnMut(&TokenTree, usize)) {
    let mut open = vec![stream.clone().into_iter()];
    while let Some(tokens) = open.last_mut() {
        let Some(token) = tokens.next() else {
            open.pop();
            continue;
        };
        visit(&token, open.len() - 1);
        if let TokenTree::Group(group) = token {
            open.push(group.stream().into_iter());
        }
    }
}

pub fn nested_deeper_than(stream: &TokenStream, limit: usize) -> Option<Span> {
    let mut found = None;
    each(stream, |token, depth| {
        if depth > limit {
            found.get_or_insert(token.span());
        }
    });
    found
}

pub fn count(stream: &TokenStream) -> usize {
    let mut count = 0;
    each(stream, |_, _| count += 1);
    count
}

/// How often `word` is there at any depth, other than as a field, a method or the end of a path.
pub fn count_unqualified(tokens: &[TokenTree], word: &str) -> usize {
    let counts = tokens.iter().enumerate().map(|(index, token)| match token {
        TokenTree::Group(group) => count_unqualified(&list(group.stream()), word),
        _ => usize::from(is_word(Some(token), word) && !qualifies_next(&tokens[..index])),
    });
    counts.sum()
}

/// Every identifier, at any depth.
pub fn words(stream: &TokenStream) -> Set<String> {
    let mut words = Set::new();
    each(stream, |token, _| {
        if let TokenTree::Ident(ident) = token {
            words.insert(spelling::text(ident));
        }
    });
    words
}

/// Splits at each comma outside brackets, dropping a trailing one.
pub fn split_at_commas(tokens: &[TokenTree]) -> impl Iterator<Item = &[TokenTree]> {
    tokens.split(|token| is_char(Some(token), ',')).filter(|part| !part.is_empty())
}

/// 1 for a `<`, -1 for a `>` that is not part of `->`, else 0.
pub fn angle_step(tokens: &[TokenTree], index: usize) -> isize {
    let is_arrow = index > 0 && starts_with(&tokens[index - 1..], "->");
    isize::from(is_char(tokens.get(index), '<')) - isize::from(is_char(tokens.get(index), '>') && !is_arrow)
}

/// Whether the character is there at any depth.
pub fn has_char(tokens: &[TokenTree], wanted: char) -> bool {
    let mut is_there = false;
    each(&tokens.iter().cloned().gather(), |token, _| is_there |= is_char(Some(token), wanted));
    is_there
}
