//! The generic parameters and the `where` clause of a `machine` line.

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::code::angle_step;
use super::cursor::Cursor;
use super::tokens::{self, is_char, is_word};
use super::{rows, text};
use crate::findings::{Finding, Result};
use crate::limits;
use crate::ordered::sort_by_key;

#[derive(Default)]
pub struct Generics {
    pub parameters: Vec<Generic>,
    pub predicates: Vec<Vec<TokenTree>>,
}

pub struct Generic {
    pub kind: GenericKind,
    pub name: Ident,
    /// With its bounds, and without its default.
    pub declaration: TokenStream,
    /// From the `=` on.
    pub default: TokenStream,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GenericKind {
    Lifetime,
    Type,
    Const,
}

impl Generics {
    pub fn parse_parameters(&mut self, cursor: &mut Cursor) -> Result<()> {
        if !cursor.sees_punct("<") {
            return Ok(());
        }
        let (start, rest, mut depth) = (cursor.mark(), cursor.rest(), 0);
        let close = (0..rest.len()).find(|&index| {
            depth += angle_step(rest, index);
            depth == 0 || is_char(rest.get(index), ';')
        });
        cursor.take(close.filter(|_| depth == 0).map_or(1, |close| close + 1));
        check::<syn::Generics>(cursor, start, "generic parameters, as in `<T: Clone>`")?;
        let written = cursor.since(start);
        self.parameters = split_outside_angles(&written[1..written.len() - 1], ',').filter_map(generic).collect();
        // Rust wants lifetimes first, and ours are put before them.
        sort_by_key(&mut self.parameters, |generic| generic.kind != GenericKind::Lifetime);
        Ok(())
    }

    pub fn parse_where_clause(&mut self, cursor: &mut Cursor) -> Result<()> {
        let start = cursor.mark();
        if cursor.eat_word("where").is_none() {
            return Ok(());
        }
        let rest = cursor.rest();
        let is_declaration = |at: usize| ["states", "events", "tag"].iter().any(|word| is_word(rest.get(at), word));
        let ends = |&at: &usize| is_char(rest.get(at), ';') || is_declaration(at) && rows::starts_item(&rest[at..]);
        cursor.take((0..rest.len()).find(ends).unwrap_or(rest.len()));
        check::<syn::WhereClause>(cursor, start, "bounds, as in `where T: Clone`")?;
        self.predicates = split_outside_angles(&cursor.since(start)[1..], ',').map(<[_]>::to_vec).collect();
        Ok(())
    }

    pub fn declares_lifetime(&self, name: &Ident) -> bool {
        self.parameters.iter().any(|generic| generic.kind == GenericKind::Lifetime && generic.name == *name)
    }
}

fn check<T: syn::parse::Parse>(cursor: &Cursor, start: usize, expected: &str) -> Result<()> {
    let (written, place) = (cursor.since(start), cursor.place_since(start));
    let stream: TokenStream = written.iter().cloned().collect();
    if tokens::count(&stream) > limits::TYPE_TOKENS {
        return Err(Finding::new(place, format!("these generics have more than {} tokens", limits::TYPE_TOKENS))
            .help("gather the bounds in a trait of your own"));
    }
    let found = || Finding::new(place, format!("expected {expected}, found `{}`", text::of(written)));
    syn::parse2::<T>(stream).map(drop).map_err(|_| found())
}

fn split_outside_angles(tokens: &[TokenTree], separator: char) -> impl Iterator<Item = &[TokenTree]> {
    let (mut depth, mut index) = (0, 0);
    let parts = tokens.split(move |token| {
        depth += angle_step(tokens, index);
        index += 1;
        depth == 0 && is_char(Some(token), separator)
    });
    parts.filter(|part| !part.is_empty())
}

fn generic(written: &[TokenTree]) -> Option<Generic> {
    let declaration = split_outside_angles(written, '=').next()?;
    let head: Vec<TokenTree> = declaration.iter().flat_map(|token| tokens::unwrapped(vec![token.clone()])).collect();
    let (kind, name) = head.iter().enumerate().find_map(|(index, token)| match (token, head[..index].last()) {
        (TokenTree::Ident(word), _) if word == "const" => None,
        (TokenTree::Ident(name), before) if is_char(before, '\'') => Some((GenericKind::Lifetime, name)),
        (TokenTree::Ident(name), before) if is_word(before, "const") => Some((GenericKind::Const, name)),
        (TokenTree::Ident(name), _) => Some((GenericKind::Type, name)),
        _ => None,
    })?;
    Some(Generic {
        kind,
        name: name.clone(),
        declaration: declaration.iter().cloned().collect(),
        default: written[declaration.len()..].iter().cloned().collect(),
    })
}
