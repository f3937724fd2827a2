//! A position in the user's tokens, from which the grammar reads. Reading a token also writes its text.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenTree};

use super::exits::BAILING_MACROS;
use super::facts::{Facts, Usage, Use};
use super::formatting::format_arguments;
use super::tokens;
use crate::lean::Lean;
use crate::spelling;

/// Bounds the recursion that takes no brackets, as in `|| || || x`.
const DEEPEST: usize = 400;

/// All that one reading collects.
#[derive(Default)]
pub struct Notes {
    pub text: String,
    /// The next token follows with no space.
    is_glued: bool,
    pub facts: Facts,
    /// The names that patterns have bound, innermost last.
    pub locals: Vec<Binder>,
    depth: usize,
}

#[derive(Clone)]
pub struct Binder {
    pub name: Ident,
    /// Whether `ref`, `mut` or `@` rules out a constant.
    pub is_sure: bool,
}

/// What the tokens lie inside of.
#[derive(Clone, Copy, Default)]
pub struct Inside {
    pub item: bool,
    /// A closure or an `async` block, which `return` and `?` end.
    pub closure: bool,
    pub asynchronous: bool,
    pub macro_call: bool,
    /// The innermost brackets.
    pub brackets: Option<Delimiter>,
}

pub struct Reader<'a> {
    tokens: &'a [TokenTree],
    pub at: usize,
    pub inside: Inside,
    pub notes: &'a mut Notes,
    /// Whether the tokens given to it are no longer Rust. Asked only outside all brackets.
    is_foreign: fn(&[TokenTree]) -> bool,
    /// Reads an expression, for the types and patterns that hold one.
    pub expression: fn(&mut Reader),
}

impl<'a> Reader<'a> {
    pub fn new(
        tokens: &'a [TokenTree],
        notes: &'a mut Notes,
        is_foreign: fn(&[TokenTree]) -> bool,
        expression: fn(&mut Reader),
    ) -> Self {
        Self { tokens, at: 0, inside: Inside::default(), notes, is_foreign, expression }
    }

    pub fn rest(&self) -> &'a [TokenTree] {
        &self.tokens[self.at..]
    }

    pub fn peek(&self, ahead: usize) -> Option<&'a TokenTree> {
        self.rest().get(ahead)
    }

    /// Whether no more Rust follows.
    pub fn has_ended(&self) -> bool {
        self.rest().is_empty() || (self.is_foreign)(self.rest())
    }

    pub fn ident(&self) -> Option<&'a Ident> {
        match self.peek(0) {
            Some(TokenTree::Ident(ident)) if !self.has_ended() => Some(ident),
            _ => None,
        }
    }

    /// The next word, or an empty one. A raw identifier keeps its `r#`, so it is no keyword.
    pub fn word(&self) -> String {
        self.ident().map(Ident::to_string).unwrap_or_default()
    }

    /// `text` is a word or an operator.
    pub fn sees(&self, text: &str) -> bool {
        self.sees_at(0, text)
    }

    pub fn sees_at(&self, ahead: usize, text: &str) -> bool {
        match self.peek(ahead) {
            Some(TokenTree::Ident(ident)) => ident == text,
            Some(TokenTree::Punct(_)) => tokens::starts_with(&self.rest()[ahead..], text),
            _ => false,
        }
    }

    pub fn sees_group(&self, delimiter: Delimiter) -> bool {
        tokens::group(self.peek(0), delimiter).is_some()
    }

    /// A `:` that is not part of `::`.
    pub fn sees_colon_at(&self, ahead: usize) -> bool {
        self.sees_at(ahead, ":") && !self.sees_at(ahead, "::") && (ahead == 0 || !self.sees_at(ahead - 1, "::"))
    }

    /// The next token follows with no space.
    pub fn glue(&mut self) -> &mut Self {
        self.notes.is_glued = true;
        self
    }

    fn write(&mut self, text: &str) {
        let notes = &mut *self.notes;
        // `1.` and `..` must not run together.
        if !notes.text.is_empty() && (!notes.is_glued || notes.text.ends_with('.') && text.starts_with('.')) {
            notes.text.push(' ');
        }
        notes.text += text;
        notes.is_glued = false;
    }

    /// Reads `count` tokens as one piece of text.
    pub fn take(&mut self, count: usize) -> &mut Self {
        let taken = &self.rest()[..count.min(self.rest().len())];
        self.at += taken.len();
        self.write(&taken.iter().map(TokenTree::to_string).gather::<String>());
        self
    }

    /// Reads `text` if it is next, with a space on both sides.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.sees(text);
        if is_there {
            self.take(if matches!(self.peek(0), Some(TokenTree::Ident(_))) { 1 } else { text.len() });
        }
        is_there
    }

    /// The same with no space after it.
    pub fn eat_prefix(&mut self, text: &str) -> bool {
        self.eat(text) && self.glue().notes.is_glued
    }

    /// The same with no space before it.
    pub fn eat_suffix(&mut self, text: &str) -> bool {
        self.sees(text) && self.glue().eat(text)
    }

    pub fn eat_lifetime(&mut self) -> bool {
        let is_there = self.sees("'") && matches!(self.peek(1), Some(TokenTree::Ident(_)));
        if is_there {
            self.take(2);
        }
        is_there
    }

    /// Runs `read` unless that would recurse too deeply.
    pub fn nested<T: Default>(&mut self, read: &mut dyn FnMut(&mut Self) -> T) -> T {
        if self.notes.depth >= DEEPEST {
            return T::default();
        }
        self.notes.depth += 1;
        let result = read(self);
        self.notes.depth -= 1;
        result
    }

    /// Runs `read` with other surroundings. The names that it binds go out of scope after it.
    pub fn scoped(&mut self, inside: Inside, read: &mut dyn FnMut(&mut Self)) {
        let (outer, locals) = (std::mem::replace(&mut self.inside, inside), self.notes.locals.len());
        read(self);
        self.inside = outer;
        self.notes.locals.truncate(locals);
    }

    /// Reads the next group, if there is one, as a list of what `read` reads. What that cannot read is skipped.
    ///
    /// A comma at the end is only layout, and is left out of the text, except in a tuple of one.
    pub fn list(&mut self, may_be_tuple: bool, read: &mut dyn FnMut(&mut Reader)) {
        self.enter(may_be_tuple, true, read);
    }

    /// The same with no spaces inside braces.
    pub fn tight_list(&mut self, read: &mut dyn FnMut(&mut Reader)) {
        self.enter(false, false, read);
    }

    fn enter(&mut self, may_be_tuple: bool, is_padded: bool, read: &mut dyn FnMut(&mut Reader)) {
        let Some(TokenTree::Group(group)) = self.peek(0) else { return };
        let contents = tokens::list(group.stream());
        let (open, close) = brackets(group, is_padded && !contents.is_empty());
        self.at += 1;
        self.write(open);
        let inside = Inside { brackets: Some(group.delimiter()), ..self.inside };
        let mut inner = Reader { tokens: &contents, at: 0, inside, notes: self.notes, is_foreign: |_| false, ..*self };
        inner.glue().each(may_be_tuple, read);
        self.notes.text += close;
        self.notes.is_glued = false;
    }

    /// The same for all the tokens that are left.
    pub fn each(&mut self, mut needs_comma: bool, read: &mut dyn FnMut(&mut Reader)) {
        while !self.rest().is_empty() {
            let start = self.at;
            read(self);
            if self.sees(",") && self.rest().len() == 1 && !needs_comma {
                self.at += 1;
            } else if self.eat_suffix(",") {
                needs_comma = false;
            } else if !self.eat_suffix(";") && self.at == start {
                self.skip(read);
            }
        }
    }

    /// Passes over a token that the grammar has no place for.
    pub fn skip(&mut self, read: &mut dyn FnMut(&mut Reader)) {
        match self.peek(0) {
            Some(TokenTree::Group(_)) => self.list(false, read),
            Some(TokenTree::Ident(ident)) if !spelling::is_keyword(&ident.to_string()) => {
                self.note_use(spelling::text(ident), ident.span());
                self.take(1);
            }
            _ if self.sees_colon_at(0) => _ = self.eat_suffix(":"),
            _ if self.eat_lifetime() || self.eat_prefix("$") || self.eat("=>") || self.eat("->") => {}
            _ => _ = self.take(1),
        }
    }

    /// Returns the use's index, unless it belongs to a nested item.
    pub fn note_use(&mut self, name: String, span: Span) -> Option<usize> {
        (!self.inside.item).then_some(())?;
        let is_local = self.notes.locals.iter().rev().take(DEEPEST).any(|local| local.name == name);
        let (uses, is_in_macro) = (&mut self.notes.facts.uses, self.inside.macro_call);
        uses.push(Use {
            name,
            span,
            usage: Usage::Whole,
            is_local,
            is_in_macro,
            is_outermost: self.inside.brackets.is_none(),
            derefs: 0,
            member: None,
            stray_word: None,
        });
        Some(uses.len() - 1)
    }

    /// `#[…]` and `#![…]`, whose names are no variables.
    pub fn attributes(&mut self) {
        while self.sees("#")
            && tokens::group(self.peek(1 + usize::from(self.sees_at(1, "!"))), Delimiter::Bracket).is_some()
        {
            self.eat_prefix("#");
            self.eat_prefix("!");
            let expression = self.expression;
            self.scoped(Inside { item: true, ..self.inside }, &mut |reader| {
                reader.list(false, &mut |it| expression(it))
            });
        }
    }

    /// What follows the path of a macro. `read` is for its arguments, which are most often Rust.
    pub fn macro_call(&mut self, read: &mut dyn FnMut(&mut Reader)) -> bool {
        let is_there = self.sees("!") && matches!(self.peek(1), Some(TokenTree::Group(_)));
        if is_there {
            let name = self.tokens[..self.at].last().filter(|_| !self.inside.item && !self.inside.closure);
            let bails = name.filter(|name| BAILING_MACROS.iter().any(|it| tokens::is_word(Some(name), it)));
            self.notes.facts.bails = self.notes.facts.bails.or(bails.map(TokenTree::span));
            self.eat_suffix("!");
            self.notes.is_glued = !self.sees_group(Delimiter::Brace);
            self.macro_arguments(read);
        }
        is_there
    }

    pub fn macro_arguments(&mut self, read: &mut dyn FnMut(&mut Reader)) {
        self.notes.facts.calls_a_macro = true;
        if !self.inside.macro_call && !self.inside.item {
            note_possible_variables(&self.rest()[..self.rest().len().min(1)], &mut self.notes.facts);
        }
        self.scoped(Inside { macro_call: true, ..self.inside }, &mut |reader| reader.list(false, read));
    }
}

/// A macro need not take Rust, so only a word after a `.` or beside a `::` is sure to be no variable.
fn note_possible_variables(tokens: &[TokenTree], facts: &mut Facts) {
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => note_possible_variables(&tokens::list(group.stream()), facts),
            TokenTree::Literal(literal) => {
                for name in format_arguments(&literal.to_string()) {
                    facts.in_macros.push((name.clone(), literal.span()));
                    facts.in_strings.push(name);
                }
            }
            TokenTree::Ident(_)
                if tokens::qualifies_next(&tokens[..index]) || tokens::starts_with(&tokens[index + 1..], "::") => {}
            TokenTree::Ident(word) => facts.in_macros.push((spelling::text(word), word.span())),
            TokenTree::Punct(_) => {}
        }
    }
}

fn brackets(group: &Group, is_padded: bool) -> (&'static str, &'static str) {
    match group.delimiter() {
        Delimiter::Parenthesis => ("(", ")"),
        Delimiter::Bracket => ("[", "]"),
        Delimiter::Brace if is_padded => ("{ ", " }"),
        Delimiter::Brace => ("{", "}"),
        Delimiter::None => ("", ""),
    }
}
