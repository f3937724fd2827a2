//! A position in a table's tokens, from which words and signs are copied into nodes.

use std::ops::Range;

use fsm_compiler::rust::tokens::{group, is_word, list, starts_with};
use proc_macro2::{Delimiter, Group, TokenTree};

use super::nodes::Node;

/// The tokens that are left in some brackets, and the nodes made of those before.
pub struct Line<'t> {
    pub rest: &'t [TokenTree],
    pub nodes: Vec<Node>,
}

pub fn range_of(tokens: &[TokenTree]) -> Range<usize> {
    let [start, end] = [tokens.first(), tokens.last()].map(|it| it.map_or(0..0, |token| token.span().byte_range()));
    start.start..end.end
}

impl<'t> Line<'t> {
    /// `text` is a word or an operator.
    pub fn sees(&self, text: &str) -> bool {
        is_word(self.rest.first(), text) || starts_with(self.rest, text)
    }

    pub fn has_ended(&self) -> bool {
        self.rest.is_empty() || self.sees(";")
    }

    pub fn take(&mut self, count: usize) -> &'t [TokenTree] {
        let taken;
        (taken, self.rest) = self.rest.split_at(count.min(self.rest.len()));
        taken
    }

    pub fn take_group(&mut self, delimiter: Delimiter) -> Option<&'t Group> {
        group(self.rest.first(), delimiter).inspect(|_| _ = self.take(1))
    }

    pub fn copy(&mut self, count: usize, is_glued: bool) {
        let range = range_of(self.take(count));
        self.nodes.push(Node::Text { range, is_glued });
    }

    /// Copies `text` if it is next.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.sees(text);
        if is_there {
            self.copy(if is_word(self.rest.first(), text) { 1 } else { text.len() }, text == ":");
        }
        is_there
    }

    /// Copies the parentheses that are next, if any. `fill` gets their tokens, and the `(` as its first node.
    pub fn parenthesized<T>(&mut self, is_glued: bool, fill: impl FnOnce(&mut Line) -> T) -> Option<T> {
        let brackets = self.take_group(Delimiter::Parenthesis)?;
        let open = Node::Text { range: brackets.span_open().byte_range(), is_glued };
        let mut inside = Line { rest: &list(brackets.stream()), nodes: vec![open] };
        let filled = fill(&mut inside);
        self.nodes.append(&mut inside.nodes);
        self.nodes.push(Node::Text { range: brackets.span_close().byte_range(), is_glued: true });
        Some(filled)
    }

    /// Makes a clause of the nodes from `first` on.
    pub fn end_clause(&mut self, first: usize) {
        let nodes = self.nodes.split_off(first);
        self.nodes.push(Node::Clause(nodes));
    }
}

/// Words and signs, up to the `+` of a row or the end of a line.
pub fn names(line: &mut Line) {
    while !line.has_ended() && !line.sees("+") {
        let (first, is_link) =
            (line.nodes.len(), ["|", "&", "except", "before", "after", "in", "as"].iter().any(|it| line.sees(it)));
        if is_link {
            line.copy(1, false);
            line.eat("|");
        }
        let nested = line.parenthesized(false, |inside| {
            names(inside);
            if let Some(Node::Text { is_glued, .. }) = inside.nodes.get_mut(1) {
                *is_glued = true;
            }
        });
        if nested.is_none() {
            line.copy(1, false);
        }
        is_link.then(|| line.end_clause(first));
    }
}
