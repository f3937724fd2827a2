//! Finds the conditions of a table, and puts `true` or `false` in their place.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote_spanned;

use crate::findings::{Finding, Findings, Place};
use crate::lean::Lean;
use crate::rust::tokens::{self, is_char, is_word};

/// Gives the value of a condition.
pub type Judge<'a> = &'a mut dyn FnMut(&[TokenTree]) -> bool;

/// Where tokens stand. A `cfg` in the user's Rust is left to rustc.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Table,
    States,
    Events,
}

/// `table` with each `cfg` as `cfg(true)` or `cfg(false)`, and each `cfg_attr` that holds `fsm` or `cfg` resolved.
pub fn settle(table: &[TokenTree], judge: Judge, findings: &mut Findings) -> TokenStream {
    Settler { judge, findings }.list(table, Within::Table)
}

struct Settler<'a> {
    judge: Judge<'a>,
    findings: &'a mut Findings,
}

impl Settler<'_> {
    fn list(&mut self, tokens: &[TokenTree], outer: Within) -> TokenStream {
        let (mut settled, mut within, mut ends_with_braces) = (Vec::new(), outer, false);
        for (index, token) in tokens.iter().enumerate() {
            let before = tokens[..index].last();
            match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket && is_char(before, '#') => {
                    let meta = tokens::unwrapped(tokens::list(group.stream()));
                    if changes_table(&meta) {
                        settled.pop();
                        settled.extend(self.attribute(&meta, token));
                        continue;
                    }
                }
                TokenTree::Group(group)
                    if group.delimiter() == Delimiter::Brace && (within == Within::States || ends_with_braces) =>
                {
                    let inside = self.list(&tokens::list(group.stream()), within);
                    settled.push(tokens::with_stream(group, inside));
                    within = if std::mem::take(&mut ends_with_braces) { outer } else { within };
                    continue;
                }
                _ if is_char(Some(token), ';') => (within, ends_with_braces) = (outer, false),
                _ if within == Within::Table && may_start_line(before) => {
                    let lists = [("states", Within::States), ("events", Within::Events)];
                    if let Some((_, list)) = lists.into_iter().find(|(word, _)| is_word(Some(token), word)) {
                        let first = tokens.get(index + 1 + usize::from(is_char(tokens.get(index + 1), ':')));
                        (within, ends_with_braces) = (list, tokens::group(first, Delimiter::Brace).is_some());
                    }
                }
                _ => {}
            }
            settled.push(token.clone());
        }
        settled.into_iter().gather()
    }

    /// What `#[meta]` comes to. `brackets` are those that it is written in.
    fn attribute(&mut self, meta: &[TokenTree], brackets: &TokenTree) -> TokenStream {
        let span = brackets.span();
        if !changes_table(meta) {
            return quote_spanned!(span=> #[#(#meta)*]);
        }
        let arguments = arguments(meta);
        let is_cfg = is_word(meta.first(), "cfg");
        let holds = match arguments.first() {
            Some(condition) if is_condition(condition) && (!is_cfg || arguments.len() == 1) => (self.judge)(condition),
            _ => {
                let finding = Finding::new(Place::of(meta).unwrap_or(span.into()), "expected one condition");
                let help = "for example, `debug_assertions`, `feature = \"cheats\"`, `not(…)`, `all(…)` or `any(…)`";
                self.findings.add(finding.help(help));
                true
            }
        };
        if is_cfg {
            return quote_spanned!(span=> #[cfg(#holds)]);
        }
        // What is nested is asked about either way, so that one round of questions is enough.
        let inner: TokenStream = arguments.iter().skip(1).map(|meta| self.attribute(meta, brackets)).gather();
        if holds { inner } else { TokenStream::new() }
    }
}

fn may_start_line(before: Option<&TokenTree>) -> bool {
    before.is_none() || is_char(before, ';') || matches!(before, Some(TokenTree::Group(_)))
}

fn arguments(meta: &[TokenTree]) -> Vec<Vec<TokenTree>> {
    let inside = tokens::group(meta.get(1), Delimiter::Parenthesis).map(|group| tokens::list(group.stream()));
    tokens::split_at_commas(&inside.unwrap_or_default()).map(|it| tokens::unwrapped(it.to_vec())).gather()
}

fn changes_table(meta: &[TokenTree]) -> bool {
    let holds_one = || arguments(meta).iter().skip(1).any(|it| is_word(it.first(), "fsm") || changes_table(it));
    is_word(meta.first(), "cfg") || is_word(meta.first(), "cfg_attr") && holds_one()
}

/// rustc keeps both branches of a malformed condition, which would double the work with each one.
fn is_condition(condition: &[TokenTree]) -> bool {
    match condition {
        [word] => matches!(word, TokenTree::Ident(_)),
        [name, sign, value] => {
            let is_text = |it: &TokenTree| matches!(it, TokenTree::Literal(it) if it.to_string().contains('"'));
            is_condition(&tokens::unwrapped(vec![name.clone()]))
                && is_char(Some(sign), '=')
                && tokens::unwrapped(vec![value.clone()]).iter().all(is_text)
        }
        [word, group] if tokens::group(Some(group), Delimiter::Parenthesis).is_some() => {
            let inner = arguments(condition);
            let takes_them = is_word(Some(word), "all") || is_word(Some(word), "any");
            (takes_them || is_word(Some(word), "not") && inner.len() == 1) && inner.iter().all(|it| is_condition(it))
        }
        _ => false,
    }
}
