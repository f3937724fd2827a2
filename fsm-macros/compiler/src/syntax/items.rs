//! Reads a table line by line. After a mistake it goes on at the next line.

use crate::findings::Result;
use crate::lean::Lean;
use proc_macro2::{Span, TokenStream};

use super::cursor::Cursor;
use super::table::Table;
use super::{attributes, declarations, rows, rules, uses};
use crate::findings::{Finding, Findings};
use crate::limits;
use crate::rust::tokens;

pub fn parse(input: TokenStream, findings: &mut Findings) -> Table {
    let mut table = Table { words: tokens::words(&input), ..Table::default() };
    if let Some(span) = tokens::nested_deeper_than(&input, limits::BRACKETS) {
        findings.add(Finding::new(span, format!("brackets are nested more than {} deep here", limits::BRACKETS)));
        table.is_garbled = true;
        return table;
    }
    let mut cursor = Cursor::new(input, Span::call_site());
    while !cursor.is_empty() {
        if cursor.eat_punct(";").is_none() {
            item(&mut cursor, &mut table, findings);
        }
    }
    table
}

fn item(cursor: &mut Cursor, table: &mut Table, findings: &mut Findings) {
    cursor.event_enum = Some(table.machine.type_name("Event"));
    let attributes = attributes::parse(cursor, findings);
    let start = cursor.mark();
    let is_rule = rules::is_next(cursor);
    let is_declaration = !is_rule && declarations::is_next(cursor);
    let parsed: Result<()> = if is_rule {
        rules::parse(cursor, attributes, findings)
            .map(|rule| table.rules.extend((!rule.attributes.is_off()).then_some(rule)))
    } else if cursor.sees_word("use") && is_declaration {
        uses::parse(cursor, attributes, table.rows.len(), findings).map(|written| table.uses.push(written))
    } else if is_declaration {
        declarations::parse(cursor, attributes, table, findings)
    } else {
        rows::parse(cursor, attributes, findings)
            .map(|row| table.rows.extend((!row.attributes.is_off()).then_some(row)))
    };
    if findings.ok(parsed).is_none() {
        cursor.skip_past_semicolon();
        table.is_garbled |= is_declaration;
        table.broken_rows.extend((!is_rule).then(|| cursor.since(start).iter().cloned().gather()));
    }
}
