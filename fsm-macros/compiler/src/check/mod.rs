//! Every finding about what a table means, read off the model and the plan.

mod cycles;
mod declarations;
mod lost_writes;
mod reach;
mod returns;
mod rows;
mod size;
mod targets;

pub use size::{check_budget, check_storage, check_typed_items};

use crate::findings::Findings;
use crate::plan::Plan;
use crate::plan::raises::Raises;

pub fn check(plan: &Plan, raises: &Raises, findings: &mut Findings) {
    declarations::check(plan, findings);
    rows::check(plan, findings);
    targets::check(plan, findings);
    lost_writes::check(plan, findings);
    returns::check(plan.model, findings);
    cycles::check(plan, raises, findings);
    reach::check(plan, findings);
}
