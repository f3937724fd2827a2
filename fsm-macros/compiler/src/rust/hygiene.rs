//! Changes to the user's tokens that keep their meaning in the place where they are put.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote_spanned;

use super::formatting::format_arguments;
use super::tokens::{self, is_char, is_word, list, qualifies_next, starts_with, with_stream};
use crate::lean::Lean;
use crate::ordered::Map;
use crate::spelling;

/// `stream` with each variable in `names` resolved at the span given for it.
pub fn with_hygiene(stream: TokenStream, names: &Map<String, Span>) -> TokenStream {
    if names.is_empty() {
        return stream;
    }
    let tokens = stream.into_iter().map(|mut token| {
        let hygiene = match &token {
            TokenTree::Group(group) => return tokens::with_stream(group, with_hygiene(group.stream(), names)),
            TokenTree::Ident(ident) => names.get(&spelling::text(ident)),
            TokenTree::Literal(literal) => {
                format_arguments(&literal.to_string()).iter().find_map(|name| names.get(name))
            }
            TokenTree::Punct(_) => None,
        };
        hygiene.into_iter().for_each(|&hygiene| token.set_span(token.span().resolved_at(hygiene)));
        token
    });
    tokens.gather()
}

/// `stream` with `new` for each `old` that a field or a method follows.
pub fn with_receiver_renamed(stream: TokenStream, old: &str, new: &str) -> TokenStream {
    with_receiver_as(stream, old, &|old| Ident::new(new, old.span()).into())
}

/// The same with `(*name)`.
pub fn with_receiver_dereferenced(stream: TokenStream, name: &str) -> TokenStream {
    with_receiver_as(stream, name, &|name| {
        let mut brackets = Group::new(Delimiter::Parenthesis, quote_spanned!(name.span()=> *#name));
        brackets.set_span(name.span());
        brackets.into()
    })
}

fn with_receiver_as(stream: TokenStream, old: &str, replace: &dyn Fn(&TokenTree) -> TokenTree) -> TokenStream {
    let tokens = list(stream);
    let replaced = tokens.iter().enumerate().map(|(index, token)| match token {
        TokenTree::Group(group) => with_stream(group, with_receiver_as(group.stream(), old, replace)),
        _ if is_word(Some(token), old) && is_receiver(&tokens[index + 1..]) && !qualifies_next(&tokens[..index]) => {
            replace(token)
        }
        _ => token.clone(),
    });
    replaced.gather()
}

/// rustc ignores the invisible brackets that a macro hands back, so `$a && b` would lose its grouping.
/// This makes them real where a fragment with an operator stands beside another.
pub fn with_precedence(tokens: &[TokenTree]) -> TokenStream {
    let is_operator = |token: Option<&TokenTree>| match token {
        Some(TokenTree::Punct(punct)) => !";,:#'$".contains(punct.as_char()),
        token => is_word(token, "as"),
    };
    let kept = tokens.iter().enumerate().map(|(index, token)| {
        let TokenTree::Group(group) = token else { return token.clone() };
        let (inner, after) = (list(group.stream()), &tokens[index + 1..]);
        // In `x as $type < y`, the `<` would open generic arguments.
        let is_cast_and_compared = is_word(tokens[..index].last(), "as") && is_char(after.first(), '<');
        let is_at_risk = group.delimiter() == Delimiter::None
            && (is_operator(tokens[..index].last()) || is_operator(after.first()))
            && !starts_with(after, "::")
            && (is_receiver(after) || !is_negative_literal(&inner))
            && tokens::group(after.first(), Delimiter::Brace).is_none_or(|_| !is_char(inner.last(), '>'))
            && (inner.iter().any(|token| is_operator(Some(token))) || is_cast_and_compared);
        let stream = with_precedence(&inner);
        if is_at_risk { Group::new(Delimiter::Parenthesis, stream).into() } else { with_stream(group, stream) }
    });
    kept.gather()
}

/// Such a fragment may be a pattern's bound, which takes no brackets. Only a method binds more tightly than its `-`.
fn is_negative_literal(tokens: &[TokenTree]) -> bool {
    matches!(&tokens::unwrapped(tokens.to_vec())[..], [minus, TokenTree::Literal(_)] if is_char(Some(minus), '-'))
}

fn is_receiver(after: &[TokenTree]) -> bool {
    is_char(after.first(), '.') && !starts_with(after, "..")
}

/// Whether a `macro_rules!` has put in a fragment, whose variables may differ from others of the same name.
pub fn has_fragment(tokens: &[TokenTree]) -> bool {
    tokens.iter().any(|token| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::None || has_fragment(&list(group.stream())),
        _ => false,
    })
}
