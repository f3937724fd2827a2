//! Reads patterns, and adds the names that they may bind to the locals.

use proc_macro2::{Delimiter, TokenTree};

use super::grammar_of_types::{PathIn, is_name, path};
use super::reader::{Binder, Reader};
use super::shape::{Label, Shape};
use crate::lean::Lean;
use crate::spelling;

pub fn pattern(reader: &mut Reader) -> Shape {
    reader.eat("|");
    let mut alternatives = vec![single_pattern(reader)];
    while !reader.sees("||") && reader.eat("|") {
        alternatives.push(single_pattern(reader));
    }
    if alternatives.len() == 1 { alternatives.remove(0) } else { Shape::Or(alternatives) }
}

/// A pattern that ends before a `|`, as a closure's parameter does.
pub fn single_pattern(reader: &mut Reader) -> Shape {
    reader.nested(&mut |reader| {
        reader.attributes();
        while reader.eat_prefix("&") {
            reader.eat("mut");
        }
        let has_mode = reader.eat("ref") | reader.eat("mut");
        let goes_on = ["::", "!", ".."].iter().any(|next| reader.sees_at(1, next))
            || matches!(reader.peek(1), Some(TokenTree::Group(_)));
        match reader.ident() {
            Some(name) if name == "_" => {
                reader.take(1);
                Shape::Any
            }
            Some(name) if is_name(&name.to_string()) && name != "Self" && (has_mode || !goes_on) => {
                let has_subpattern = reader.take(1).eat("@");
                reader.notes.locals.push(Binder { name: name.clone(), is_sure: has_mode || has_subpattern });
                match (has_subpattern, has_mode) {
                    (true, _) => single_pattern(reader),
                    (_, true) => Shape::Any,
                    _ => Shape::Name(spelling::text(name)),
                }
            }
            _ => structure(reader),
        }
    })
}

/// Anything but a binding.
fn structure(reader: &mut Reader) -> Shape {
    if reader.sees_group(Delimiter::Parenthesis) {
        let (mut fields, is_tuple) = positional(reader, true);
        return if is_tuple { Shape::Constructor { name: String::new(), fields } } else { fields.remove(0).1 };
    }
    if reader.sees_group(Delimiter::Bracket) {
        positional(reader, false);
        return Shape::Unknown;
    }
    let start = if reader.sees("..") { Shape::Range(i128::MIN, i128::MIN) } else { value(reader) };
    let Some(operator) = ["..=", "...", ".."].into_iter().find(|operator| reader.sees(operator)) else { return start };
    if start != Shape::Range(i128::MIN, i128::MIN) {
        reader.glue();
    }
    reader.eat(operator);
    let has_end = match reader.peek(0) {
        Some(TokenTree::Ident(word)) => is_name(&word.to_string()),
        Some(TokenTree::Group(group)) => group.delimiter() == Delimiter::None,
        Some(TokenTree::Punct(_)) => ["-", "<", "::"].iter().any(|start| reader.sees(start)),
        next => next.is_some(),
    };
    match (start, has_end.then(|| value(reader.glue()))) {
        (Shape::Range(low, _), None) => Shape::Range(low, i128::MAX),
        (Shape::Range(low, _), Some(Shape::Range(high, _))) => Shape::Range(low, high - i128::from(operator == "..")),
        _ => Shape::Unknown,
    }
}

/// A literal, a path with its fields, or a macro.
fn value(reader: &mut Reader) -> Shape {
    let sign = if reader.eat_prefix("-") { -1 } else { 1 };
    if let Some(TokenTree::Literal(literal)) = reader.peek(0) {
        reader.take(1);
        let text = literal.to_string();
        // syn takes quadratic time over a number, and none that fits is this long.
        let number = match (text.len() < 100).then(|| syn::Lit::new(literal.clone())) {
            Some(syn::Lit::Int(int)) => int.base10_parse::<i128>().ok(),
            Some(syn::Lit::Byte(byte)) => Some(byte.value().into()),
            Some(syn::Lit::Char(character)) => Some(u32::from(character.value()).into()),
            _ => None,
        };
        let other = || Shape::Constructor { name: format!("{sign}*{text}"), fields: Vec::new() };
        return number.map_or_else(other, |number| Shape::Range(sign * number, sign * number));
    }
    if let Some(truth) = ["false", "true"].into_iter().find(|word| reader.eat(word)) {
        return Shape::Constructor { name: truth.to_owned(), fields: Vec::new() };
    }
    let is_path_fragment = reader.sees_at(1, "::") || matches!(reader.peek(1), Some(TokenTree::Group(_)));
    if reader.sees_group(Delimiter::None) && !is_path_fragment {
        let mut shape = Shape::Unknown;
        reader.list(false, &mut |inner| shape = pattern(inner));
        return shape;
    }
    let (names, expression) = (path(reader, PathIn::Value), reader.expression);
    if reader.macro_call(&mut |inner| expression(inner)) {
        return Shape::Unknown;
    }
    if let Some(&[ty, variant]) = names.as_deref()
        && (reader.sees_group(Delimiter::Parenthesis) || reader.sees_group(Delimiter::Brace))
    {
        reader.notes.facts.constructors.push((ty.clone(), variant.clone()));
    }
    let fields = fields(reader);
    let name = |names: Vec<_>| names.into_iter().map(spelling::text).gather::<Vec<_>>().join("::");
    names.map_or(Shape::Unknown, |names| Shape::Constructor { name: name(names), fields })
}

/// The brackets after a variant or a struct, if there are any.
pub fn fields(reader: &mut Reader) -> Vec<(Label, Shape)> {
    let mut fields = Vec::new();
    if reader.sees_group(Delimiter::Parenthesis) {
        return positional(reader.glue(), false).0;
    }
    if reader.sees_group(Delimiter::Brace) {
        reader.list(false, &mut |inner| {
            inner.attributes();
            let label = inner.rest().iter().take(3).find_map(|token| match token {
                TokenTree::Ident(word) if word != "ref" && word != "mut" => Some(Label::Name(spelling::text(word))),
                TokenTree::Literal(index) => index.to_string().parse().ok().map(Label::Index),
                _ => None,
            });
            if inner.eat("..") {
                return;
            }
            if inner.sees_colon_at(1) {
                inner.take(1).eat_suffix(":");
            }
            fields.extend(label.zip(Some(pattern(inner))));
        });
    }
    fields
}

/// The patterns in the next group, and whether they are more than one pattern in brackets.
fn positional(reader: &mut Reader, may_be_tuple: bool) -> (Vec<(Label, Shape)>, bool) {
    let (mut shapes, mut rest, mut has_comma) = (Vec::new(), None, false);
    reader.list(may_be_tuple, &mut |inner| {
        if inner.sees("..") && (inner.rest().len() == 2 || inner.sees_at(2, ",")) {
            inner.eat("..");
            rest = Some(shapes.len());
        } else {
            shapes.push(pattern(inner));
        }
        has_comma |= inner.sees(",");
    });
    let (count, rest) = (shapes.len(), rest.unwrap_or(usize::MAX));
    let label = |index| if index < rest { Label::Index(index) } else { Label::FromEnd(count - index) };
    let fields = shapes.into_iter().enumerate().map(|(index, shape)| (label(index), shape));
    (fields.gather(), has_comma || count != 1)
}
