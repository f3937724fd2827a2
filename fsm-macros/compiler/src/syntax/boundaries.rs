//! Where a line, a list or a piece of Rust ends and the table goes on, even if a `;` is missing.

use proc_macro2::{Group, TokenTree};

use super::cursor::Cursor;
use crate::findings::{Finding, Findings, Result};
use crate::rust::tokens::{is_char, is_word, starts_with};
use crate::rust::{Code, Setting};

/// Whether `tokens` start like a row.
pub fn starts_row(tokens: &[TokenTree]) -> bool {
    let second = tokens.get(1);
    let goes_on = is_char(second, '+') || is_word(second, "except");
    match tokens.first() {
        Some(TokenTree::Ident(_)) => goes_on || is_char(second, '|'),
        first => is_char(first, '*') && goes_on,
    }
}

/// Whether `tokens` start like a row, a rule or a declaration, which shows that a `;` is missing.
pub fn starts_item(mut tokens: &[TokenTree]) -> bool {
    while is_char(tokens.first(), '#') && tokens.len() > 1 {
        tokens = &tokens[2..];
    }
    // A machine may be called `error`, `never` or `can`.
    let has_keyword = ["error", "never", "can"].iter().any(|word| is_word(tokens.first(), word));
    starts_row(tokens)
        || has_keyword && matches!(tokens.get(1), Some(TokenTree::Ident(next)) if next != "where")
        || is_word(tokens.first(), "use")
        || ["states", "events", "tag", "machine", "pub", "async"].iter().any(|word| is_word(tokens.first(), word))
}

/// Reads the `;` that ends a line. One that is plainly forgotten is reported, and parsing goes on.
pub fn end_line(cursor: &mut Cursor, expected: &str, findings: &mut Findings) -> Result<()> {
    if cursor.eat_punct(";").is_some() || cursor.is_empty() {
        return Ok(());
    }
    if starts_item(cursor.rest()) {
        findings.add(Finding::new(cursor.previous_span(), "missing `;` after this"));
    } else if cursor.sees_punct(",") && (cursor.rest().len() == 1 || starts_item(&cursor.rest()[1..])) {
        findings.add(cursor.expected("`;`").help("each row and declaration ends with `;`"));
        cursor.take(1);
    } else {
        return Err(cursor.expected(expected));
    }
    Ok(())
}

pub const STRAY_STATEMENT: &str = "a `;` ends the row above; for several statements, write `do { first(); second(); }`";

pub const INITIAL_STATE: &str = "the first state of each list is the initial one";

/// Whether `tokens` go on with the table, where Rust could have gone on too.
fn is_table_again(tokens: &[TokenTree]) -> bool {
    let is_keyword = |at: usize| ["as", "do", "else", "try"].iter().any(|word| is_word(tokens.get(at), word));
    let is_name = |at: usize| matches!(tokens.get(at), Some(TokenTree::Ident(_))) && !is_keyword(at);
    // In `raise raise Go` and `a * except raise Go`, the first word is a variable.
    let starts_clause = |at: usize| is_name(at + 1) && !(is_word(tokens.get(at + 1), "raise") && is_name(at + 2));
    is_word(tokens.first(), "do")
        || is_word(tokens.first(), "try")
        || is_word(tokens.first(), "raise") && starts_clause(0)
        || is_char(tokens.first(), '*')
            && (is_char(tokens.get(1), '+') || is_word(tokens.get(1), "except") && starts_clause(1))
}

/// Reads an expression. `what` names it, in case there is none.
pub fn code(cursor: &mut Cursor, setting: Setting, what: &str) -> Result<Code> {
    let length = Code::length(cursor.rest(), setting, is_table_again);
    take_code(cursor, length, what)
}

/// Reads what follows `do`. No `=>` can follow that, so if one does, a half-typed `body.` has run into the next row.
pub fn action(cursor: &mut Cursor) -> Result<Code> {
    let rest = cursor.rest();
    let length = Code::length(rest, Setting::Anywhere, is_table_again);
    let has_overrun = starts_with(&rest[length..], "=>")
        || ["if", "try", "do", "except"].iter().any(|word| is_word(rest.get(length), word));
    let next_row = (1..length).rfind(|&at| has_overrun && is_char(rest.get(at - 1), '.') && starts_row(&rest[at..]));
    take_code(cursor, next_row.unwrap_or(length), "an action")
}

/// Reads the time after `defer for`, with the word that may be its unit.
pub fn time(cursor: &mut Cursor) -> Vec<TokenTree> {
    let length = Code::length(cursor.rest(), Setting::Anywhere, is_table_again);
    let after = &cursor.rest()[length..];
    let has_unit = matches!(after.first(), Some(TokenTree::Ident(_)))
        && !is_table_again(after)
        && !starts_item(after)
        && !is_word(after.first(), "if");
    cursor.take(length + usize::from(has_unit)).to_vec()
}

fn take_code(cursor: &mut Cursor, length: usize, what: &str) -> Result<Code> {
    if length == 0 { Err(cursor.expected(what)) } else { Ok(Code::new(cursor.take(length).to_vec())) }
}

/// The comma-separated contents of `group`.
pub fn fields<T>(
    group: &Group,
    findings: &mut Findings,
    mut field: impl FnMut(&mut Cursor, &mut Findings) -> Result<T>,
) -> Result<Vec<T>> {
    let mut cursor = Cursor::inside(group);
    let mut fields = Vec::new();
    while !cursor.rest().is_empty() {
        fields.push(field(&mut cursor, findings)?);
        if !cursor.is_empty() {
            cursor.eat_punct(",").ok_or_else(|| cursor.expected("`,`"))?;
        }
    }
    Ok(fields)
}

/// Reads `=>`, or what was typed for it.
pub fn arrow(cursor: &mut Cursor, findings: &mut Findings) -> bool {
    if cursor.eat_punct("=>").is_some() {
        return true;
    }
    let Some(wrong) = ["->", "==>", "=", ":"].into_iter().find(|wrong| cursor.sees_punct(wrong)) else { return false };
    findings.add(cursor.expected("`=>`"));
    cursor.take(wrong.len());
    true
}
