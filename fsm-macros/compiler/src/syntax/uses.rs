//! `use Part(arguments) [in Parent | as Leaf];`

use proc_macro2::{Delimiter, Ident, Span, TokenStream};

use super::attributes::Attributes;
use super::boundaries::{self, end_line, fields};
use super::cursor::Cursor;
use super::time;
use crate::findings::{Finding, Findings, Place, Result};
use crate::lean::Lean;
use crate::rust::tokens::{self, is_word};
use crate::rust::{self, Code, Setting};

pub struct PartUse {
    pub attributes: Attributes,
    pub keyword: Span,
    pub path: TokenStream,
    /// The last word of the path.
    pub name: Ident,
    /// The path and the arguments.
    pub place: Place,
    pub arguments: Vec<Code>,
    pub placement: Placement,
    /// How many of the table's own rows stand above it.
    pub position: usize,
}

pub enum Placement {
    TopLevel,
    In(Ident),
    As(Ident),
}

impl PartUse {
    pub fn path_text(&self) -> String {
        rust::text(&tokens::list(self.path.clone()))
    }

    /// With their brackets.
    pub fn arguments_text(&self) -> String {
        format!("({})", self.arguments.iter().map(|argument| argument.text.as_str()).gather::<Vec<_>>().join(", "))
    }

    pub fn parent(&self) -> Option<&Ident> {
        match &self.placement {
            Placement::TopLevel => None,
            Placement::In(parent) | Placement::As(parent) => Some(parent),
        }
    }

    /// How messages name it.
    pub fn text(&self) -> String {
        match &self.placement {
            Placement::TopLevel => format!("use {}", self.name),
            Placement::In(parent) => format!("use {} in {parent}", self.name),
            Placement::As(parent) => format!("use {} as {parent}", self.name),
        }
    }
}

const FORM: &str =
    "write `use Part(arguments);`, with `in Parent` or `as Leaf` before the `;` to put it inside a state";

pub fn parse(cursor: &mut Cursor, attributes: Attributes, position: usize, findings: &mut Findings) -> Result<PartUse> {
    let attributes = attributes.only(&[], "a `use`", findings);
    let (keyword, start) = (cursor.take(1)[0].span(), cursor.mark());
    let name = path(cursor)?;
    let path = cursor.since(start).iter().cloned().gather();
    let brackets = cursor.eat_group(Delimiter::Parenthesis);
    let arguments = brackets.map_or(Ok(Vec::new()), |group| fields(&group, findings, argument))?;
    let place = cursor.place_since(start);
    let placement = if cursor.eat_word("in").is_some() {
        Placement::In(cursor.name("a state")?)
    } else if cursor.eat_word("as").is_some() {
        Placement::As(cursor.name("a state")?)
    } else {
        Placement::TopLevel
    };
    end_line(cursor, "`;`", findings).map_err(|finding| finding.help(FORM))?;
    Ok(PartUse { attributes, keyword, path, name, place, arguments, placement, position })
}

/// Reads a path, and gives its last word.
fn path(cursor: &mut Cursor) -> Result<Ident> {
    cursor.eat_punct("::");
    loop {
        let is_name = cursor.peek_word().is_some_and(|word| !["as", "in", "_"].contains(&word.as_str()));
        let Some(name) = is_name.then(|| cursor.eat_ident()).flatten() else {
            let help = "a table's `use` takes one part; imports go outside the table";
            return Err(cursor.expected("the name of a part").help(help));
        };
        if cursor.eat_punct("::").is_none() {
            return Ok(name);
        }
    }
}

fn argument(cursor: &mut Cursor, _: &mut Findings) -> Result<Code> {
    let code = boundaries::code(cursor, Setting::Anywhere, "an argument")?;
    if is_word(cursor.peek(), "ticks") {
        return Err(cursor.expected("`,`").help("give just the count, and write `after(count ticks)` in the part"));
    }
    if tokens::starts_with_label(&code.tokens) {
        return Err(Finding::new(code.place, "a part takes its arguments by position")
            .help("leave the name out, and give the values in declared order"));
    }
    let sign = code.sign_of_error().or(code.facts.returns.first().copied()).or(code.facts.awaits);
    if let Some(span) = sign {
        return Err(Finding::new(span, "a part's argument cannot fail, await or return, since guards evaluate it too")
            .help("get the value in a row, and make it data of the state that holds the part"));
    }
    time::as_argument(code)
}
