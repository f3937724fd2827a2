//! Reads a table line by line. After a mistake it goes on at the next line.

use crate::findings::Result;
use crate::lean::Lean;
use proc_macro2::{Span, TokenStream};

use super::cursor::Cursor;
use super::table::{Machine, Table};
use super::{attributes, declarations, rows};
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
    name_lifetimes(&mut table);
    table
}

/// All that an event borrows shares one lifetime, and so may what a raised event borrows from a parameter.
fn name_lifetimes(table: &mut Table) {
    let (name, Machine { generics, parameters, .. }) = (table.event_lifetime(), &mut table.machine);
    let payloads = table.events.iter_mut().concat_map(|list| &mut list.items).concat_map(|event| &mut event.payload);
    let types = payloads.concat_map(|payload| &mut payload.fields).map(|field| &mut field.ty);
    types
        .chain(parameters.iter_mut().map(|parameter| &mut parameter.ty))
        .for_each(|ty| ty.name_lifetimes(&name, generics));
}

fn item(cursor: &mut Cursor, table: &mut Table, findings: &mut Findings) {
    cursor.event_enum = Some(table.machine.type_name("Event"));
    let attributes = attributes::parse(cursor, findings);
    let start = cursor.mark();
    let is_declaration = declarations::is_next(cursor);
    let parsed: Result<()> = if is_declaration {
        declarations::parse(cursor, attributes, table, findings)
    } else {
        rows::parse(cursor, attributes, findings).map(|row| table.rows.push(row))
    };
    if findings.ok(parsed).is_none() {
        cursor.skip_past_semicolon();
        table.is_garbled |= is_declaration;
        table.broken_rows.push(cursor.since(start).iter().cloned().gather());
    }
}
