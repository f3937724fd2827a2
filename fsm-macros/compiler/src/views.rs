//! Other things than code that a table can be turned into. Each is `None` for a table that cannot be analysed.

use proc_macro2::{Ident, Span, TokenStream};

use crate::analyse::{self, Plan};
use crate::expand::{Answers, flatten};
use crate::findings::Findings;
use crate::layout::{Drawing, Graph};
use crate::lean::Lean;
use crate::limits::Budget;
use crate::lower::{Reading, listing, lower};
use crate::rust::tokens;
use crate::{diagram, model};

fn with_plan<T>(table: TokenStream, read: impl FnOnce(&Plan) -> T) -> Option<T> {
    let (budget, findings) = (&mut Budget::default(), &mut Findings::default());
    let ((answers, table), core) =
        (Answers::split_off(&tokens::list(table)), Ident::new("fsm_core", Span::call_site()));
    let model = model::build(flatten(&core.into(), &table, &answers, findings).ok()?.table, budget, findings)?;
    let lowered = lower(&model, budget).ok()?;
    Some(read(&Plan::new(&model, &lowered, Reading::NamesBind, budget).ok()?))
}

/// The steps of each move, as text.
pub fn steps(table: TokenStream) -> Option<String> {
    with_plan(table, |plan| listing(plan.model, plan.lowered))
}

/// By the name of each state: the rows that the docs list as entering it, and those as leaving it.
pub fn ways(table: TokenStream) -> Option<Vec<(String, [Vec<usize>; 2])>> {
    with_plan(table, |plan| {
        let ways = plan.tree.states.iter().zip(analyse::ways::analyse(plan, &mut Budget::default()).ok()?);
        Some(ways.map(|(state, it)| (state.name.clone(), [it.entering, it.leaving].map(Vec::from_iter))).gather())
    })?
}

/// For each sheet of the diagram: what it asks of the layout, and what it gets.
pub fn layouts(table: TokenStream) -> Option<Vec<(Graph, Drawing)>> {
    with_plan(table, |plan| diagram::layouts(plan.model))
}

/// The `SVG` constant that the machine would have.
pub fn svg(table: TokenStream) -> Option<String> {
    with_plan(table, |plan| diagram::standalone(plan.model, diagram::Host::File))
}
