//! A `return` that ends more than the code it is in.

use crate::findings::{Finding, Findings, Lint};
use crate::lean::Lean;
use crate::model::{Jump, Model, Target};

pub fn check(model: &Model, findings: &mut Findings) {
    for row in model.rows.iter().filter(|row| !model.allows(Lint::StrayReturn, &row.attributes)) {
        if let Target::Match { scrutinee, .. } = &row.target {
            for span in scrutinee.facts.returns.iter().copied() {
                let message = "this `return` skips the arms and the action, but the row still counts as fired";
                let help = "to pass the row over, test in a guard; to fire it and stay, give an arm the target `stay`";
                findings.add(Finding::new(span, message).help(help).warning(Lint::StrayReturn));
            }
        }
        let (message, help) = if row.target.jumps().iter().all(|jump| matches!(jump, Jump::Stay)) {
            (
                "this `return` skips this `raise` and all that follows it in the row",
                "decide in a guard whether to raise",
            )
        } else {
            (
                "this `return` would leave the row in the middle of its move, which panics",
                "decide before the move: in a guard, or with `=> match value { Some(x) => Target(x), None => stay }`",
            )
        };
        for span in row.value_code().concat_map(|code| code.facts.returns.iter().copied()) {
            findings.add(Finding::new(span, message).help(help).warning(Lint::StrayReturn));
        }
    }
}
