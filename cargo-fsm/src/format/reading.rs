//! A table that the compiler can read, taken apart for printing.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use fsm_compiler::Findings;
use fsm_compiler::rust::tokens::{group, is_char, is_word, with_stream};
use fsm_compiler::rust::{Code, Link};
use fsm_compiler::syntax::{self, Jump, Row, State, Table, Target, Trigger};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::comments::comments_in;
use super::grammar::{Edges, Grammar};
use super::indent::Style;
use super::nodes::{List, Piece};
use super::sameness::outline;
use crate::shell::Message;
use crate::source::{Place, SourceFile};

pub struct Reading {
    /// The whole macro call.
    pub call: Place,
    pub lines: List,
    pub pieces: Vec<Rc<Piece>>,
    /// Whether it has a line that only one of our tables would have.
    pub declares_something: bool,
    /// The texts by which rows share a timer, and by which a save knows it.
    timers: Vec<[String; 2]>,
    outline: Vec<String>,
    comments: Vec<String>,
}

impl Reading {
    pub fn of(body: &Group, call: Place) -> Result<Self, Vec<Message>> {
        let findings = &mut Findings::default();
        let table = syntax::parse(unconditional(body.stream()), findings);
        if !findings.leave_a_meaning() {
            return Err(findings
                .list
                .iter()
                .map(|it| Message::error(call.of_finding(it.place), &it.message))
                .collect());
        }
        let mut grammar = Grammar::new(&call.file.text, edges(&table));
        let lines = grammar.table(body).map_err(|error| {
            let place = call.of_finding(error.span().into());
            vec![Message::error(place, format!("{error}\nhelp: the table is left alone until its Rust can be read"))]
        })?;
        let timers = table.rows.iter().filter_map(|row| match &row.trigger {
            Trigger::Timer(timer) => Some([timer.text.clone(), timer.key.clone()]),
            _ => None,
        });
        Ok(Self {
            comments: comments_in(&call.file.text, body.stream(), lines.range.clone()),
            outline: outline(&lines, &call.file.text),
            lines,
            pieces: grammar.pieces,
            declares_something: table.states.is_some() || !table.uses.is_empty() || table.machine.is_part,
            timers: timers.collect(),
            call,
        })
    }

    /// The same table as `text`, in the same column. `None` if that means something else, or has other comments.
    pub fn rewritten(&self, text: &str, style: Style) -> Option<Self> {
        let (old, body) = (&self.call.file, self.lines.range.start);
        let indent = style.indent_of(&old.text[old.line_start(self.call.range.start)..]);
        let name = "x".repeat(style.width(&old.text[old.line_start(body)..body]).saturating_sub(indent));
        let file = SourceFile::new(PathBuf::new(), String::new(), style.margin(indent) + &name + text);
        let TokenTree::Group(body) = file.tokens().ok()?.into_iter().last()? else { return None };
        let new = Self::of(&body, file.place(0..file.text.len())).ok()?;
        ((&new.outline, &new.timers, &new.comments) == (&self.outline, &self.timers, &self.comments)).then_some(new)
    }
}

/// Without each `cfg` and `cfg_attr`, so that all that is written is read.
fn unconditional(tokens: TokenStream) -> TokenStream {
    let mut kept = Vec::new();
    for token in tokens {
        let name = group(Some(&token), Delimiter::Bracket).and_then(|it| it.stream().into_iter().next());
        match &token {
            _ if is_char(kept.last(), '#') && ["cfg", "cfg_attr"].iter().any(|it| is_word(name.as_ref(), it)) => {
                _ = kept.pop()
            }
            TokenTree::Group(group) => kept.push(with_stream(group, unconditional(group.stream()))),
            _ => kept.push(token),
        }
    }
    kept.into_iter().collect()
}

/// Only the compiler knows where Rust ends and the table goes on.
fn edges(table: &Table) -> Edges {
    let mut edges = Edges { ends: BTreeSet::new(), times: BTreeSet::new() };
    let machine = &table.machine;
    let fields = table.all_events().flat_map(|event| &event.payload).flat_map(|payload| &payload.fields);
    let types = machine.parameters.iter().map(|it| &it.ty).chain(&machine.error).chain(fields.map(|it| &it.ty));
    types.for_each(|ty| edges.end_at(ty.place.end));
    table.all_events().flat_map(|event| &event.discriminant).for_each(|code| edges.end_at(code.place.end));
    table.states.iter().for_each(|list| add_states(&list.items, &mut edges));
    table.rows.iter().for_each(|row| add_row(row, &mut edges));
    edges
}

fn add_states(states: &[State], edges: &mut Edges) {
    for state in states {
        for datum in &state.data {
            edges.end_at(datum.ty.place.end);
            datum.default.iter().for_each(|code| edges.end_at(code.place.end));
        }
        add_states(&state.children, edges);
    }
}

fn add_row(row: &Row, edges: &mut Edges) {
    let with_let = |links: &&Vec<Link>| links.iter().any(|link| link.pattern.is_some());
    let links = Vec::from_iter([&row.chains.guard, &row.chains.attempt].into_iter().filter(with_let).flatten());
    let arms = row.target.arms();
    let patterns = links.iter().flat_map(|link| &link.pattern).chain(arms.iter().map(|arm| &arm.pattern));
    patterns.filter_map(|pattern| pattern.tokens.last()).for_each(|last| edges.end_at(last.span()));

    let mut code: Vec<&Code> = [&row.guard, &row.attempt, &row.effect.action].into_iter().flatten().collect();
    code.extend(links.iter().map(|link| &link.value));
    code.extend(arms.iter().flat_map(|arm| [&arm.guard, &arm.effect.action]).flatten());
    let timer = if let Trigger::Timer(timer) = &row.trigger { Some(&timer.delay) } else { None };
    let deadline = match &row.target {
        Target::Plain(Jump::Defer(deadline)) => deadline.as_ref().map(|it| &it.delay),
        Target::Plain(_) => None,
        Target::Match { scrutinee, .. } => {
            code.push(scrutinee);
            None
        }
    };
    for time in timer.into_iter().chain(deadline).filter_map(|delay| delay.code()) {
        edges.times.insert(time.place.start.byte_range().start);
        code.push(time);
    }
    code.iter().for_each(|code| edges.end_at(code.place.end));
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: &str = r#"{
        /// Doc.
        states A(n: (u8,) = (1,)), P { B }, C;
        A + after(wait(|| { 1 })) if a && (b || c) => B do { f("x y"); g() }; // Why.
        B + Go => match m { 0 => A, _ => C do h() } raise Go;
    }"#;

    fn is_same(old: &str, new: &str) -> bool {
        assert!(TABLE.contains(old));
        let file = SourceFile::new(PathBuf::new(), String::new(), TABLE.to_owned());
        let Some(TokenTree::Group(body)) = file.tokens().ok().unwrap().into_iter().next() else { unreachable!() };
        let reading = Reading::of(&body, file.place(0..TABLE.len())).ok().unwrap();
        let style = Style { max_width: 100, tab_spaces: 4, hard_tabs: false };
        reading.rewritten(&TABLE.replacen(old, new, 1), style).is_some()
    }

    #[test]
    fn only_layout_may_change() {
        for (old, new) in [("{ B }", "{\nB,\n}"), ("g()", "g(\n)"), ("(b || c)", "((b || c))"), ("Go;", "Go")] {
            assert!(is_same(old, new), "{new}");
        }
        for (old, new) in [
            ("Doc.", "Doc"),
            ("// Why.", ""),
            ("(u8,)", "(u8)"),
            ("(1,)", "(1)"),
            ("{ B }, C", "{ B, C }"),
            ("|| { 1 }", "|| 1"),
            ("(b || c)", "b || c"),
            ("x y", "x  y"),
            ("g() }", "g(); }"),
            ("do h() } raise Go", "do h() raise Go }"),
        ] {
            assert!(!is_same(old, new), "{new}");
        }
    }
}
