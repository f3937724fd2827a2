//! What follows `=>`: targets, `match` arms, `do` and `raise`.

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::boundaries::{self, arrow, fields, starts_row};
use super::cursor::Cursor;
use super::table::{Arm, Destination, Effect, Jump, Raise, Recall, Target};
use super::time;
use crate::findings::{Finding, Findings, Result};
use crate::rust::tokens::{self, starts_with};
use crate::rust::{Code, Pattern, Setting};
use crate::spelling;

pub fn parse(cursor: &mut Cursor, findings: &mut Findings) -> Result<Target<Ident, Ident>> {
    if let Some(jump) = declining(cursor, findings)? {
        return Ok(Target::Plain(jump));
    }
    if cursor.eat_word("match").is_none() {
        return jump(cursor, findings).map(Target::Plain);
    }
    let scrutinee = boundaries::code(cursor, Setting::Scrutinee, "a value to match on")?;
    let braces = cursor.eat_group(Delimiter::Brace).ok_or_else(|| {
        Finding::new(cursor.previous_span(), "expected a value and its arms")
            .help("write `match value { pattern => Target, … }`")
    })?;
    let mut inside = Cursor::inside(&braces);
    let mut arms = vec![arm(&mut inside, findings)?];
    while !inside.rest().is_empty() {
        arms.push(arm(&mut inside, findings)?);
    }
    Ok(Target::Match { scrutinee, arms })
}

fn arm(cursor: &mut Cursor, findings: &mut Findings) -> Result<Arm<Ident, Ident>> {
    let pattern = match Pattern::length(cursor.rest()) {
        0 => return Err(cursor.expected("a pattern")),
        length => Pattern::new(cursor.take(length).to_vec()),
    };
    let guard = arm_guard(cursor)?;
    if !arrow(cursor, findings) {
        return Err(cursor.expected("`=>`"));
    }
    if let Some(word) =
        cursor.peek_word().filter(|word| ["push", "pop", "match", "reject", "defer"].contains(&word.as_str()))
    {
        let help = match word.as_str() {
            "match" => "match on a tuple, as in `match (a, b) { … }`",
            "reject" | "defer" => {
                "its row has fired by then; decide with `if let` or `try let`, and give this case a row below"
            }
            _ => "write `stay raise SomeEvent` here, and do it in a row for that event",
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
            || cursor.peek_word().is_some_and(|word| !spelling::is_reserved(&word)) && !starts_row(cursor.rest());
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
        && !starts_row(cursor.rest())
    {
        let nearest = spelling::nearest(&word, ["push", "history", "deep history", "defer"]);
        let help = nearest.map_or(
            "a target is a state, `stay`, `push B`, `pop`, `history P`, `reject`, `defer` or a `match`".to_owned(),
            |keyword| format!("did you mean `{keyword}`?"),
        );
        return Err(Finding::new(&state, format!("unknown keyword `{word}`")).help(help));
    }
    let arguments =
        cursor.eat_group(Delimiter::Parenthesis).map_or(Ok(Vec::new()), |group| fields(&group, findings, argument))?;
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
        inner = fields(&group, findings, destination)?;
    }
    Ok(Destination { state, arguments, recall, inner })
}

fn argument(cursor: &mut Cursor, _: &mut Findings) -> Result<Code> {
    let code = boundaries::code(cursor, Setting::Anywhere, "a value")?;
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
    let action = cursor.eat_word("do").map(|_| boundaries::action(cursor)).transpose()?;
    let mut raises = Vec::new();
    while cursor.eat_word("raise").is_some() {
        let event = cursor.name("an event")?;
        raises.push(Raise { event, payload: cursor.eat_payload().map(Code::fields) });
    }
    Ok(Effect { action, raises })
}

/// The code after `if` or `try`, if that `keyword` is next.
pub fn condition(cursor: &mut Cursor, keyword: &str) -> Result<Option<Code>> {
    let what = if keyword == "if" { "a condition" } else { "something to try" };
    cursor.eat_word(keyword).map(|_| boundaries::code(cursor, Setting::Anywhere, what)).transpose()
}

fn arm_guard(cursor: &mut Cursor) -> Result<Option<Code>> {
    let guard = condition(cursor, "if")?;
    if let Some(keyword) = guard.as_ref().and_then(|guard| guard.facts.bare_let) {
        return Err(Finding::new(keyword, "an arm's guard cannot bind with `let`")
            .help("bind in the row's own guard, or match on a tuple, as in `match (a, b) { … }`"));
    }
    if cursor.sees_word("try") {
        return Err(Finding::new(cursor.span(), "an arm has no `try`").help("put it before the row's `=>`"));
    }
    Ok(guard)
}

/// `reject` or `defer`, if one of them is next.
fn declining(cursor: &mut Cursor, findings: &mut Findings) -> Result<Option<Jump<Ident>>> {
    if cursor.eat_word("reject").is_some() {
        let Some(group) = cursor.eat_group(Delimiter::Parenthesis) else { return Ok(Some(Jump::Reject(None))) };
        let errors = fields(&group, findings, |cursor, _| boundaries::code(cursor, Setting::Anywhere, "an error"))?;
        return match <[Code; 1]>::try_from(errors) {
            Ok([error]) => Ok(Some(Jump::Reject(Some(Box::new(error))))),
            Err(_) => Err(Finding::new(group.span(), "`reject` takes one error, or no brackets")
                .help("write `reject`, or `reject(MyError::Busy)`")),
        };
    }
    if cursor.eat_word("defer").is_none() {
        return Ok(None);
    }
    if let Some(keyword) = cursor.eat_word("for") {
        let deadline = time::deadline(keyword.into(), boundaries::time(cursor))?;
        return Ok(Some(Jump::Defer(Some(Box::new(deadline)))));
    }
    if matches!(cursor.peek(), Some(TokenTree::Group(_) | TokenTree::Literal(_))) {
        return Err(cursor.expected("`for` or `;`").help("a deadline reads `defer for 150ms` or `defer for 6 ticks`"));
    }
    Ok(Some(Jump::Defer(None)))
}
