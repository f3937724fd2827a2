//! A position in a table's tokens, and the messages for what is not there.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

use crate::findings::{Finding, Place, Result};
use crate::rust::tokens;
use crate::spelling;

/// A position in a list of tokens.
///
/// Methods that look for table syntax see through the invisible brackets of a `macro_rules!`
/// fragment. `rest` and `take` do not, so that user code keeps its grouping.
pub struct Cursor {
    tokens: Vec<TokenTree>,
    at: usize,
    /// Where to point when there are no tokens at all.
    outer: Span,
    /// The name of the table's own event enum, where that is known.
    pub event_enum: Option<String>,
}

impl Cursor {
    pub fn new(stream: TokenStream, outer: Span) -> Self {
        Self { tokens: tokens::list(stream), at: 0, outer, event_enum: None }
    }

    pub fn inside(group: &Group) -> Self {
        Self::new(group.stream(), group.span())
    }

    pub fn rest(&self) -> &[TokenTree] {
        &self.tokens[self.at..]
    }

    pub fn take(&mut self, count: usize) -> &[TokenTree] {
        let start = self.at;
        self.at = (start + count).min(self.tokens.len());
        self.since(start)
    }

    pub fn mark(&self) -> usize {
        self.at
    }

    pub fn since(&self, mark: usize) -> &[TokenTree] {
        &self.tokens[mark..self.at]
    }

    pub fn place_since(&self, mark: usize) -> Place {
        Place::of(self.since(mark)).unwrap_or_else(|| self.previous_span().into())
    }

    pub fn previous(&self) -> Option<&TokenTree> {
        self.tokens[..self.at].last()
    }

    pub fn previous_span(&self) -> Span {
        self.previous().map_or(self.outer, TokenTree::span)
    }

    pub fn peek(&mut self) -> Option<&TokenTree> {
        while let Some(group) = tokens::group(self.tokens.get(self.at), Delimiter::None) {
            let inner = group.stream();
            self.tokens.splice(self.at..=self.at, inner);
        }
        self.tokens.get(self.at)
    }

    /// The span of the next token, or at the end that of the last one.
    pub fn span(&self) -> Span {
        self.rest().first().map_or_else(|| self.previous_span(), TokenTree::span)
    }

    pub fn is_empty(&mut self) -> bool {
        self.peek().is_none()
    }

    pub fn sees_punct(&mut self, operator: &str) -> bool {
        self.peek();
        tokens::starts_with(self.rest(), operator)
    }

    pub fn sees_word(&mut self, word: &str) -> bool {
        tokens::is_word(self.peek(), word)
    }

    pub fn peek_word(&mut self) -> Option<String> {
        match self.peek() {
            Some(TokenTree::Ident(ident)) => Some(spelling::text(ident)),
            _ => None,
        }
    }

    pub fn eat_punct(&mut self, operator: &str) -> Option<Place> {
        if self.sees_punct(operator) { Place::of(self.take(operator.len())) } else { None }
    }

    pub fn eat_word(&mut self, word: &str) -> Option<Span> {
        self.sees_word(word).then(|| self.take(1)[0].span())
    }

    pub fn eat_ident(&mut self) -> Option<Ident> {
        let Some(TokenTree::Ident(ident)) = self.peek().cloned() else { return None };
        self.at += 1;
        Some(ident)
    }

    pub fn eat_group(&mut self, delimiter: Delimiter) -> Option<Group> {
        let group = tokens::group(self.peek(), delimiter)?.clone();
        self.at += 1;
        Some(group)
    }

    /// The brackets that hold an event's payload.
    pub fn eat_payload(&mut self) -> Option<Group> {
        self.eat_group(Delimiter::Parenthesis).or_else(|| self.eat_group(Delimiter::Brace))
    }

    /// The name of a state, tag or event; `what` says which, as in "a state".
    pub fn name(&mut self, what: &str) -> Result<Ident> {
        let is_keyword = |word: &str| spelling::is_keyword(word) || ["_", "raise", "except", "try"].contains(&word);
        if self.peek_word().is_some_and(|word| is_keyword(&word)) {
            return Err(self.expected(what));
        }
        let mut name = self.eat_ident().ok_or_else(|| self.expected(what))?;
        let start = Place::from(&name);
        let mut owner = None;
        while self.eat_punct("::").is_some() {
            let next = self.eat_ident().unwrap_or(name.clone());
            owner = Some(std::mem::replace(&mut name, next).to_string());
        }
        if let Some(owner) = owner {
            let finding = Finding::new(start.to(&name), format!("expected {what}, found a path"));
            let help = match what {
                "an event" if !self.event_enum.as_ref().map_or(owner.ends_with("Event"), |own| *own == owner) => {
                    carry_as_payload(&owner, &name.to_string())
                }
                "the name of an event" => carry_as_payload(&name.to_string(), "…"),
                _ => format!("inside the table, write just `{name}`"),
            };
            return Err(finding.help(help));
        }
        Ok(name)
    }

    pub fn expected(&mut self, what: &str) -> Finding {
        let operator = ["=>", "->", "::", "||", "&&"].into_iter().find(|operator| self.sees_punct(operator));
        let found = match (operator, self.peek()) {
            (Some(operator), _) => operator.to_owned(),
            (_, Some(TokenTree::Group(group))) => match group.delimiter() {
                Delimiter::Brace => "{".to_owned(),
                Delimiter::Bracket => "[".to_owned(),
                _ => "(".to_owned(),
            },
            (_, Some(token)) => token.to_string(),
            (_, None) => {
                let side = if self.at == 0 { "here" } else { "after this" };
                return Finding::new(self.span(), format!("expected {what} {side}"));
            }
        };
        let place = Place::of(&self.rest()[..operator.map_or(1, str::len)]);
        Finding::new(place.unwrap_or(self.outer.into()), format!("expected {what}, found `{found}`"))
    }

    pub fn skip_past_semicolon(&mut self) {
        let semicolon = self.rest().iter().position(|token| tokens::is_char(Some(token), ';'));
        self.take(semicolon.map_or(usize::MAX - self.at, |index| index + 1));
    }
}

/// The help for someone who wants an enum of their own, `ty`, as the table's events.
pub fn carry_as_payload(ty: &str, variant: &str) -> String {
    format!(
        "a table makes its own event enum; to react to a `{ty}` of yours, carry it as a payload: \
         declare `events On({ty});`, and write `On({ty}::{variant})` in rows"
    )
}
