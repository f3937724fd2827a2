//! The user's Rust: guards, actions, arguments and defaults.
//!
//! It stays tokens. Only its end is found here, so rustc reports its mistakes and an editor can
//! complete it while it is half typed.

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;

use super::cursor::Cursor;
use super::tokens::{self, is_char, is_word, starts_with};
use super::{rows, text};
use crate::findings::{Place, Result};
use crate::ordered::Set;
use crate::spelling;

#[derive(Clone)]
pub struct Code {
    pub tokens: Vec<TokenTree>,
    pub place: Place,
    /// Words that may be variables.
    pub mentions: Set<String>,
    /// The first `self`. A receiver must reuse its span to be visible to it.
    pub self_span: Option<Span>,
    pub reads_clock: bool,
    pub reads_previous: Option<Span>,
    /// The first `.await` that no `async` before it can account for.
    pub awaits: Option<Span>,
    /// Whether it has a `return`, or a macro that could hide one.
    pub may_return: bool,
    has_async: bool,
}

impl Code {
    pub fn new(tokens: Vec<TokenTree>) -> Self {
        let place = Place::of(&tokens).unwrap_or(Span::call_site().into());
        let mut code = Self {
            tokens: Vec::new(),
            place,
            mentions: Set::new(),
            self_span: None,
            reads_clock: false,
            reads_previous: None,
            awaits: None,
            may_return: false,
            has_async: false,
        };
        code.scan(&tokens);
        Self { tokens, ..code }
    }

    pub fn parse(cursor: &mut Cursor, what: &str) -> Result<Self> {
        match expression_length(cursor.rest()) {
            0 => Err(cursor.expected(what)),
            length => Ok(Self::new(cursor.take(length).to_vec())),
        }
    }

    pub fn text(&self) -> String {
        text::of(&self.tokens)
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

    /// Each `return` that is not in a closure, an `async` block or a function.
    pub fn returns(&self) -> Vec<Span> {
        let mut found = Vec::new();
        if self.may_return {
            find_returns(&self.tokens, &mut found);
        }
        found
    }

    fn scan(&mut self, tokens: &[TokenTree]) {
        for (index, token) in tokens.iter().enumerate() {
            let after = &tokens[index + 1..];
            let is_macro_call = matches!(token, TokenTree::Ident(_))
                && matches!(after, [bang, TokenTree::Group(_), ..] if is_char(Some(bang), '!'));
            self.may_return |= is_macro_call || is_word(Some(token), "return");
            match token {
                TokenTree::Group(group) => self.scan(&tokens::list(group.stream())),
                TokenTree::Literal(literal) => self.mentions.extend(format_arguments(&literal.to_string())),
                TokenTree::Ident(word) if word == "async" => self.has_async = true,
                TokenTree::Ident(word) if word == "await" && !self.has_async => {
                    self.awaits.get_or_insert(word.span());
                }
                TokenTree::Ident(_) if tokens::qualifies_next(&tokens[..index]) || starts_with(after, "::") => {}
                TokenTree::Ident(word) if word == "self" => self.note_self(word.span(), after),
                TokenTree::Ident(word) => self.mentions.extend([spelling::text(word)]),
                TokenTree::Punct(_) => {}
            }
        }
    }

    fn note_self(&mut self, span: Span, after: &[TokenTree]) {
        self.self_span.get_or_insert(span);
        match after.get(1).filter(|_| is_char(after.first(), '.')) {
            Some(TokenTree::Ident(method)) if method == "previous" => {
                self.reads_previous.get_or_insert(method.span());
            }
            Some(TokenTree::Ident(method)) if method == "is_in" || method == "state" => {}
            // Also where `self` goes somewhere that we cannot see, such as into a macro.
            _ => self.reads_clock = true,
        }
    }
}

impl ToTokens for Code {
    fn to_tokens(&self, stream: &mut TokenStream) {
        stream.extend(tokens::with_precedence(&self.tokens));
    }
}

fn find_returns(tokens: &[TokenTree], found: &mut Vec<Span>) {
    let (mut at, mut after_operand) = (0, false);
    while let Some(token) = tokens.get(at) {
        let (before, rest) = tokens.split_at(at);
        let up_to = |ends: &dyn Fn(&TokenTree) -> bool| rest.iter().position(ends).map_or(rest.len(), |end| end + 1);
        let is_block = |token: &TokenTree| tokens::group(Some(token), Delimiter::Brace).is_some();
        let mut length = 1;
        match token {
            TokenTree::Group(group) => find_returns(&tokens::list(group.stream()), found),
            TokenTree::Ident(word) if word == "return" => found.push(word.span()),
            TokenTree::Ident(word) if word == "fn" && matches!(rest.get(1), Some(TokenTree::Ident(_))) => {
                length = up_to(&is_block);
            }
            TokenTree::Ident(word) if word == "async" && rest.iter().take(3).any(is_block) => length = up_to(&is_block),
            _ if starts_with(rest, "||") && after_operand => length = 2,
            _ if is_char(Some(token), '|') && !after_operand => length = expression_length(rest).max(1),
            _ => {}
        }
        after_operand = match token {
            TokenTree::Ident(word) => tokens::qualifies_next(before) || !is_operator_word(&word.to_string()),
            TokenTree::Punct(punct) => punct.as_char() == '?',
            _ => true,
        };
        at += length;
    }
}

/// The names that a format string such as `"{hp:>width$}"` could capture.
pub fn format_arguments(literal: &str) -> Vec<String> {
    let holes = literal.split('{').skip(1).filter_map(|part| part.split_once('}'));
    let words = holes.flat_map(|(hole, _)| hole.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Keywords that an operand follows, and `as`, `else` and `in`, which also follow one.
pub fn is_operator_word(word: &str) -> bool {
    spelling::is_keyword(word) && !["self", "Self", "true", "false", "await", "crate", "super"].contains(&word)
}

/// How many of `tokens` belong to the expression that starts there.
fn expression_length(tokens: &[TokenTree]) -> usize {
    let mut at = 0;
    let mut after_operand = false;
    while let Some(token) = tokens.get(at) {
        let (before, rest) = tokens.split_at(at);
        let mut length = 1;
        match token {
            TokenTree::Ident(word) => {
                let word = word.to_string();
                let is_member = tokens::qualifies_next(before);
                // After a half-typed `body.` comes the next clause or row, not a field.
                let ends = word == "do"
                    || word == "raise"
                        && matches!(rest.get(1), Some(TokenTree::Ident(next)) if next != "as" && next != "do")
                    || is_char(before.last(), '.')
                        && is_member
                        && !word.starts_with(|c: char| !c.is_uppercase())
                        && rows::is_next(rest)
                    || after_operand && !continues_expression(&word, before);
                if ends {
                    break;
                }
                after_operand = !is_char(before.last(), '\'') && (is_member || !is_operator_word(&word));
            }
            TokenTree::Punct(punct) => {
                let symbol = punct.as_char();
                if matches!(symbol, ';' | ',') || starts_with(rest, "=>") || symbol == '*' && rows::is_next(rest) {
                    break;
                }
                if after_operand && (symbol == '#' || starts_with(rest, "->")) {
                    break;
                }
                let opens_generics = symbol == '<' && (!after_operand || is_cast_to_generic(before));
                length = match symbol {
                    '|' if !after_operand => closure_head_length(rest),
                    '<' if opens_generics => generics_length(rest),
                    '|' | '<' if punct.spacing() == Spacing::Joint && is_char(rest.get(1), symbol) => 2,
                    _ => 1,
                };
                after_operand = symbol == '?' || opens_generics && length > 1;
            }
            TokenTree::Literal(_) if after_operand => break,
            TokenTree::Literal(_) => after_operand = true,
            TokenTree::Group(_) => after_operand = !is_char(before.last(), '#'),
        }
        at += length;
    }
    at
}

/// Whether `word` can follow an operand within one expression.
fn continues_expression(word: &str, before: &[TokenTree]) -> bool {
    ["as", "else", "in"].contains(&word) || is_word(before.last(), "raw") && ["const", "mut"].contains(&word)
}

/// In `x as Pair<A, B>`, the `<` is no comparison.
fn is_cast_to_generic(before: &[TokenTree]) -> bool {
    let [.., cast, TokenTree::Ident(name)] = before else { return false };
    is_word(Some(cast), "as") && !spelling::is_reserved(&name.to_string())
}

/// How far to look for a closing `|` or `>`, which keeps the scan linear.
const LOOKAHEAD: usize = 500;

fn within_row(tokens: &[TokenTree]) -> impl Iterator<Item = (usize, &TokenTree)> {
    tokens.iter().take(LOOKAHEAD).take_while(|token| !is_char(Some(token), ';')).enumerate()
}

/// `|a, b|`, and any `-> Type` after it.
fn closure_head_length(tokens: &[TokenTree]) -> usize {
    let Some((close, _)) = within_row(tokens).skip(1).find(|(_, token)| is_char(Some(token), '|')) else { return 1 };
    let rest = &tokens[close + 1..];
    let body = within_row(rest).find(|(_, token)| tokens::group(Some(token), Delimiter::Brace).is_some());
    close + 1 + body.filter(|_| starts_with(rest, "->")).map_or(0, |(index, _)| index)
}

/// `<A, B<C>>`.
fn generics_length(tokens: &[TokenTree]) -> usize {
    let mut depth = 0_isize;
    let close = within_row(tokens).find(|&(index, _)| {
        depth += angle_step(tokens, index);
        depth == 0
    });
    close.map_or(1, |(index, _)| index + 1)
}

/// 1 for a `<`, -1 for a `>` that is not part of `->`, else 0.
pub fn angle_step(tokens: &[TokenTree], index: usize) -> isize {
    let is_arrow = index > 0 && starts_with(&tokens[index - 1..], "->");
    isize::from(is_char(tokens.get(index), '<')) - isize::from(is_char(tokens.get(index), '>') && !is_arrow)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_expression(source: &str) -> Code {
        let mut cursor = Cursor::new(source.parse().unwrap(), Span::call_site());
        Code::parse(&mut cursor, "code").ok().unwrap()
    }

    #[test]
    fn an_expression_ends_where_the_table_goes_on() {
        for (expression, rest) in [
            ("a < b", ", c > d"),
            ("a << 2 | b || c", "=> B"),
            ("Map::<A, B>::new()", ", 2"),
            ("<A as Add<B, C>>::ZERO", ", 2"),
            ("|a, b| a + b", ", 2"),
            ("if a { b } else { c }", "raise Go"),
            ("for x in xs { f(x) }", "; A"),
            ("arm.raise(1)", "raise Go"),
            ("raise as u8", "do x"),
            ("x as u8 * 2", "* + Go => A"),
            ("f()", "A | B + Go => C"),
            ("body.", "Idle + Go => A"),
            ("body.", "do x"),
            ("x > 0", "-> B"),
        ] {
            let expected = tokens::list(expression.parse().unwrap()).len();
            assert_eq!(first_expression(&format!("{expression} {rest}")).tokens.len(), expected, "{expression}");
        }
    }

    #[test]
    fn a_return_counts_unless_something_inside_the_code_catches_it() {
        for (code, count) in [
            ("{ let Some(n) = x else { return }; n }", 1),
            ("match x { A | B => return, _ if a || b => return, _ => 1 }", 2),
            ("f(|x| { return x }, { return })", 1),
            ("{ let f = move || -> u8 { return 1 }; if f() > 0 { return } 2 }", 1),
            ("{ fn f() -> u8 { return 1 } spawn(async move { return }) }", 0),
            ("xs.map(|(a, b)| if a { return 1 } else { b })", 0),
        ] {
            assert_eq!(first_expression(code).returns().len(), count, "{code}");
        }
    }

    #[test]
    fn mentions_are_variables_not_fields() {
        let code = first_expression(r#"log!("{hp:>width$}", body.speed, 0..end, a::b)"#);
        assert!(code.mentions.iter().eq(["body", "end", "hp", "log", "width"]));
    }
}
