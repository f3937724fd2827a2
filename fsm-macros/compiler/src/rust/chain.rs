//! A condition that binds: `let Some(x) = found && x > 0`.
//!
//! Rust has such chains only from edition 2024 on, so they are taken apart, to be written out one inside the other.

use proc_macro2::{Span, TokenTree};

use super::code::Code;
use super::grammar_of_expressions::{conjunct, expression};
use super::grammar_of_patterns::pattern;
use super::pattern::Pattern;
use super::reader::{Notes, Reader};
use crate::findings::{Finding, Result};

/// What stands between two `&&`.
pub struct Link {
    /// `None` for a plain condition.
    pub pattern: Option<Pattern>,
    pub value: Code,
}

/// The links of `code`, or none if it has no `let` of its own.
pub fn chain(code: &Code) -> Result<Vec<Link>> {
    let (mut links, tokens, notes) = (Vec::new(), &code.tokens[..], &mut Notes::default());
    let Some(keyword) = code.facts.bare_let else { return Ok(links) };
    let reader = &mut Reader::new(tokens, notes, |_| false, expression);
    loop {
        let pattern = if reader.eat("let") { Some(pattern_before_value(reader, tokens)?) } else { None };
        let start = reader.at;
        conjunct(reader);
        if reader.sees("||") {
            return Err(Finding::new(tokens[reader.at].span(), "`||` cannot join a condition that has a `let`")
                .help("put the alternatives in brackets, as in `let Some(x) = a && (b || c)`, or write two rows"));
        }
        // What cannot be read is left to rustc.
        let end = if reader.sees("&&") { reader.at } else { tokens.len() };
        if start == end {
            return Err(Finding::new(span_before(tokens, start), "expected a value after this"));
        }
        let value = Code::new(tokens[start..end].to_vec());
        if let Some(stray) = value.facts.bare_let {
            return Err(misplaced(stray));
        }
        links.push(Link { pattern, value });
        if !reader.eat("&&") {
            return if links.iter().any(|link| link.pattern.is_some()) { Ok(links) } else { Err(misplaced(keyword)) };
        }
    }
}

/// The same for an attempt. Each link of one may give `()`, so it is taken apart even without a `let`.
pub fn chain_of_attempt(code: &Code) -> Result<Vec<Link>> {
    if code.facts.bare_let.is_some() {
        return chain(code);
    }
    let (mut links, tokens, notes) = (Vec::new(), &code.tokens[..], &mut Notes::default());
    let reader = &mut Reader::new(tokens, notes, |_| false, expression);
    loop {
        let start = reader.at;
        conjunct(reader);
        links.push(Link { pattern: None, value: Code::new(tokens[start..reader.at].to_vec()) });
        if start == reader.at || !reader.eat("&&") {
            let is_conjunction = links.len() > 1 && start < reader.at && reader.at == tokens.len();
            return Ok(if is_conjunction { links } else { Vec::new() });
        }
    }
}

fn pattern_before_value(reader: &mut Reader, tokens: &[TokenTree]) -> Result<Pattern> {
    let start = reader.at;
    pattern(reader);
    let written = tokens[start..reader.at].to_vec();
    if reader.sees_colon_at(0) {
        return Err(Finding::new(tokens[reader.at].span(), "a pattern takes no type")
            .help("give the type in the value, as in `let Ok(n) = text.parse::<u8>()`"));
    }
    if written.is_empty() || !reader.eat("=") {
        return Err(Finding::new(span_before(tokens, reader.at), "expected `let pattern = value`"));
    }
    Ok(Pattern::new(written))
}

fn span_before(tokens: &[TokenTree], at: usize) -> Span {
    tokens[at.saturating_sub(1)].span()
}

fn misplaced(keyword: Span) -> Finding {
    Finding::new(keyword, "a `let` stands at the start of a condition, or after `&&`")
        .help("to test that a pattern does not fit, write `!matches!(value, pattern)`")
}
