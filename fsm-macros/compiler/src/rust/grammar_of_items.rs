//! Reads an item in a block, such as a nested `fn`. It sees no variable of the code around it.

use proc_macro2::{Delimiter, TokenTree};

use super::grammar_of_patterns::single_pattern;
use super::grammar_of_types::{generic_arguments, single_type, ty};
use super::reader::{Inside, Reader};

const KEYWORDS: [&str; 10] = ["pub", "fn", "struct", "enum", "impl", "trait", "type", "use", "mod", "extern"];

pub fn is_next(reader: &Reader) -> bool {
    let (word, next) = (reader.word(), reader.peek(1));
    let is_named = matches!(next, Some(TokenTree::Ident(next)) if next != "move" && next != "async" && next != "as");
    KEYWORDS.contains(&word.as_str())
        || is_named && ["const", "static", "unsafe", "async", "union"].contains(&word.as_str())
}

/// `statement` reads one of a function's body.
pub fn item(reader: &mut Reader, statement: fn(&mut Reader)) {
    reader.scoped(Inside { item: true, ..reader.inside }, &mut |reader| {
        let (mut has_code, mut is_alias) = (false, false);
        while !reader.has_ended() && !reader.sees(";") {
            let start = reader.at;
            match reader.word().as_str() {
                "use" => return import(reader),
                "pub" => visibility(reader),
                "fn" | "impl" | "trait" | "mod" | "extern" => {
                    has_code = true;
                    head(reader);
                }
                "type" => {
                    is_alias = true;
                    reader.take(1);
                }
                _ if reader.sees_group(Delimiter::Brace) && has_code => {
                    return reader.list(false, &mut |it| statement(it));
                }
                _ if reader.sees_group(Delimiter::Brace) => return reader.list(false, &mut member),
                _ if reader.eat("=") => return if is_alias { ty(reader) } else { (reader.expression)(reader) },
                _ if ["for", "where", "->", "unsafe", "const", "mut"].iter().any(|word| reader.eat(word)) => {}
                _ if reader.eat_suffix(":") || reader.eat_suffix(",") => {}
                _ => ty(reader),
            }
            if reader.at == start {
                reader.skip(&mut member);
            }
        }
    });
}

fn visibility(reader: &mut Reader) {
    if reader.eat("pub") && reader.sees_group(Delimiter::Parenthesis) {
        reader.glue().list(false, &mut single_type);
    }
}

/// A keyword, and the name, generics and parameters after it.
fn head(reader: &mut Reader) {
    let (is_function, is_impl) = (reader.sees("fn"), reader.sees("impl"));
    reader.take(1);
    if is_function {
        reader.take(1);
    }
    if (is_function || is_impl) && reader.sees("<") {
        generic_arguments(reader.glue());
    }
    if is_function && reader.sees_group(Delimiter::Parenthesis) {
        reader.glue().list(false, &mut |inner| {
            if inner.sees_at(1, "'") {
                single_type(inner)
            } else {
                _ = single_pattern(inner)
            }
            if inner.eat_suffix(":") {
                ty(inner);
            }
        });
    }
}

/// A field or a variant.
fn member(reader: &mut Reader) {
    reader.attributes();
    visibility(reader);
    ty(reader);
    if reader.eat_suffix(":") {
        ty(reader);
    } else if reader.eat("=") {
        (reader.expression)(reader);
    }
}

/// `use a::{b, c as d}`, whose braces have no spaces inside.
fn import(reader: &mut Reader) {
    while !reader.has_ended() && !reader.sees(";") && !reader.sees(",") {
        if reader.sees_group(Delimiter::Brace) {
            reader.tight_list(&mut import);
        } else if reader.sees("::") {
            reader.glue().eat_prefix("::");
        } else {
            reader.take(1);
        }
    }
}
