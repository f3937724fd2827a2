//! The arrows that stand for a table's rows. The picture and the exports in `fsm-core` both draw these.

use proc_macro2::Ident;

use crate::lean::Lean;
use crate::model::{Jump, Model, Row, StateId, Target};
use crate::ordered::Set;
use crate::rust::Code;
use crate::syntax::Recall;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    State(StateId),
    Any,
    Tag(usize),
    /// These three belong to the row with this index. The last is where the `stay` arms of its `match` lead.
    Choice(usize),
    Pop(usize),
    Stay(usize),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Arrow {
    pub row: usize,
    pub from: End,
    pub to: End,
    /// A line may break between its parts.
    pub label: Vec<String>,
    pub recall: Option<Recall>,
    pub uses_stack: bool,
}

/// In table order.
pub fn arrows(model: &Model) -> Vec<Arrow> {
    let mut arrows = Vec::new();
    for row in model.rows.iter().filter(|row| !row.is_hook()) {
        let except: Vec<String> = row.written.named.except.iter().map(Ident::to_string).gather();
        let mut label = vec![row.written.trigger.clone()];
        label.extend((!except.is_empty()).then(|| format!("except {}", except.join(" | "))));
        label.extend(guard_label(row.guard.as_ref()));
        label.extend(row.attempt.iter().map(|attempt| format!("try {}", attempt.text)));
        match &row.target {
            Target::Plain(jump) => {
                sources(row).into_iter().for_each(|from| add_jump(&mut arrows, row, from, jump, &label))
            }
            Target::Match { scrutinee, arms } => {
                let choice = End::Choice(row.index);
                label.push(format!("match {}", scrutinee.text));
                for from in sources(row) {
                    arrows.push(Arrow {
                        row: row.index,
                        from,
                        to: choice,
                        label: label.clone(),
                        recall: None,
                        uses_stack: false,
                    });
                }
                for arm in arms {
                    let label: Vec<String> =
                        [arm.pattern.text.clone()].into_iter().chain(guard_label(arm.guard.as_ref())).gather();
                    add_jump(&mut arrows, row, choice, &arm.jump, &label);
                }
            }
        }
    }
    arrows
}

fn guard_label(guard: Option<&Code>) -> Option<String> {
    guard.map(|guard| format!("if {}", guard.text))
}

/// `*` and a tag are each one end, however many states they stand for.
fn sources(row: &Row) -> Vec<End> {
    if row.is_wildcard {
        return vec![End::Any];
    }
    let tags: Set<usize> = row.sources.iter().filter_map(|source| source.tag).gather();
    let states = row.sources.iter().filter(|source| source.tag.is_none()).map(|source| End::State(source.state));
    states.chain(tags.into_iter().map(End::Tag)).gather()
}

fn add_jump(arrows: &mut Vec<Arrow>, row: &Row, from: End, jump: &Jump, label: &[String]) {
    let uses_stack = jump.uses_stack();
    let mut add = |to, note: Option<&str>, recall| {
        let label = label.iter().cloned().chain(note.map(str::to_owned)).gather();
        arrows.push(Arrow { row: row.index, from, to, label, recall, uses_stack });
    };
    match jump {
        Jump::Stay if from == End::Choice(row.index) => add(End::Stay(row.index), None, None),
        Jump::Stay => add(from, Some("(stay)"), None),
        Jump::Reject(_) | Jump::Defer(_) => add(from, Some(&format!("({})", row.written.target)), None),
        Jump::Pop => add(End::Pop(row.index), None, None),
        Jump::Go(destination) | Jump::Push(destination) => {
            for named in destination.all().into_iter().filter(|named| named.inner.is_empty()) {
                add(End::State(named.state.id), uses_stack.then_some("(push)"), named.recall);
            }
        }
    }
}
