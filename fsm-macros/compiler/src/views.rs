//! Other things than code that a table can be turned into. Each is `None` for a table that cannot be analysed.

use proc_macro2::{Ident, Span, TokenStream};

use crate::analyse::{self, Plan};
use crate::expand::{Answers, flatten};
use crate::findings::Findings;
use crate::layout::{Drawing, Graph};
use crate::lean::Lean;
use crate::limits::Budget;
use crate::lower::{Reading, listing, lower};
use crate::model::Rule;
use crate::prove::{Answer, Note, Verdict, calls_in_slice, rough_verdict, verdicts};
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
#[derive(Debug, PartialEq)]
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

/// The verdict on each rule.
pub fn proofs(table: TokenStream) -> Option<Vec<Proof>> {
    with_plan(table, |plan| verdicts(plan).into_iter().map(|verdict| proof(plan, verdict)).gather())
}

/// What the prover makes of one rule on its way to a verdict. States go by their numbers.
pub struct Probe {
    /// That of the rough slice alone.
    pub rough: Proof,
    /// By state: whether the exact slice follows its children.
    pub follows: Vec<bool>,
    /// The active states before and after each call in that slice.
    pub calls: Vec<[Vec<usize>; 2]>,
}

pub fn probes(table: TokenStream) -> Option<Vec<Probe>> {
    let probe = |plan: &Plan, rule: &Rule| {
        let (follows, calls) = calls_in_slice(plan, rule);
        let calls = calls.into_iter().map(|call| call.map(|states| states.iter().map(|state| state.0).gather()));
        Probe { rough: proof(plan, rough_verdict(plan, rule)), follows, calls: calls.gather() }
    };
    with_plan(table, |plan| plan.model.rules.iter().map(|rule| probe(plan, rule)).gather())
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
