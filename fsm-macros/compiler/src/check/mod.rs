//! Every finding about what a table means, read off the model and the plan.

mod cycles;
mod dead_rows;
mod declarations;
mod errors;
mod exhaustive;
mod lost_writes;
mod parts;
mod reach;
mod returns;
mod rows;
mod rules;
mod size;
mod stay_arms;
mod story;
mod targets;
mod ticks;

#[cfg(test)]
mod tests;

pub use declarations::check_kept_payloads;
pub use parts::check_popped_data;
pub use size::{check_storage, check_typed_items, too_complex};

use crate::analyse::Plan;
use crate::analyse::raises::Raises;
use crate::findings::{Finding, Findings};
use crate::limits::{Budget, OverBudget};

pub fn check(plan: &Plan, raises: &Raises, budget: &mut Budget) -> Result<Findings, OverBudget> {
    let mut findings = Findings::default();
    declarations::check(plan, &mut findings);
    rows::check(plan, budget, &mut findings)?;
    targets::check(plan, budget, &mut findings)?;
    dead_rows::check(plan, &mut findings);
    // A warning must not be what makes a table too complex, so this one stops at a budget of its own.
    let _ = stay_arms::check(plan, &mut Budget::default(), &mut findings);
    lost_writes::check(plan, &mut findings);
    returns::check(plan.model, &mut findings);
    errors::check(plan.model, &mut findings);
    // Only a host knows what leads into a part, and out of it, and which of its rows it overrides.
    if !plan.model.machine.is_part {
        cycles::check(plan, raises, &mut findings);
        parts::check(plan, &mut findings);
        reach::check(plan, budget, &mut findings)?;
    }
    Ok(findings)
}

/// The rules and `exhaustive`, for a machine whose table has a meaning.
pub fn check_claims(plan: &Plan) -> Vec<Finding> {
    if !plan.model.makes_claims() {
        return Vec::new();
    }
    let mut findings = rules::check(plan);
    findings.append(&mut exhaustive::check(plan));
    findings
}
