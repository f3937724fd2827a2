//! Reads types and paths, for where they end and for their text.

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::reader::Reader;
use crate::spelling;

/// Where a path stands, which decides whether a `<` after a name opens its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathIn {
    Type,
    Value,
}

/// A type that may be a sum of bounds.
pub fn ty(reader: &mut Reader) {
    loop {
        single_type(reader);
        if reader.sees("+=") || !reader.eat("+") {
            return;
        }
    }
}

/// A type that ends before a `+`, as after `as`.
pub fn single_type(reader: &mut Reader) {
    reader.nested(&mut |reader| {
        while type_prefix(reader) {}
        match reader.peek(0) {
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Bracket => {
                reader.list(false, &mut |inner| {
                    ty(inner);
                    if inner.eat_suffix(";") {
                        (inner.expression)(inner);
                    }
                })
            }
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis => reader.list(true, &mut ty),
            _ if reader.sees_group(Delimiter::None) && !reader.sees_at(1, "::") => reader.list(false, &mut ty),
            _ if reader.eat_lifetime() || reader.eat("!") || reader.eat("_") => {}
            _ if reader.eat("fn") => signature(reader),
            _ if reader.eat("use") => generic_arguments(reader.glue()),
            _ => {
                path(reader, PathIn::Type);
                let expression = reader.expression;
                reader.macro_call(&mut |inner| expression(inner));
            }
        }
    });
}

/// Reads one of the things that can come before a type, and says whether there was one.
fn type_prefix(reader: &mut Reader) -> bool {
    if reader.eat_prefix("&") {
        reader.eat_lifetime();
    } else if reader.eat("extern") {
        if let Some(TokenTree::Literal(_)) = reader.peek(0) {
            reader.take(1);
        }
    } else if reader.sees_at(1, "<") && reader.eat("for") {
        generic_arguments(reader.glue());
    } else {
        let is_keyword = ["mut", "const", "dyn", "impl", "unsafe"].iter().any(|word| reader.eat(word));
        return is_keyword || reader.eat_prefix("*") || reader.eat_prefix("?");
    }
    true
}

/// The `(A, B) -> C` of a function type.
fn signature(reader: &mut Reader) {
    if reader.sees_group(Delimiter::Parenthesis) {
        reader.glue().list(false, &mut |inner| {
            inner.attributes();
            if inner.sees_colon_at(1) {
                inner.take(1).eat_suffix(":");
            }
            if !inner.eat("...") {
                ty(inner);
            }
        });
    }
    if reader.eat("->") {
        single_type(reader);
    }
}

/// `<A, 'b, N = 3>`, as arguments or as parameters.
pub fn generic_arguments(reader: &mut Reader) {
    if !reader.eat_prefix("<") {
        return;
    }
    loop {
        reader.attributes();
        reader.eat_prefix("-");
        match reader.peek(0) {
            Some(TokenTree::Literal(_)) => _ = reader.take(1),
            _ if reader.eat("true") || reader.eat("false") => {}
            // A `>` after the block must not be read as a comparison.
            _ if reader.sees_group(Delimiter::Brace) => {
                let expression = reader.expression;
                reader.list(false, &mut |inner| expression(inner));
            }
            _ => ty(reader),
        }
        if reader.sees(",") && reader.sees_at(1, ">") {
            reader.at += 1;
        }
        let is_bound = reader.sees_colon_at(0) && reader.eat_suffix(":");
        if !(is_bound || reader.eat_suffix(",") || reader.eat("as") || !reader.sees("=>") && reader.eat("=")) {
            reader.eat_suffix(">");
            return;
        }
    }
}

/// Returns its names, unless it has more than names.
pub fn path<'a>(reader: &mut Reader<'a>, place: PathIn) -> Option<Vec<&'a Ident>> {
    let (mut names, mut is_plain) = (Vec::new(), true);
    if reader.sees("<") || reader.sees_group(Delimiter::None) {
        if reader.sees("<") {
            generic_arguments(reader)
        } else {
            reader.list(false, &mut ty)
        }
        is_plain = false;
    } else {
        is_plain &= !reader.eat_prefix("::");
        names.push(segment(reader)?);
    }
    loop {
        if place == PathIn::Type && reader.sees("<") && !reader.sees("<=") && !reader.sees("<<=") {
            generic_arguments(reader.glue());
        } else if place == PathIn::Type && reader.sees_group(Delimiter::Parenthesis) {
            signature(reader);
        }
        if !reader.eat_suffix("::") {
            return is_plain.then_some(names);
        }
        if reader.glue().sees("<") {
            generic_arguments(reader);
            is_plain = false;
        } else {
            names.extend(segment(reader));
        }
    }
}

fn segment<'a>(reader: &mut Reader<'a>) -> Option<&'a Ident> {
    let name = reader.ident().filter(|name| is_name(&name.to_string()))?;
    reader.take(1);
    Some(name)
}

/// Whether a path can have this word. `gen` is a name before edition 2024.
pub fn is_name(word: &str) -> bool {
    !spelling::is_keyword(word) || ["self", "Self", "super", "crate", "gen"].contains(&word)
}
