//! `never A & B;`, `never A before B;`, `never A after B;` and `can reach A | B;`

use proc_macro2::{Delimiter, Ident};

use super::attributes::Attributes;
use super::boundaries::{end_line, starts_row};
use super::cursor::Cursor;
use super::origin::Origin;
use crate::findings::{Finding, Findings, Place, Result};
use crate::lean::Lean;
use crate::spelling;

const FORMS: &str = "a rule reads `never A & B;`, `never A before B;`, `never A after B;` or `can reach A | B;`";

pub struct Rule {
    pub attributes: Attributes,
    pub claim: Claim,
    /// The lists of alternatives, as they stand from left to right.
    pub lists: Vec<Vec<Ident>>,
    pub place: Place,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// It has one list or more. The next two have two, and the last has one.
    NeverTogether,
    NeverBefore,
    NeverAfter,
    CanReach,
}

impl Claim {
    /// Whether it is about the order of entries, and not about where calls end.
    pub fn is_order(self) -> bool {
        matches!(self, Self::NeverBefore | Self::NeverAfter)
    }
}

impl Rule {
    /// Without its `;`.
    pub fn text(&self) -> String {
        self.worded(&Ident::to_string, &str::to_owned)
    }

    /// `name` writes each name, and `other` all the rest.
    pub fn worded(&self, name: &dyn Fn(&Ident) -> String, other: &dyn Fn(&str) -> String) -> String {
        let (lead, link) = match self.claim {
            Claim::NeverTogether => ("never ", " & "),
            Claim::NeverBefore => ("never ", " before "),
            Claim::NeverAfter => ("never ", " after "),
            Claim::CanReach => ("can reach ", ""),
        };
        let lists = self.lists.iter().map(|list| {
            let names = list.iter().map(name).gather::<Vec<_>>().join(&other(" | "));
            // In Rust, `&` would bind more tightly.
            let needs_brackets = self.claim == Claim::NeverTogether && self.lists.len() > 1 && list.len() > 1;
            if needs_brackets { other("(") + &names + &other(")") } else { names }
        });
        other(lead) + &lists.gather::<Vec<_>>().join(&other(link))
    }
}

/// Whether the line is meant as a rule.
pub fn is_next(cursor: &mut Cursor) -> bool {
    let Some(word) = cursor.peek_word().filter(|word| spelling::is_reserved(word)) else { return false };
    let is_keyword = ["can", "can_reach", "reach", "always"].contains(&word.as_str());
    (is_keyword || spelling::nearest(&word, ["never"]).is_some()) && !starts_row(cursor.rest())
}

pub fn parse(cursor: &mut Cursor, attributes: Attributes, findings: &mut Findings) -> Result<Rule> {
    let (attributes, start) = (attributes.only(&[], "a rule", findings), cursor.mark());
    let (mut claim, mut lists) = (keywords(cursor)?, vec![alternatives(cursor)?]);
    if claim == Claim::NeverTogether {
        let orders = [("before", Claim::NeverBefore), ("after", Claim::NeverAfter)];
        if let Some((_, order)) = orders.into_iter().find(|(word, _)| cursor.eat_word(word).is_some()) {
            claim = order;
            lists.push(alternatives(cursor)?);
        }
    }
    while claim == Claim::NeverTogether && !cursor.sees_punct("&&") && cursor.eat_punct("&").is_some() {
        lists.push(alternatives(cursor)?);
    }
    let (place, expected) = (
        cursor.place_since(start),
        match (claim, lists.len()) {
            (Claim::NeverTogether, 1) => "`&`, `before`, `after` or `;`",
            (Claim::NeverTogether, _) => "`&` or `;`",
            _ => "`;`",
        },
    );
    end_line(cursor, expected, findings).map_err(|finding| finding.help(misplaced(cursor, claim)))?;
    Ok(Rule { attributes, claim, lists, place, origin: Origin::default() })
}

fn keywords(cursor: &mut Cursor) -> Result<Claim> {
    if cursor.eat_word("never").is_some() {
        return Ok(Claim::NeverTogether);
    }
    if cursor.eat_word("can").is_some() {
        return cursor.eat_word("reach").map(|_| Claim::CanReach).ok_or_else(|| cursor.expected("`reach`").help(FORMS));
    }
    let word = cursor.peek_word().unwrap_or_default();
    Err(Finding::new(cursor.span(), format!("unknown keyword `{word}`")).help(FORMS))
}

/// `A | B`, with or without brackets.
fn alternatives(cursor: &mut Cursor) -> Result<Vec<Ident>> {
    if let Some(group) = cursor.eat_group(Delimiter::Parenthesis) {
        let inside = &mut Cursor::inside(&group);
        let names = alternatives(inside)?;
        let help = "brackets hold alternatives, as in `never (A | B) & C;`; for several cases, write several rules";
        return if inside.is_empty() { Ok(names) } else { Err(inside.expected("`|` or `)`").help(help)) };
    }
    cursor.eat_punct("|");
    let mut names = Vec::new();
    while names.is_empty() || !cursor.sees_punct("||") && cursor.eat_punct("|").is_some() {
        let help =
            if cursor.sees_punct("!") { "a rule has no `!`; name the other states, or a tag of them" } else { FORMS };
        let is_word = cursor.peek_word().is_some();
        names.push(cursor.name("a state").map_err(|finding| if is_word { finding } else { finding.help(help) })?);
    }
    Ok(names)
}

/// Advice for a token that stands where a rule should have ended.
fn misplaced(cursor: &mut Cursor, claim: Claim) -> &'static str {
    if cursor.sees_word("if") || cursor.sees_word("where") || cursor.sees_punct("+") {
        "a rule is about states alone; to check guards, data or events, use the explorer in a test"
    } else if cursor.sees_punct("||") || cursor.sees_word("or") {
        "alternatives are written `A | B`"
    } else if cursor.sees_punct(",") {
        "alternatives are written `A | B`; for several claims, write several rules"
    } else if claim == Claim::NeverTogether && (cursor.sees_punct("&&") || cursor.sees_word("and")) {
        "states that are active together are written `A & B`"
    } else if cursor.sees_word("from") {
        "`can reach` is about every state that the machine can be in; list the final ones too, as in `Idle | Dead`"
    } else {
        FORMS
    }
}
