//! On a machine with an `error` line: errors that come too late, or from code that has no caller to go to.

use crate::findings::{Finding, Findings, Lint};
use crate::lean::Lean;
use crate::model::{Effect, Jump, Model, Row, Trigger, cannot_fail};
use crate::rust::Code;

pub fn check(model: &Model, findings: &mut Findings) {
    if model.machine.error.is_none() {
        return;
    }
    for state in &model.tree.states {
        for span in state.data.iter().concat_map(|datum| &datum.default).filter_map(Code::sign_of_error) {
            let help = format!("give the value in a row, as in `try let value = load()? => {}(value)`", state.name);
            findings.add(cannot_fail(span, "a default").help(help));
        }
    }
    for row in &model.rows {
        if let Trigger::Timer(timer) = &row.trigger
            && let Some(span) = timer.delay.code().and_then(Code::sign_of_error)
        {
            let help = "make the time data of the state, and give it as in `try let time = load()? => Next(time)`";
            findings.add(cannot_fail(span, "a timer's time").help(help));
        }
        if !row.is_hook() && !model.allows(Lint::LateError, &row.attributes) {
            let moves = |jump: &Jump| !matches!(jump, Jump::Stay);
            let of_arms = row.target.arms().iter().filter(|arm| moves(&arm.jump)).map(|arm| &arm.effect);
            let own = row.target.jumps().into_iter().any(moves).then_some(&row.effect);
            findings.list.extend(of_arms.chain(own).filter_map(|effect| late_error(row, effect)));
        }
    }
}

fn late_error(row: &Row, effect: &Effect) -> Option<Finding> {
    let action = effect.action.as_ref()?;
    let span = action.any_question_mark()?;
    let is_short = action.text.len() + row.written.target.len() < 70 && row.attempt.is_none();
    let form = if is_short && row.target.arms().is_empty() {
        format!("try {} => {}", action.text, row.written.target)
    } else {
        "try work()? => Next".to_owned()
    };
    let finding = Finding::new(span, "this error comes too late to stop the row: the machine moves all the same")
        .help(format!("to stay where it is on an error, write `{form}`"))
        .help("if this is meant, put `#[fsm(allow(late_error))]` on the row");
    Some(finding.warning(Lint::LateError))
}
