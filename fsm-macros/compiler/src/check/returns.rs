//! A `return` that ends more than the code it is in.

use crate::findings::{Finding, Findings, Lint};
use crate::lean::Lean;
use crate::model::{Jump, Model, Target};

pub fn check(model: &Model, findings: &mut Findings) {
    for row in model.rows.iter().filter(|row| !model.allows(Lint::StrayReturn, &row.attributes)) {
        // With an `error` line, that is how a scrutinee gives an error.
        if let Target::Match { scrutinee, .. } = &row.target
            && !row.returns_errors
        {
            for span in scrutinee.facts.returns.iter().copied() {
                let message = "this `return` skips the arms and the action, but the row still counts as fired";
                let help = "to pass the row over, use `if let` or `try let`; \
                    to fire it and stay, give an arm the target `stay`";
                findings.add(Finding::new(span, message).help(help).warning(Lint::StrayReturn));
            }
        }
        let (message, help) =
            if row.target.jumps().iter().all(|jump| matches!(jump, Jump::Stay | Jump::Reject(_) | Jump::Defer(_))) {
                (
                    "this `return` skips this `raise` and all that follows it in the row",
                    "decide in a guard whether to raise",
                )
            } else {
                (
                    "this `return` would leave the row in the middle of its move, which panics",
                    "decide before the move, as in `if let Some(x) = value => Target(x)`",
                )
            };
        // In a deadline it only gives the value.
        for span in
            row.value_code().filter(|_| row.deadline().is_none()).concat_map(|code| code.facts.returns.iter().copied())
        {
            findings.add(Finding::new(span, message).help(help).warning(Lint::StrayReturn));
        }
    }
}
