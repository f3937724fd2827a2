//! What follows `=>`: targets, `match` arms, `do` and `raise`.

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::cursor::Cursor;
use super::tokens::{self, is_char, is_word, starts_with};
use super::{Arm, Code, Destination, Effect, Jump, Pattern, Raise, Recall, Target, declarations, rows};
use crate::findings::{Finding, Findings, Result};
use crate::spelling;

pub fn parse(cursor: &mut Cursor, findings: &mut Findings) -> Result<Target<Ident, Ident>> {
    if cursor.eat_word("match").is_none() {
        return jump(cursor, findings).map(Target::Plain);
    }
    let mut tokens = Code::parse(cursor, "a value to match on")?.tokens;
    let braces = match tokens.pop() {
        Some(TokenTree::Group(braces)) if braces.delimiter() == Delimiter::Brace && !tokens.is_empty() => braces,
        _ => {
            return Err(Finding::new(cursor.previous_span(), "expected a value and its arms")
                .help("write `match value { pattern => Target, … }`"));
        }
    };
    let mut inside = Cursor::inside(&braces);
    let mut arms = vec![arm(&mut inside, findings)?];
    while !inside.rest().is_empty() {
        arms.push(arm(&mut inside, findings)?);
    }
    Ok(Target::Match { scrutinee: Code::new(tokens), arms })
}

fn arm(cursor: &mut Cursor, findings: &mut Findings) -> Result<Arm<Ident, Ident>> {
    let rest = cursor.rest();
    let ends_pattern = |index: &usize| {
        is_word(rest.get(*index), "if")
            || is_char(rest.get(*index), ',')
            || ["=>", "->"].iter().any(|arrow| starts_with(&rest[*index..], arrow))
    };
    let pattern = match (0..rest.len()).find(ends_pattern).unwrap_or(rest.len()) {
        0 => return Err(cursor.expected("a pattern")),
        length => Pattern::new(cursor.take(length).to_vec()),
    };
    let guard = rows::guard(cursor)?;
    if !rows::arrow(cursor, findings) {
        return Err(cursor.expected("`=>`"));
    }
    if let Some(word) = cursor.peek_word().filter(|word| ["push", "pop", "match"].contains(&word.as_str())) {
        let help = if word == "match" {
            "match on a tuple, as in `match (a, b) { … }`"
        } else {
            "write `stay raise SomeEvent` here, and do it in a row for that event"
        };
        return Err(Finding::new(cursor.span(), format!("an arm cannot `{word}`")).help(help));
    }
    let (jump, effect) = (jump(cursor, findings)?, effect(cursor)?);
    let end = cursor.previous_span();
    let ends_in_block = tokens::group(cursor.previous(), Delimiter::Brace).is_some();
    if cursor.eat_punct(",").is_none() && !cursor.is_empty() && (!ends_in_block || cursor.sees_punct(";")) {
        return Err(cursor.expected("`,`").help("an arm reads `pattern => Target do action raise Event,`"));
    }
    Ok(Arm { pattern, guard, jump, effect, end })
}

fn jump(cursor: &mut Cursor, findings: &mut Findings) -> Result<Jump<Ident>> {
    if cursor.eat_word("stay").is_some() {
        return Ok(Jump::Stay);
    }
    if cursor.eat_word("push").is_some() {
        if tokens::group(cursor.peek(), Delimiter::Parenthesis).is_some() {
            return Err(cursor.expected("a state").help("`push` takes no brackets: write `push Pause`"));
        }
        return destination(cursor, findings).map(Jump::Push);
    }
    if cursor.eat_word("pop").is_some() {
        let has_argument = matches!(cursor.peek(), Some(TokenTree::Group(_)))
            || cursor.peek_word().is_some_and(|word| !spelling::is_reserved(&word)) && !rows::is_next(cursor.rest());
        if has_argument {
            return Err(Finding::new(cursor.span(), "`pop` takes no argument")
                .help("write just `pop`; it returns to the state that `push` saved"));
        }
        return Ok(Jump::Pop);
    }
    let help = if cursor.sees_word("if") {
        "to choose at run time, write two rows with guards, or `=> match … { … => A, … => B }`"
    } else if cursor.sees_word("do")
        || cursor.sees_word("raise")
        || cursor.sees_word("self")
        || cursor.sees_word("_")
        || cursor.sees_punct("*")
    {
        "to remain in the same state, write `=> stay` or leave the `=>` out"
    } else if tokens::group(cursor.peek(), Delimiter::Brace).is_some() {
        "an action follows the target and `do`, as in `=> Run do { start(); }`"
    } else {
        return destination(cursor, findings).map(Jump::Go);
    };
    Err(cursor.expected("a target").help(help))
}

fn destination(cursor: &mut Cursor, findings: &mut Findings) -> Result<Destination<Ident>> {
    let is_deep = cursor.eat_word("deep").is_some();
    let recall = cursor.eat_word("history").map(|_| if is_deep { Recall::Deep } else { Recall::Shallow });
    if is_deep && recall.is_none() {
        return Err(cursor.expected("`history`"));
    }
    let state = cursor.name(if recall.is_some() { "the parent whose history to enter" } else { "a state" })?;
    let word = spelling::text(&state);
    if spelling::is_reserved(&word)
        && cursor.peek_word().is_some_and(|next| !spelling::is_reserved(&next))
        && !rows::is_next(cursor.rest())
    {
        let nearest = spelling::nearest(&word, ["push", "history", "deep history"]);
        let help = nearest
            .map_or("a target is a state, `stay`, `push B`, `pop`, `history P` or a `match`".to_owned(), |keyword| {
                format!("did you mean `{keyword}`?")
            });
        return Err(Finding::new(&state, format!("unknown keyword `{word}`")).help(help));
    }
    let arguments = cursor
        .eat_group(Delimiter::Parenthesis)
        .map_or(Ok(Vec::new()), |group| declarations::fields(&group, findings, argument))?;
    let mut inner = Vec::new();
    if let Some(group) = cursor.eat_group(Delimiter::Brace) {
        let tokens = tokens::list(group.stream());
        if tokens.is_empty()
            || matches!(&tokens[0], TokenTree::Ident(word)
                if spelling::is_reserved(&word.to_string()) && word != "history" && word != "deep")
        {
            let help = format!("to give data, write `{state}(value)`; to run code, write `{state} do {{ … }}`");
            return Err(Finding::new(group.span(), "braces after a target name a state inside it").help(help));
        }
        if recall.is_some() {
            return Err(Finding::new(group.span(), format!("`history` already chooses the states inside `{state}`"))
                .help("remove the braces, or `history`"));
        }
        inner = declarations::fields(&group, findings, destination)?;
    }
    Ok(Destination { state, arguments, recall, inner })
}

fn argument(cursor: &mut Cursor, _: &mut Findings) -> Result<Code> {
    let code = Code::parse(cursor, "a value")?;
    match &code.tokens[..] {
        [TokenTree::Ident(name), rest @ ..]
            if [":", "="].iter().any(|sign| starts_with(rest, sign))
                && !["::", "=="].iter().any(|sign| starts_with(rest, sign)) =>
        {
            Err(Finding::new(name, "a target takes its data by position")
                .help("leave the name out, and give the values in declared order"))
        }
        _ => Ok(code),
    }
}

pub fn effect(cursor: &mut Cursor) -> Result<Effect<Ident>> {
    let action = cursor.eat_word("do").map(|_| Code::parse(cursor, "an action")).transpose()?;
    let mut raises = Vec::new();
    while cursor.eat_word("raise").is_some() {
        let event = cursor.name("an event")?;
        raises.push(Raise { event, payload: cursor.eat_payload().map(|group| Code::new(vec![group.into()])) });
    }
    Ok(Effect { action, raises })
}

impl<E> Effect<E> {
    pub fn code(&self) -> impl Iterator<Item = &Code> {
        self.action.iter().chain(self.raises.iter().filter_map(|raise| raise.payload.as_ref()))
    }

    pub fn is_empty(&self) -> bool {
        self.action.is_none() && self.raises.is_empty()
    }
}

impl<S> Destination<S> {
    /// As it is written, given the text of its parts.
    pub fn spelled(&self, name: &str, arguments: &[String], inner: &[String]) -> String {
        let recall = self.recall.map(|recall| format!("{} ", recall.name())).unwrap_or_default();
        let arguments = if arguments.is_empty() { String::new() } else { format!("({})", arguments.join(", ")) };
        let inner = if inner.is_empty() { String::new() } else { format!(" {{ {} }}", inner.join(", ")) };
        format!("{recall}{name}{arguments}{inner}")
    }

    /// This and every destination inside it, outermost first.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.inner.iter().flat_map(Self::all)).collect()
    }
}

impl<S> Jump<S> {
    pub fn destination(&self) -> Option<&Destination<S>> {
        match self {
            Self::Go(destination) | Self::Push(destination) => Some(destination),
            Self::Stay | Self::Pop => None,
        }
    }

    pub fn destinations(&self) -> Vec<&Destination<S>> {
        self.destination().map(Destination::all).unwrap_or_default()
    }

    pub fn code(&self) -> impl Iterator<Item = &Code> {
        self.destinations().into_iter().flat_map(|destination| &destination.arguments)
    }
}

impl<S, E> Arm<S, E> {
    pub fn code(&self) -> impl Iterator<Item = &Code> {
        self.guard.iter().chain(self.jump.code()).chain(self.effect.code())
    }
}

impl<S, E> Target<S, E> {
    pub fn arms(&self) -> &[Arm<S, E>] {
        match self {
            Self::Plain(_) => &[],
            Self::Match { arms, .. } => arms,
        }
    }

    /// The one jump, or that of each arm.
    pub fn jumps(&self) -> Vec<&Jump<S>> {
        match self {
            Self::Plain(jump) => vec![jump],
            Self::Match { arms, .. } => arms.iter().map(|arm| &arm.jump).collect(),
        }
    }

    pub fn code(&self) -> Vec<&Code> {
        match self {
            Self::Plain(jump) => jump.code().collect(),
            Self::Match { scrutinee, arms } => {
                std::iter::once(scrutinee).chain(arms.iter().flat_map(Arm::code)).collect()
            }
        }
    }
}
