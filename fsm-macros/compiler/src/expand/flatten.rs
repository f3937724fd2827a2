//! From tokens and answers to one table.

use proc_macro2::{TokenStream, TokenTree};

use super::answers::{Answers, Question};
use super::carrier::Carried;
use super::{clashes, conditions, splice, switched_off};
use crate::findings::{Finding, Findings};
use crate::lean::Lean;
use crate::limits;
use crate::ordered::Map;
use crate::rust::{self, tokens};
use crate::syntax::{self, PartUse, Table};

pub struct Flat {
    pub table: Table,
    /// The path of a part whose mistakes keep the table from having a meaning.
    pub broken_part: Option<TokenStream>,
}

/// Gives the question instead, if `answers` are not all there yet.
pub fn flatten(
    core: &TokenTree,
    tokens: &[TokenTree],
    answers: &Answers,
    findings: &mut Findings,
) -> Result<Flat, Question> {
    flatten_within(core, tokens, answers, &mut 0, findings)
}

/// `uses` counts those so far, with the ones in parts, since parts within parts multiply.
fn flatten_within(
    core: &TokenTree,
    tokens: &[TokenTree],
    answers: &Answers,
    uses: &mut usize,
    findings: &mut Findings,
) -> Result<Flat, Question> {
    let mut asked = Distinct::default();
    let mut judge = |condition: &[TokenTree]| {
        let number = asked.number(condition.iter().cloned().gather());
        answers.conditions.get(number).is_none_or(|&holds| holds)
    };
    let stream: TokenStream = tokens.iter().cloned().gather();
    let is_too_deep = tokens::nested_deeper_than(&stream, limits::BRACKETS).is_some();
    let settled = if is_too_deep { stream } else { conditions::settle(tokens, &mut judge, findings) };
    let mut is_hopeless = false;
    if asked.all.len() > answers.conditions.len() {
        match findings.ok(Question::Conditions(asked.all).within_limit(0)) {
            Some(question) => return Err(question),
            None => is_hopeless = true,
        }
    }

    let mut flat = Flat { table: syntax::parse(settled, findings), broken_part: None };
    let mut off = switched_off::take_declarations(&mut flat.table);
    let mut written = std::mem::take(&mut flat.table.uses);
    written.retain(|it| !off.takes(it));
    is_hopeless |= !written.iter().all(|it| findings.ok(clashes::with_itself(&flat.table, it)).is_some());
    let mut paths = Distinct::default();
    let numbers: Vec<usize> = written.iter().map(|it| paths.number(it.path.clone())).gather();
    if !is_hopeless && paths.all.len() > answers.parts.len() {
        match findings.ok(Question::Parts(paths.all).within_limit(answers.conditions.len())) {
            Some(question) => return Err(question),
            None => is_hopeless = true,
        }
    }
    flat.table.is_garbled |= is_hopeless;

    for (written, number) in written.into_iter().zip(numbers) {
        if flat.table.is_garbled {
            break;
        }
        let Some((id, mut part)) = part_of(core, &written, &answers.parts[number], uses) else {
            if *uses > limits::USES {
                let message =
                    format!("with this, the table has more than {} `use`s, counting those in parts", limits::USES);
                findings.add(Finding::new(written.place, message).help("split it into several machines"));
            }
            (flat.table.is_garbled, flat.broken_part) = (true, Some(written.path));
            break;
        };
        if off.takes_along(&written, &mut part) {
            continue;
        }
        flat.table.is_garbled |= findings.ok(splice::splice(core, &mut flat.table, written, id, part)).is_none();
    }
    if !flat.table.is_garbled {
        off.drop_names(&mut flat.table, findings);
    }
    flat.table.name_lifetimes();
    Ok(flat)
}

/// The part's id and its table. `None` if it has mistakes, or there are too many `uses`.
fn part_of(core: &TokenTree, written: &PartUse, answer: &TokenTree, uses: &mut usize) -> Option<(String, Table)> {
    *uses += 1;
    let Carried { id, table } = Carried::read(answer, written.keyword).filter(|_| *uses <= limits::USES)?;
    let (answers, tokens) = table?;
    let part = flatten_within(core, &tokens, &answers, uses, &mut Findings::default()).ok()?.table;
    (!part.is_garbled).then_some((id, part))
}

/// Numbers pieces of Rust by their text.
#[derive(Default)]
struct Distinct {
    numbers: Map<String, usize>,
    all: Vec<TokenStream>,
}

impl Distinct {
    fn number(&mut self, piece: TokenStream) -> usize {
        *self.numbers.get_or_insert_with(rust::text(&tokens::list(piece.clone())), || {
            self.all.push(piece);
            self.all.len() - 1
        })
    }
}
