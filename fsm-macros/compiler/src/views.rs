//! Other things than code that a table can be turned into. Each is `None` for a table that cannot be analysed.

use proc_macro2::{Ident, Span, TokenStream};

use crate::analyse::{self, Plan};
use crate::expand::{Answers, flatten};
use crate::findings::Findings;
use crate::layout::{Drawing, Graph};
use crate::lean::Lean;
use crate::limits::Budget;
use crate::lower::{Reading, listing, lower};
use crate::prove::{Answer, Note, Verdict, rough_verdict, verdicts};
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

/// What the prover says of a rule.
#[derive(Debug)]
pub enum Proof {
    Holds,
    /// `trace` has each call, timer and deadline of the run, each row that fires and each state that is entered.
    /// Rows and states go by their numbers.
    Broken {
        length: usize,
        trace: Vec<String>,
    },
    Undecided,
}

/// For each rule: the verdict, and that of its rough slice alone.
pub fn proofs(table: TokenStream) -> Option<Vec<[Proof; 2]>> {
    with_plan(table, |plan| {
        let both = verdicts(plan).into_iter().zip(&plan.model.rules).map(|(it, rule)| [it, rough_verdict(plan, rule)]);
        both.map(|both| both.map(|verdict| proof(plan, verdict))).gather()
    })
}

fn proof(plan: &Plan, verdict: Verdict) -> Proof {
    let run = match verdict {
        Verdict::Holds => return Proof::Holds,
        Verdict::TooLarge(_) | Verdict::Skipped => return Proof::Undecided,
        Verdict::Broken(run) => run,
    };
    let trace = run.steps.iter().concat_map(|step| &step.notes).filter_map(|note| match *note {
        Note::Began(Answer::Event(event)) => Some(format!("event {}", plan.model.event(event).name)),
        Note::Began(Answer::Timer(_)) => Some("timer".to_owned()),
        Note::Began(Answer::Expiry(_)) => Some("deadline".to_owned()),
        Note::Began(call) => Some(format!("{call:?}")),
        Note::Fired(member, _) => Some(format!("row {} from S{}", member.row.index, member.source.0)),
        Note::Entered(state) => Some(format!("enter S{}", state.0)),
        _ => None,
    });
    Proof::Broken { length: run.length, trace: trace.gather() }
}
