//! Reads expressions and statements, and notes the facts about them.
//!
//! No question here depends on precedence, so an expression is just operands with operators between them.

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::facts::Usage;
use super::grammar_of_items;
use super::grammar_of_patterns::{pattern, single_pattern};
use super::grammar_of_types::{PathIn, generic_arguments, is_name, path, single_type, ty};
use super::reader::{Inside, Reader};
use super::tokens;
use crate::spelling;

const ASSIGNMENTS: [&str; 11] = ["<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "="];
const OPERATORS: [&str; 18] =
    ["==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "+", "-", "*", "/", "%", "^", "&", "|", "<", ">"];

/// Whether braces after a path make a struct. In the head of an `if` or a `match`, they are its block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Braces {
    Struct,
    Block,
}

/// The index of the use that a place expression, such as `*a.b[0]`, starts from.
type Root = Option<usize>;

pub fn expression(reader: &mut Reader) {
    expression_with(reader, Braces::Struct);
}

pub fn expression_with(reader: &mut Reader, braces: Braces) {
    let root = operand(reader, braces);
    operators(reader, braces, root);
}

/// An expression up to the next `&&` or `||` between two operands.
pub fn conjunct(reader: &mut Reader) {
    loop {
        operand(reader, Braces::Struct);
        while reader.eat("as") {
            single_type(reader);
        }
        let is_end = reader.sees("&&") || reader.sees("||");
        if is_end || !["..=", ".."].iter().chain(&OPERATORS).any(|operator| reader.eat(operator)) {
            break;
        }
    }
}

/// What follows a first operand.
fn operators(reader: &mut Reader, braces: Braces, mut root: Root) {
    let mut assigned = Vec::new();
    while !reader.has_ended() && !reader.sees("=>") && !reader.sees("->") {
        if reader.eat("as") {
            single_type(reader);
            root = None;
        } else if reader.sees("..") {
            root = range(reader.glue(), braces);
        } else if !reader.sees("==") && ASSIGNMENTS.iter().any(|operator| reader.eat(operator)) {
            assigned.extend(root);
            root = operand(reader, braces);
        } else if OPERATORS.iter().any(|operator| reader.eat(operator)) {
            operand(reader, braces);
            root = None;
        } else {
            break;
        }
    }
    let uses = &mut reader.notes.facts.uses;
    let until = uses.len();
    assigned
        .into_iter()
        .for_each(|root| uses[root].usage = Usage::Assigned { is_whole: uses[root].usage == Usage::Whole, until });
}

/// `..` or `..=`, and its end if it has one.
fn range(reader: &mut Reader, braces: Braces) -> Root {
    let _ = reader.eat("..=") || reader.eat("..");
    if starts_operand(reader, braces) {
        operand(reader.glue(), braces);
    }
    None
}

fn starts_operand(reader: &Reader, braces: Braces) -> bool {
    match reader.peek(0).filter(|_| !reader.has_ended()) {
        Some(TokenTree::Ident(word)) => word != "as" && word != "else",
        Some(TokenTree::Group(group)) => braces == Braces::Struct || group.delimiter() != Delimiter::Brace,
        Some(TokenTree::Punct(_)) => {
            ["!", "-", "*", "&", "|", "<", "::", "..", "'", "#"].iter().any(|it| reader.sees(it))
        }
        token => token.is_some(),
    }
}

fn operand(reader: &mut Reader, braces: Braces) -> Root {
    reader.nested(&mut |reader| {
        // `is_place` is false once an operator has made a value of what follows.
        let (mut derefs, mut is_lent, mut is_place) = (0, false, true);
        reader.attributes();
        while !reader.has_ended() && !reader.sees("->") {
            if reader.eat_prefix("*") {
                derefs += 1;
            } else if reader.eat_prefix("&") {
                if reader.sees_at(1, "const") || reader.sees_at(1, "mut") {
                    let _ = reader.eat("raw") && reader.eat("const");
                }
                (derefs, is_lent, is_place) = (0, reader.eat("mut"), false);
            } else if reader.eat_prefix("-") || reader.eat_prefix("!") {
                (derefs, is_lent, is_place) = (0, false, false);
            } else {
                break;
            }
        }
        let start = atom(reader, braces);
        if let Some(start) = start {
            reader.notes.facts.uses[start].derefs += derefs;
        }
        let root = postfixes(reader, start)?;
        if is_lent || derefs > 0 {
            reader.notes.facts.uses[root].usage = if is_lent { Usage::Lent } else { Usage::Part };
        }
        is_place.then_some(root)
    })
}

/// Fields, calls, indices, `?` and `.await`.
fn postfixes(reader: &mut Reader, mut root: Root) -> Root {
    loop {
        let Inside { item, closure, macro_call, .. } = reader.inside;
        if reader.sees("?") {
            let span = reader.peek(0).map(TokenTree::span).filter(|_| !item && !closure);
            let facts = &mut reader.notes.facts;
            let first = if macro_call { &mut facts.question_mark_in_macro } else { &mut facts.question_mark };
            *first = first.or(span);
            reader.eat_suffix("?");
            root = None;
        } else if reader.sees(".") && !reader.sees("..") {
            root = member(reader, root);
        } else if reader.sees_group(Delimiter::Parenthesis) {
            reader.notes.facts.has_call = true;
            reader.glue().list(false, &mut expression);
            root = None;
        } else if reader.sees_group(Delimiter::Bracket) {
            reader.glue().list(false, &mut expression);
            root.into_iter().for_each(|root| reader.notes.facts.uses[root].usage = Usage::Part);
        } else {
            return root;
        }
    }
}

/// A `.` and what follows it, which may be nothing yet.
fn member(reader: &mut Reader, root: Root) -> Root {
    reader.eat_suffix(".");
    let name = reader.ident();
    if name.is_some() || matches!(reader.peek(0), Some(TokenTree::Literal(_))) {
        reader.glue().take(1);
    }
    if let Some(keyword) = name.filter(|name| *name == "await") {
        let (Inside { item, asynchronous, macro_call, .. }, facts) = (reader.inside, &mut reader.notes.facts);
        if !item && !asynchronous {
            facts.awaits_in_macro |= macro_call;
            facts.awaits = facts.awaits.or((!macro_call).then(|| keyword.span()));
        }
        return None;
    }
    if reader.eat_suffix("::") {
        generic_arguments(reader.glue());
    }
    let method = name.filter(|_| reader.sees_group(Delimiter::Parenthesis));
    if method.is_some() {
        reader.notes.facts.has_call = true;
        reader.glue().list(false, &mut expression);
    }
    let ends_statement = reader.has_ended() && matches!(reader.inside.brackets, None | Some(Delimiter::Brace));
    let (is_discarded, until) = (reader.sees(";") || ends_statement, reader.notes.facts.uses.len());
    let used = &mut reader.notes.facts.uses[root?];
    let is_direct = used.usage == Usage::Whole;
    if is_direct {
        used.member = name.map(|name| (name.clone(), method.is_some()));
    }
    used.usage =
        method.map_or(Usage::Part, |it| Usage::Called { method: spelling::text(it), is_direct, is_discarded, until });
    root.filter(|_| method.is_none())
}

fn atom(reader: &mut Reader, braces: Braces) -> Root {
    match reader.peek(0).filter(|_| !reader.has_ended())? {
        TokenTree::Literal(_) => {
            reader.take(1);
        }
        TokenTree::Group(_) if block_like(reader) => {}
        TokenTree::Group(group) if group.delimiter() == Delimiter::None && !reader.sees_at(1, "::") => {
            reader.list(false, &mut statement);
            struct_fields(reader, braces);
        }
        TokenTree::Group(group) if group.delimiter() != Delimiter::None => {
            // `(*a).b` is a place in `a`.
            let (mut root, mut count) = (None, 0);
            reader.list(group.delimiter() == Delimiter::Parenthesis, &mut |inner| {
                let first = operand(inner, Braces::Struct);
                (root, count) = (first.filter(|_| inner.has_ended()), count + 1);
                operators(inner, Braces::Struct, first);
            });
            return root.filter(|_| count == 1 && group.delimiter() == Delimiter::Parenthesis);
        }
        _ if reader.sees("..") => return range(reader, braces),
        _ if closure(reader, braces) || block_like(reader) || keyword(reader, braces) => {}
        _ => return named(reader, braces),
    }
    None
}

/// A variable, a path, a struct or a macro call.
fn named(reader: &mut Reader, braces: Braces) -> Root {
    let start = reader.at;
    let names: Vec<&Ident> = path(reader, PathIn::Value).unwrap_or_default();
    if let [ty, variant] = names[..]
        && (reader.sees_group(Delimiter::Parenthesis)
            || braces == Braces::Struct && reader.sees_group(Delimiter::Brace))
    {
        reader.notes.facts.constructors.push((ty.clone(), variant.clone()));
    }
    if matches!(names[..], [name] if name == "macro_rules") && reader.eat_suffix("!") {
        reader.take(1).macro_arguments(&mut macro_argument);
        return None;
    }
    if reader.at == start || reader.macro_call(&mut macro_argument) {
        return None;
    }
    if struct_fields(reader, braces) {
        return None;
    }
    let [name] = names[..] else { return None };
    let root = reader.note_use(spelling::text(name), name.span())?;
    reader.notes.facts.uses[root].stray_word = reader.ident().filter(|next| is_name(&next.to_string())).cloned();
    Some(root)
}

/// Most macros take expressions. The `if` of `matches!(x, A if b)` starts none.
fn macro_argument(reader: &mut Reader) {
    let has_block = || reader.rest().iter().take(200).any(|it| tokens::group(Some(it), Delimiter::Brace).is_some());
    if reader.sees("if") && !has_block() {
        reader.take(1);
    }
    expression(reader);
}

/// The round or curly brackets after a variant's name.
pub fn constructor_fields(reader: &mut Reader) {
    if !struct_fields(reader, Braces::Struct) {
        reader.list(false, &mut expression);
    }
}

fn struct_fields(reader: &mut Reader, braces: Braces) -> bool {
    let is_there = braces == Braces::Struct && reader.sees_group(Delimiter::Brace);
    if is_there {
        reader.list(false, &mut |inner| {
            inner.attributes();
            if inner.sees_colon_at(1) {
                inner.take(1).eat_suffix(":");
            }
            expression(inner);
        });
    }
    is_there
}

fn closure(reader: &mut Reader, braces: Braces) -> bool {
    let modifiers =
        (0..3).take_while(|&at| ["const", "static", "async", "move"].iter().any(|it| reader.sees_at(at, it))).count();
    let has_binder = reader.sees("for") && reader.sees_at(1, "<") && reader.sees_at(2, "'");
    if !has_binder && !reader.sees_at(modifiers, "|") {
        return false;
    }
    if reader.eat("for") {
        generic_arguments(reader.glue());
    }
    let _ = (reader.eat("const"), reader.eat("static"));
    let asynchronous = reader.eat("async") || reader.inside.asynchronous;
    reader.eat("move");
    reader.scoped(Inside { closure: true, asynchronous, ..reader.inside }, &mut |reader| {
        reader.eat_prefix("|");
        while !reader.eat_suffix("|") {
            single_pattern(reader);
            if reader.eat_suffix(":") {
                ty(reader);
            }
            if reader.sees(",") && reader.sees_at(1, "|") {
                reader.at += 1;
            } else if !reader.eat_suffix(",") && !reader.sees("|") {
                break;
            }
        }
        if reader.eat("->") {
            ty(reader);
            block(reader);
        } else {
            expression_with(reader, braces);
        }
    });
    true
}

/// An expression that starts with a keyword and ends in no block.
fn keyword(reader: &mut Reader, braces: Braces) -> bool {
    let Some(word) = reader.ident() else { return false };
    match word.to_string().as_str() {
        "true" | "false" | "_" => _ = reader.take(1),
        "let" => {
            if reader.inside.brackets.is_none() && braces == Braces::Struct {
                reader.notes.facts.bare_let.get_or_insert(word.span());
            }
            binding(reader, braces);
        }
        keyword @ ("return" | "break" | "continue") => {
            if keyword == "return" && !reader.inside.item && !reader.inside.closure {
                reader.notes.facts.returns.push(word.span());
            }
            reader.take(1);
            if !reader.sees_colon_at(2) {
                reader.eat_lifetime();
            }
            if keyword != "continue" && starts_operand(reader, braces) {
                expression_with(reader, if keyword == "return" { Braces::Struct } else { braces });
            }
        }
        _ => return false,
    }
    true
}

/// `let pattern: Type = value else { … }`.
fn binding(reader: &mut Reader, braces: Braces) {
    let outer = reader.notes.locals.len();
    pattern(reader.take(1));
    let bound = reader.notes.locals.split_off(outer);
    if reader.eat_suffix(":") {
        ty(reader);
    }
    if !reader.sees("=>") && reader.eat("=") {
        // In a condition, a `&&` ends the value, and what follows sees the names.
        if braces == Braces::Block { _ = operand(reader, braces) } else { expression(reader) }
    }
    if braces == Braces::Struct && reader.eat("else") {
        block(reader);
    }
    reader.notes.locals.extend(bound);
}

fn block(reader: &mut Reader) {
    if reader.sees_group(Delimiter::Brace) || reader.sees_group(Delimiter::None) {
        reader.scoped(reader.inside, &mut |reader| reader.list(false, &mut statement));
    }
}

/// An expression that ends in a block, and so needs no `;` as a statement.
fn block_like(reader: &mut Reader) -> bool {
    if reader.sees_colon_at(2) && reader.eat_lifetime() {
        reader.eat_suffix(":");
    }
    let (word, mut inside) = (reader.word(), reader.inside);
    match word.as_str() {
        "" if reader.sees_group(Delimiter::Brace) => block(reader),
        "loop" | "unsafe" | "const" => block(reader.take(1)),
        "async" => {
            (inside.closure, inside.asynchronous) = (true, true);
            reader.take(1).eat("move");
            reader.scoped(inside, &mut |reader| block(reader));
        }
        "if" | "while" => loop {
            reader.take(1).scoped(inside, &mut |reader| {
                expression_with(reader, Braces::Block);
                block(reader);
            });
            if word == "while" || !reader.eat("else") {
                break;
            }
            if !reader.sees("if") {
                break block(reader);
            }
        },
        "for" if !reader.sees_at(2, "'") => reader.scoped(inside, &mut |reader| {
            let outer = reader.notes.locals.len();
            pattern(reader.take(1));
            let bound = reader.notes.locals.split_off(outer);
            reader.eat("in");
            expression_with(reader, Braces::Block);
            reader.notes.locals.extend(bound);
            block(reader);
        }),
        "match" => {
            expression_with(reader.take(1), Braces::Block);
            if reader.sees_group(Delimiter::Brace) {
                reader.list(false, &mut |inner| inner.scoped(inner.inside, &mut |inner| arm(inner)));
            }
        }
        _ => return false,
    }
    true
}

fn arm(reader: &mut Reader) {
    pattern(reader);
    if reader.eat("if") {
        expression(reader);
    }
    if reader.eat("=>") {
        statement(reader);
    }
}

pub fn statement(reader: &mut Reader) {
    reader.attributes();
    let calls_with_braces = reader.sees_at(1, "!")
        && matches!(reader.peek(2), Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Brace);
    if grammar_of_items::is_next(reader) && !reader.inside.macro_call {
        grammar_of_items::item(reader, statement);
    } else if reader.sees("async") || reader.sees_at(1, "|") || reader.inside.brackets.is_none() {
        expression(reader);
    } else if reader
        .nested(&mut |reader| block_like(reader) || calls_with_braces && atom(reader, Braces::Block).is_none())
    {
        // Only a method call or a `?` carries such a statement on.
        if reader.sees("?") || reader.sees(".") && !reader.sees("..") {
            postfixes(reader, None);
            operators(reader, Braces::Struct, None);
        }
    } else {
        expression(reader);
    }
}
