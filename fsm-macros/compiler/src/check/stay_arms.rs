//! A `stay` arm that is written as if it were a guard that fails. It fires its row, and a guard that fails does not.

use super::ticks::hidden_row;
use crate::analyse::Plan;
use crate::findings::{Finding, Findings, Lint, Place};
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Member, Move};
use crate::model::{Arm, Target, Trigger};

pub fn check(plan: &Plan, budget: &mut Budget, findings: &mut Findings) -> Result<(), OverBudget> {
    for members in plan.lowered.members.chunk_by(|a, b| a.row.index == b.row.index) {
        let row = members[0].row;
        let Some(arm) = idle_arm(&members[0]).filter(|_| members.iter().any(|member| plan.is_live(member))) else {
            continue;
        };
        let (lint, message, help) = match &row.trigger {
            Trigger::Timer(timer) if !timer.repeats => (
                Lint::Spent,
                format!("this `stay` spends the `{}` for good, so the row is never tried again", timer.text),
                "to try again on each tick, write `after(…) if let Some(x) = value => Next(x)`, \
                or `try let` if it acts; to try after each period, write `every(…)`",
            ),
            Trigger::Done => (
                Lint::Spent,
                "this `stay` spends the `done` for good, so the row is never tried again".to_owned(),
                "give the arm a target; or write `done if let …` or `done try let …`, with a second `done` row below",
            ),
            Trigger::Tick(_) => match hidden_row(plan, members, budget)? {
                Some(hidden) => (
                    Lint::Shadowed,
                    format!("this `stay` fires the row, which hides the later row `{}`", hidden.text()),
                    "write `tick if let Some(x) = value => Next(x)`, or `try let` if it acts; or move the later row up",
                ),
                None => continue,
            },
            _ => continue,
        };
        if !plan.model.allows(lint, &row.attributes) {
            let (place, allow) = (Place::of(&arm.pattern.tokens).unwrap_or(row.written.head), lint.name());
            let finding = Finding::new(place, message).help(help);
            findings
                .add(finding.help(format!("if this is meant, put `#[fsm(allow({allow}))]` on the row")).warning(lint));
        }
    }
    Ok(())
}

/// The first arm that neither moves nor raises, in a `match` whose other arms do.
fn idle_arm<'a>(member: &Member<'a>) -> Option<&'a Arm> {
    let Target::Match { scrutinee, arms } = &member.row.target else { return None };
    let is_idle = |movement: &Move| movement.stays() && movement.raises().next().is_none();
    // A guard on the same values may have ruled the arm out already.
    let is_narrowed =
        member.row.guard.iter().concat_map(|guard| &guard.mentions).any(|name| scrutinee.mentions.contains(name));
    member
        .moves
        .iter()
        .position(is_idle)
        .filter(|_| !is_narrowed && !member.moves.iter().all(is_idle))
        .map(|index| &arms[index])
}
