//! The `machine`, `part`, `error`, `states`, `events` and `tag` lines.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

use super::attributes::{self, Attributes};
use super::boundaries::{self, INITIAL_STATE, STRAY_STATEMENT, end_line, fields, starts_item, starts_row};
use super::cursor::Cursor;
use super::interface::{Event, Field, Machine, Parameter, Payload};
use super::origin::Origin;
use super::rows;
use super::table::{Datum, List, State, Table, Tag};
use crate::findings::{Finding, Findings, Place, Result};
use crate::lean::Lean;
use crate::rust::tokens::{self, is_char, is_word};
use crate::rust::{self, Generics, Setting, Type};
use crate::{limits, spelling};

const KEYWORDS: [&str; 5] = ["machine", "error", "states", "events", "tag"];

/// Any line that starts with a lower-case word and is not a row is meant as a declaration.
pub fn is_next(cursor: &mut Cursor) -> bool {
    let Some(word) = cursor.peek_word() else { return false };
    let starts_clause = ["do", "raise", "if", "try", "else", "_"].contains(&word.as_str());
    let is_row = starts_row(cursor.rest()) || tokens::starts_with(&cursor.rest()[1..], "=>");
    !is_row && !starts_clause && (spelling::is_reserved(&word) || KEYWORDS.contains(&word.to_lowercase().as_str()))
}

pub fn parse(cursor: &mut Cursor, attributes: Attributes, table: &mut Table, findings: &mut Findings) -> Result<()> {
    let visibility = visibility(cursor)?;
    let asyncness = cursor.eat_word("async");
    let written = cursor.eat_ident().ok_or_else(|| cursor.expected("`machine`"))?;
    let (word, span) = (written.to_string(), written.span());
    let Some(keyword) = spelling::nearest(&word, KEYWORDS).or((word == "part").then_some("part")) else {
        let is_statement = !matches!(cursor.peek(), Some(TokenTree::Ident(_))) || word == "let";
        let help = if ["initial", "start", "init"].contains(&word.as_str()) && !is_statement {
            INITIAL_STATE
        } else if is_statement && table.rows.last().is_some_and(|row| row.effect.action.is_some()) {
            STRAY_STATEMENT
        } else {
            "a table holds `machine` or `part`, `error`, `states`, `events`, `tag` and `use` lines, \
             rows such as `Idle + Go => Run;`, and rules such as `never Run before Idle;`"
        };
        return Err(Finding::new(span, format!("unknown keyword `{word}`")).help(help));
    };
    if keyword != word {
        findings
            .add(Finding::new(span, format!("unknown keyword `{word}`")).help(format!("did you mean `{keyword}`?")));
    }
    let attributes = if keyword == "tag" { attributes } else { attributes.unconditional(findings) };
    if keyword == "machine" || keyword == "part" {
        let earlier = if table.machine.is_part { "part" } else { "machine" };
        once(table.machine.keyword, earlier, span, &format!("write one `fsm!` for each {keyword}"))?;
        let (is_async, is_part) = (asyncness.is_some(), keyword == "part");
        let attributes = if is_part { attributes.of_part(findings) } else { attributes.claiming_exhaustive(findings) };
        // The `error` line may have come first.
        let so_far = std::mem::take(&mut table.machine);
        table.machine = Machine { attributes, visibility, keyword: Some(span), is_async, is_part, ..so_far };
        return machine(cursor, &mut table.machine, findings);
    }
    if let Some(first) = visibility.into_iter().next() {
        let finding = Finding::new(first.span(), format!("`{keyword}` has no visibility of its own"));
        findings.add(finding.help("start the table with `pub machine Name;`, which applies to all its types"));
    }
    if let Some(span) = asyncness {
        findings.add(
            Finding::new(span, format!("`{keyword}` cannot be `async`"))
                .help("start the table with `async machine Name;`"),
        );
    }
    let attributes = if keyword == "error" { attributes.of_value(findings) } else { attributes };
    let attributes = attributes.without_options(findings);
    match keyword {
        "error" => {
            let earlier = table.machine.error.as_ref().map(|ty| ty.place.start);
            once(earlier, keyword, span, "name one type that the others convert into, with `From`")?;
            table.machine.withholds_errors = attributes.only(&[], "the `error` line", findings).is_withheld;
            table.machine.error = Some(error_type(cursor)?);
            end_line(cursor, "`;`", findings)
                .map_err(|it| it.help("name one type that the others convert into, with `From`"))?;
        }
        "states" => {
            once(table.states.as_ref().map(|list| list.keyword), keyword, span, "put all states in one list")?;
            let items = top_list(cursor, findings, |cursor, findings| state(cursor, 1, findings))?;
            table.states = Some(List { attributes, keyword: span, items });
        }
        "events" => {
            once(table.events.as_ref().map(|list| list.keyword), keyword, span, "put all events in one list")?;
            table.events = Some(List { attributes, keyword: span, items: top_list(cursor, findings, event)? });
        }
        _ => {
            let name = cursor.name("the tag's name")?;
            cursor.eat_punct("=").ok_or_else(|| cursor.expected("`=`").help(format!("write `tag {name} = A | B;`")))?;
            let members = rows::state_names(cursor, true, findings)?;
            table.tags.push(Tag { attributes, name, members });
            end_line(cursor, "`|` or `;`", findings)?;
        }
    }
    Ok(())
}

fn once(earlier: Option<Span>, keyword: &str, span: Span, help: &str) -> Result<()> {
    earlier
        .map_or(Ok(()), |_| Err(Finding::new(span, format!("this table already has its `{keyword}` line")).help(help)))
}

fn visibility(cursor: &mut Cursor) -> Result<TokenStream> {
    let start = cursor.mark();
    if cursor.eat_word("pub").is_some() {
        cursor.eat_group(Delimiter::Parenthesis);
    }
    let visibility: TokenStream = cursor.since(start).iter().cloned().gather();
    match syn::parse2::<syn::Visibility>(visibility.clone()) {
        Ok(_) => Ok(visibility),
        Err(_) => {
            Err(Finding::new(cursor.place_since(start), "expected `pub`, `pub(crate)`, `pub(super)` or `pub(in path)`"))
        }
    }
}

fn machine(cursor: &mut Cursor, machine: &mut Machine, findings: &mut Findings) -> Result<()> {
    machine.options = machine.attributes.take_options(findings);
    if machine.is_part || cursor.peek_word().is_some() && !starts_item(cursor.rest()) {
        machine.name = Some(cursor.name(if machine.is_part { "the part's name" } else { "the machine's name" })?);
    }
    if cursor.sees_punct("<") {
        let start = cursor.mark();
        cursor.take(Generics::length(cursor.rest()));
        machine.generics.parse_parameters(cursor.since(start), cursor.place_since(start))?;
    }
    if let Some(group) = cursor.eat_group(Delimiter::Parenthesis) {
        machine.parameters = fields(&group, findings, |cursor, _| {
            let (name, ty) = named_type(cursor, "a parameter", "body: &mut Body")?;
            Ok(Parameter { name, ty })
        })?;
    }
    where_clause(cursor, &mut machine.generics)?;
    if tokens::group(cursor.peek(), Delimiter::Brace).is_some() {
        let finding = cursor
            .expected("`;`")
            .help("the `machine` line stands alone, as in `machine Hero;`, and the states and rows follow it")
            .help(
                "for data that all states share, give all but the final ones a parent, \
                as in `states Alive(hp: u32 = 9) { … }, final Dead;`",
            );
        return Err(finding);
    }
    end_line(cursor, "`;`", findings)
}

fn where_clause(cursor: &mut Cursor, generics: &mut Generics) -> Result<()> {
    let start = cursor.mark();
    if cursor.eat_word("where").is_none() {
        return Ok(());
    }
    let rest = cursor.rest();
    let ends = |token: &TokenTree| {
        is_char(Some(token), ';') || ["states", "events", "tag"].iter().any(|word| is_word(Some(token), word))
    };
    let is_in_path = |at: usize| tokens::qualifies_next(&rest[..at]) || tokens::starts_with(&rest[at + 1..], "::");
    cursor.take((0..rest.len()).find(|&at| ends(&rest[at]) && !is_in_path(at)).unwrap_or(rest.len()));
    generics.parse_where_clause(cursor.since(start), cursor.place_since(start))
}

fn ty(cursor: &mut Cursor) -> Result<Type> {
    type_of_length(cursor, Type::length(cursor.rest()))
}

fn type_of_length(cursor: &mut Cursor, length: usize) -> Result<Type> {
    let tokens = tokens::unwrapped(cursor.take(length).to_vec());
    Type::parse(&tokens, Place::of(&tokens).ok_or_else(|| cursor.expected("a type"))?)
}

fn error_type(cursor: &mut Cursor) -> Result<Type> {
    let _ = cursor.eat_punct("=").is_some() || !cursor.sees_punct("::") && cursor.eat_punct(":").is_some();
    // If the `;` is missing, the next line starts with a word after the word or the `>` that ends the type.
    let rest = cursor.rest();
    let is_next_line = |&at: &usize| {
        starts_item(&rest[at..])
            && !is_word(rest.get(at - 1), "dyn")
            && (is_char(rest.get(at - 1), '>') || !matches!(rest[at - 1], TokenTree::Punct(_)))
    };
    let length = (1..Type::length(rest)).find(is_next_line).unwrap_or(Type::length(rest));
    let ty = type_of_length(cursor, length)?;
    if matches!(ty.text.split(' ').next(), Some("dyn" | "impl" | "str")) {
        let help = "write `Box<dyn std::error::Error>`, `&'static str`, or the name of your error type";
        return Err(Finding::new(ty.place, format!("a method cannot return `{}` as its error", ty.text)).help(help));
    }
    Ok(ty)
}

fn named_type(cursor: &mut Cursor, what: &str, example: &str) -> Result<(Ident, Type)> {
    if let Some(span) = cursor.eat_word("mut") {
        return Err(
            Finding::new(span, format!("{what} cannot be declared `mut`")).help(format!("write it like `{example}`"))
        );
    }
    let is_name = cursor.peek().is_some_and(
        |token| matches!(token, TokenTree::Ident(word) if word != "_" && !spelling::is_keyword(&word.to_string())),
    );
    if !is_name || !tokens::starts_with_label(cursor.rest()) {
        return Err(Finding::new(cursor.span(), format!("{what} needs a name and a type"))
            .help(format!("write it like `{example}`")));
    }
    let name = cursor.eat_ident().ok_or_else(|| cursor.expected("a name"))?;
    cursor.take(1);
    Ok((name, ty(cursor)?))
}

/// `A, B;`, `: A, B;` or `{ A, B }`.
fn top_list<T>(
    cursor: &mut Cursor,
    findings: &mut Findings,
    item: impl Fn(&mut Cursor, &mut Findings) -> Result<T>,
) -> Result<Vec<T>> {
    cursor.eat_punct(":");
    if let Some(group) = cursor.eat_group(Delimiter::Brace) {
        cursor.eat_punct(",");
        return braced_list(&group, findings, item);
    }
    let mut items = Vec::new();
    while !(cursor.is_empty() || cursor.sees_punct(";") || starts_item(cursor.rest())) {
        items.push(item(cursor, findings)?);
        let next_item = cursor.eat_punct(",").is_none() && cursor.peek_word().is_some() && !starts_item(cursor.rest());
        if next_item {
            findings.add(Finding::new(cursor.previous_span(), "missing `,` after this"));
        } else if !is_char(cursor.previous(), ',') {
            break;
        }
    }
    if is_char(cursor.previous(), ',') && starts_item(cursor.rest()) {
        findings.add(Finding::new(cursor.previous_span(), "expected `;`, found `,`").help("the list ends with `;`"));
        return Ok(items);
    }
    end_line(cursor, "`,` or `;`", findings)?;
    Ok(items)
}

fn braced_list<T>(
    group: &Group,
    findings: &mut Findings,
    item: impl Fn(&mut Cursor, &mut Findings) -> Result<T>,
) -> Result<Vec<T>> {
    let mut cursor = Cursor::inside(group);
    let mut items = Vec::new();
    while !cursor.is_empty() {
        if starts_row(cursor.rest()) && cursor.rest().iter().take(9).any(|token| is_char(Some(token), '+')) {
            return Err(Finding::new(cursor.span(), "a row cannot stand inside a declaration")
                .help("move it below the closing `}`; a row names a nested state directly"));
        }
        items.push(item(&mut cursor, findings)?);
        let after_brace = tokens::group(cursor.previous(), Delimiter::Brace).is_some();
        if cursor.eat_punct(",").is_some() || cursor.is_empty() || after_brace && !cursor.sees_punct(";") {
            continue;
        }
        if cursor.sees_punct(";") {
            findings.add(cursor.expected("`,`"));
            cursor.take(1);
        } else if cursor.peek_word().is_some() || cursor.sees_punct("#") {
            findings.add(Finding::new(cursor.previous_span(), "missing `,` after this"));
        } else {
            return Err(cursor.expected("`,`"));
        }
    }
    Ok(items)
}

fn state(cursor: &mut Cursor, depth: usize, findings: &mut Findings) -> Result<State> {
    let attributes = attributes::parse(cursor, findings).claiming_exhaustive(findings).of_state(findings);
    let (mut final_keyword, mut parallel_keyword) = (None, None);
    while let Some(word) = cursor.peek_word().filter(|word| spelling::is_reserved(word) && word != "_") {
        let next = cursor.rest().get(1);
        if !matches!(next, Some(TokenTree::Ident(_))) && tokens::group(next, Delimiter::None).is_none() {
            break;
        }
        let span = cursor.take(1)[0].span();
        let keyword = spelling::nearest(&word, ["final", "parallel"]);
        match keyword {
            Some("final") => final_keyword = Some(span),
            Some(_) => parallel_keyword = Some(span),
            None => {}
        }
        if keyword != Some(&word) {
            let help = keyword.map_or(
                "a state can be `final` or `parallel`; the first state of each list is the initial one".to_owned(),
                |keyword| format!("did you mean `{keyword}`?"),
            );
            findings.add(Finding::new(span, format!("unknown keyword `{word}`")).help(help));
        }
    }
    if let Some(star) = cursor.eat_punct("*") {
        findings.add(
            Finding::new(star, "an initial state needs no mark").help(format!("remove the `*`; {}", INITIAL_STATE)),
        );
    }
    let name = cursor.name("the name of a state")?;
    if depth > limits::DEPTH {
        return Err(Finding::new(&name, format!("states are nested more than {} deep here", limits::DEPTH)));
    }
    let data =
        cursor.eat_group(Delimiter::Parenthesis).map_or(Ok(Vec::new()), |group| fields(&group, findings, datum))?;
    let mut children = Vec::new();
    if let Some(group) = cursor.eat_group(Delimiter::Brace) {
        if is_char(tokens::list(group.stream()).get(1), ':') {
            return Err(Finding::new(group.span(), "braces after a state hold its child states")
                .help(format!("data goes in round brackets, as in `{name}(hp: u32 = 100)`")));
        }
        children = braced_list(&group, findings, |cursor, findings| state(cursor, depth + 1, findings))?;
        if children.is_empty() {
            findings.add(
                Finding::new(group.span(), format!("`{name}` has braces but no child states"))
                    .help("list its children, or remove the braces"),
            );
        }
    }
    Ok(State { attributes, name, final_keyword, parallel_keyword, data, children })
}

fn datum(cursor: &mut Cursor, findings: &mut Findings) -> Result<Datum> {
    let attributes = attributes::parse(cursor, findings).unconditional(findings).of_value(findings);
    let attributes = attributes.only(&[], "a state's data", findings);
    let (name, ty) = named_type(cursor, "a state's data", "hp: u32 = 100")?;
    let default =
        cursor.eat_punct("=").map(|_| boundaries::code(cursor, Setting::Anywhere, "a default value")).transpose()?;
    Ok(Datum { attributes, name, ty, default, origin: Origin::default() })
}

fn event(cursor: &mut Cursor, findings: &mut Findings) -> Result<Event> {
    let attributes = attributes::parse(cursor, findings).claiming_exhaustive(findings).of_value(findings);
    let name = cursor.name("the name of an event")?;
    let payload = cursor.eat_payload().map(|group| payload(&name, group, findings)).transpose()?;
    let discriminant =
        cursor.eat_punct("=").map(|_| boundaries::code(cursor, Setting::Anywhere, "a number")).transpose()?;
    Ok(Event { attributes, name, payload, discriminant, from_use: None })
}

fn payload(event: &Ident, group: Group, findings: &mut Findings) -> Result<Payload> {
    let is_named = group.delimiter() == Delimiter::Brace;
    let fields = fields(&group, findings, |cursor, findings| {
        let attributes = attributes::parse(cursor, findings).unconditional(findings).of_value(findings);
        if is_named {
            let (name, ty) = named_type(cursor, "a field", "x: f32")?;
            return Ok(Field { attributes, name: Some(name), ty });
        }
        if tokens::starts_with_label(cursor.rest()) {
            let inner = rust::type_text(&tokens::list(group.stream()));
            return Err(Finding::new(cursor.span(), "an event is an enum variant, so named fields go in braces")
                .help(format!("write `{event} {{ {inner} }}`, or leave the names out")));
        }
        Ok(Field { attributes, name: None, ty: ty(cursor)? })
    })?;
    Ok(Payload { is_named, fields })
}
