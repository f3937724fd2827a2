//! Turns a table into nodes. The compiler has read it, so this checks nothing but that its Rust is Rust.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use fsm_compiler::rust::Generics;
use fsm_compiler::rust::tokens::{angle_step, group, is_char, is_word, list, starts_with_label};
use proc_macro2::{Delimiter, Group, Span, TokenTree};
use syn::Result;

use super::line::{Line, names, range_of};
use super::nodes::{Item, List, ListKind, Node, Piece, PieceKind};
use super::sameness::essence;

/// Places in the file.
pub struct Edges {
    /// Where a piece of Rust ends.
    pub ends: BTreeSet<usize>,
    /// Where a time starts that is no literal.
    pub times: BTreeSet<usize>,
}

impl Edges {
    pub fn end_at(&mut self, last: Span) {
        self.ends.insert(last.byte_range().end);
    }
}

type Rule<'s> = fn(&mut Grammar<'s>, &mut Line) -> Result<()>;

pub struct Grammar<'s> {
    source: &'s str,
    edges: Edges,
    pub pieces: Vec<Rc<Piece>>,
}

impl<'s> Grammar<'s> {
    pub fn new(source: &'s str, edges: Edges) -> Self {
        Self { source, edges, pieces: Vec::new() }
    }

    pub fn table(&mut self, body: &Group) -> Result<List> {
        let mut table = self.list(ListKind::Lines, body, Self::line)?;
        for item in &mut table.items {
            let is_braced = matches!(&item.nodes[..], [.., Node::List(List { kind: ListKind::Names, .. })]);
            item.separator = if is_braced { "" } else { ";" };
        }
        Ok(table)
    }

    fn items(&mut self, line: &mut Line, is_bare: bool, rule: Rule<'s>) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        while let Some(first) = line.rest.first().filter(|_| !(is_bare && line.has_ended())) {
            if line.sees(",") || line.sees(";") {
                line.take(1);
                continue;
            }
            let mut item = Line { rest: line.rest, nodes: Vec::new() };
            rule(self, &mut item)?;
            if item.rest.len() == line.rest.len() {
                return Err(syn::Error::new(first.span(), "this cannot be formatted"));
            }
            let Range { start, end } = range_of(&line.rest[..line.rest.len() - item.rest.len()]);
            items.push(Item { start, end, nodes: item.nodes, separator: "," });
            line.rest = item.rest;
        }
        Ok(items)
    }

    fn list(&mut self, kind: ListKind, group: &Group, rule: Rule<'s>) -> Result<List> {
        let items = self.items(&mut Line { rest: &list(group.stream()), nodes: Vec::new() }, false, rule)?;
        Ok(List { kind, range: group.span().byte_range(), items })
    }

    /// Reads the list, if one in these brackets is next.
    fn bracketed(&mut self, line: &mut Line, delimiter: Delimiter, kind: ListKind, rule: Rule<'s>) -> Result<bool> {
        let Some(group) = line.take_group(delimiter) else { return Ok(false) };
        line.nodes.push(Node::List(self.list(kind, group, rule)?));
        Ok(true)
    }

    fn rust(&mut self, line: &mut Line, kind: PieceKind, count: usize) -> Result<()> {
        let is_after_bracket =
            matches!(line.nodes.last(), Some(Node::Text { range, .. }) if &self.source[range.clone()] == "(");
        let tokens = line.take(count);
        let (range, is_one_word) = (range_of(tokens), matches!(tokens, [TokenTree::Ident(_)]));
        let (text, essence) = (self.source[range.clone()].to_owned(), essence(kind, tokens.iter().cloned().collect())?);
        let piece = Rc::new(Piece { kind, range, text, essence, is_one_word });
        self.pieces.push(piece.clone());
        line.nodes.push(Node::Rust { piece, is_glued: is_after_bracket || kind == PieceKind::Generics });
        Ok(())
    }

    /// As far as the compiler has read it.
    fn rust_to_its_end(&mut self, line: &mut Line, kind: PieceKind) -> Result<()> {
        let last = line.rest.iter().position(|token| self.edges.ends.contains(&token.span().byte_range().end));
        self.rust(line, kind, last.map_or(line.rest.len(), |last| last + 1))
    }

    /// A name with the brackets after it, if it has any.
    fn constructor(&mut self, line: &mut Line, kind: PieceKind, takes_braces: bool) -> Result<()> {
        let has = |delimiter| group(line.rest.get(1), delimiter).is_some();
        if has(Delimiter::Parenthesis) || takes_braces && has(Delimiter::Brace) {
            return self.rust(line, kind, 2);
        }
        line.copy(1, false);
        Ok(())
    }

    /// Within a list, an attribute stays on the line of its item if it was there.
    fn attributes(&mut self, line: &mut Line, is_in_list: bool) -> Result<()> {
        while line.sees("#") {
            let range = range_of(&line.rest[..2.min(line.rest.len())]);
            let is_comment = self.source[range.start..].starts_with('/');
            if is_comment {
                line.nodes.push(Node::Break(range.start));
                line.copy(2, false);
            } else {
                self.rust(line, PieceKind::Attribute, 2)?;
            }
            let next = line.rest.first().map_or(range.end, |next| next.span().byte_range().start);
            if is_comment || !is_in_list || self.source[range.end..next].contains('\n') {
                line.nodes.push(Node::Break(next));
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &mut Line) -> Result<()> {
        self.attributes(line, false)?;
        match line.rest.first().map(TokenTree::to_string).unwrap_or_default().as_str() {
            _ if is_char(line.rest.get(1), '+') => self.row(line),
            "pub" | "async" | "machine" | "part" => self.first_line(line),
            "states" => self.declared(line, Self::state),
            "events" => self.declared(line, Self::event),
            "error" => {
                line.copy(1, false);
                _ = line.eat("=") || !line.sees("::") && line.eat(":");
                self.rust_to_its_end(line, PieceKind::Type)
            }
            "use" => {
                line.copy(1, false);
                let is_end =
                    |it: &TokenTree| is_char(Some(it), ';') || is_word(Some(it), "in") || is_word(Some(it), "as");
                self.rust(line, PieceKind::Expression, line.rest.iter().position(is_end).unwrap_or(line.rest.len()))?;
                names(line);
                Ok(())
            }
            "tag" | "never" | "can" => {
                names(line);
                Ok(())
            }
            _ => self.row(line),
        }
    }

    fn first_line(&mut self, line: &mut Line) -> Result<()> {
        if line.eat("pub") {
            line.parenthesized(true, |inside| {
                let mut follows_in = false;
                while !inside.rest.is_empty() {
                    let is_in = inside.sees("in");
                    inside.copy(1 + usize::from(inside.sees("::")), !std::mem::replace(&mut follows_in, is_in));
                }
            });
        }
        while matches!(line.rest.first(), Some(TokenTree::Ident(word)) if word != "where") {
            line.copy(1, false);
        }
        if line.sees("<") {
            self.rust(line, PieceKind::Generics, Generics::length(line.rest))?;
        }
        self.bracketed(line, Delimiter::Parenthesis, ListKind::Fields, Self::field)?;
        let first = line.nodes.len();
        if line.eat("where") {
            self.bare(line, Self::predicate)?;
            line.end_clause(first);
        }
        Ok(())
    }

    fn predicate(&mut self, line: &mut Line) -> Result<()> {
        let mut depth = 0;
        let is_end = |&at: &usize| {
            depth += angle_step(line.rest, at);
            depth == 0 && is_char(line.rest.get(at), ',') || is_char(line.rest.get(at), ';')
        };
        let count = (0..line.rest.len()).find(is_end).unwrap_or(line.rest.len());
        self.rust(line, PieceKind::Predicate, count)
    }

    fn declared(&mut self, line: &mut Line, rule: Rule<'s>) -> Result<()> {
        line.copy(1, false);
        line.eat(":");
        if self.bracketed(line, Delimiter::Brace, ListKind::Names, rule)? { Ok(()) } else { self.bare(line, rule) }
    }

    fn bare(&mut self, line: &mut Line, rule: Rule<'s>) -> Result<()> {
        let (all, items) = (line.rest, self.items(line, true, rule)?);
        let range = range_of(&all[..all.len() - line.rest.len()]);
        line.nodes.extend((!items.is_empty()).then_some(Node::List(List { kind: ListKind::Bare, range, items })));
        Ok(())
    }

    fn state(&mut self, line: &mut Line) -> Result<()> {
        self.attributes(line, true)?;
        while line.eat("final") || line.eat("parallel") {}
        line.copy(1, false);
        self.bracketed(line, Delimiter::Parenthesis, ListKind::Fields, Self::field)?;
        self.bracketed(line, Delimiter::Brace, ListKind::Names, Self::state).map(drop)
    }

    fn event(&mut self, line: &mut Line) -> Result<()> {
        self.attributes(line, true)?;
        line.copy(1, false);
        _ = self.bracketed(line, Delimiter::Parenthesis, ListKind::Fields, Self::field)?
            || self.bracketed(line, Delimiter::Brace, ListKind::Fields, Self::field)?;
        self.value(line)
    }

    fn field(&mut self, line: &mut Line) -> Result<()> {
        self.attributes(line, true)?;
        if starts_with_label(line.rest) {
            line.copy(1, false);
            line.eat(":");
        }
        self.rust_to_its_end(line, PieceKind::Type)?;
        self.value(line)
    }

    fn value(&mut self, line: &mut Line) -> Result<()> {
        if line.eat("=") { self.rust_to_its_end(line, PieceKind::Expression) } else { Ok(()) }
    }

    /// Reads a clause, if one with this keyword is next.
    fn clause(&mut self, line: &mut Line, keyword: &str, rule: Rule<'s>) -> Result<bool> {
        let (first, is_there) = (line.nodes.len(), line.eat(keyword));
        if is_there {
            rule(self, line)?;
            line.end_clause(first);
        }
        Ok(is_there)
    }

    fn row(&mut self, line: &mut Line) -> Result<()> {
        names(line);
        self.clause(line, "+", Self::trigger)?;
        while self.clause(line, "|", Self::trigger)? {}
        self.clauses(line)
    }

    fn arm(&mut self, line: &mut Line) -> Result<()> {
        self.rust_to_its_end(line, PieceKind::Pattern)?;
        self.clauses(line)
    }

    fn clauses(&mut self, line: &mut Line) -> Result<()> {
        self.clause(line, "if", Self::condition)?;
        self.clause(line, "try", Self::condition)?;
        self.clause(line, "=>", Self::target)?;
        self.clause(line, "do", |grammar, line| grammar.rust_to_its_end(line, PieceKind::Expression))?;
        while self.clause(line, "raise", |grammar, line| grammar.constructor(line, PieceKind::Expression, true))? {}
        Ok(())
    }

    fn trigger(&mut self, line: &mut Line) -> Result<()> {
        if !line.eat("after") && !line.eat("every") {
            return self.constructor(line, PieceKind::Pattern, true);
        }
        line.parenthesized(true, |inside| self.time(inside, true)).unwrap_or(Ok(()))
    }

    fn time(&mut self, line: &mut Line, is_of_timer: bool) -> Result<()> {
        if self.edges.times.contains(&range_of(&line.rest[..1.min(line.rest.len())]).start) {
            self.rust_to_its_end(line, if is_of_timer { PieceKind::Time } else { PieceKind::Expression })?;
        } else {
            line.copy(1, is_of_timer);
        }
        _ = line.eat("ticks") || line.eat("tick");
        Ok(())
    }

    fn condition(&mut self, line: &mut Line) -> Result<()> {
        let (first, mut links) = (line.nodes.len(), Vec::new());
        while links.is_empty() || line.eat("&&") {
            if line.eat("let") {
                self.rust_to_its_end(line, PieceKind::Pattern)?;
                line.eat("=");
            }
            self.rust_to_its_end(line, PieceKind::Expression)?;
            links.push(line.nodes.split_off(first));
        }
        line.nodes.push(Node::Chain(links));
        Ok(())
    }

    fn target(&mut self, line: &mut Line) -> Result<()> {
        if line.eat("match") {
            self.rust_to_its_end(line, PieceKind::Expression)?;
            return self.bracketed(line, Delimiter::Brace, ListKind::Lines, Self::arm).map(drop);
        }
        if line.eat("defer") {
            return if line.eat("for") { self.time(line, false) } else { Ok(()) };
        }
        while ["push", "deep", "history"].iter().any(|word| line.eat(word)) {}
        self.constructor(line, PieceKind::Expression, false)?;
        self.bracketed(line, Delimiter::Brace, ListKind::Names, Self::target).map(drop)
    }
}
