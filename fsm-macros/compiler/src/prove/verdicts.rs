//! Decides each rule within the budget: exactly where that is cheap, and else roughly first.

use super::graph::Graph;
use super::judge::{Trust, bad_ends, is_broken, shortest};
use super::run::{Run, replay};
use super::slice::{Precision, Slice};
use crate::analyse::Plan;
use crate::lean::Lean;
use crate::limits::{EXACT_PROOF, QUICK_PROOF, ROUGH_PROOF};
use crate::model::{EventId, Rule, StateId};
use crate::ordered::{Map, Set, sort_by_key};
use crate::syntax::Claim;

pub enum Verdict<'a> {
    Holds,
    Broken(Run<'a>),
    TooLarge(Extent),
    /// Another rule is too large, so the build fails already and is not kept waiting for this one.
    Skipped,
}

/// What a rule depends on.
pub struct Extent {
    pub regions: Vec<StateId>,
    pub stacks: Vec<StateId>,
    pub histories: Vec<StateId>,
    pub kept: Vec<EventId>,
}

/// One for each rule, in order.
pub fn verdicts<'a>(plan: &'a Plan<'a>) -> Vec<Verdict<'a>> {
    let rules = plan.model.rules.iter().enumerate();
    let mut rules: Vec<_> = rules.map(|(index, rule)| (index, rule, slice_for(plan, rule, Precision::Exact))).gather();
    // The graph of a large slice then serves the rules within it.
    sort_by_key(&mut rules, |(_, _, slice)| usize::MAX - slice.size());
    let (mut prover, mut verdicts) = (Prover { plan, graphs: Vec::new(), has_refused: false }, Map::new());
    for (index, rule, slice) in rules {
        verdicts.insert(index, prover.decide(rule, slice));
    }
    verdicts.into_values().gather()
}

/// What the rough slice alone says, so that tests can check that on small tables.
pub fn rough_verdict<'a>(plan: &'a Plan<'a>, rule: &Rule) -> Verdict<'a> {
    let mut graph = Graph::new(plan, slice_for(plan, rule, Precision::Rough));
    graph.grow(ROUGH_PROOF);
    if holds_roughly(&graph, rule) {
        return Verdict::Holds;
    }
    breach_from_rough(plan, &graph, rule).map_or(Verdict::Skipped, Verdict::Broken)
}

fn slice_for<'a>(plan: &'a Plan<'a>, rule: &Rule, precision: Precision) -> Slice<'a> {
    Slice::new(plan, &rule.lists.iter().concat_map(Set::iter).copied().gather::<Vec<_>>(), precision)
}

struct Prover<'a> {
    plan: &'a Plan<'a>,
    /// The latest ones, which later rules may share.
    graphs: Vec<Graph<'a>>,
    has_refused: bool,
}

/// Each can take tens of megabytes.
const GRAPHS_KEPT: usize = 4;

impl<'a> Prover<'a> {
    fn decide(&mut self, rule: &Rule, slice: Slice<'a>) -> Verdict<'a> {
        let mut exact = self.graph_for(slice);
        let verdict = self.decide_on(rule, &mut exact);
        self.has_refused |= matches!(verdict, Verdict::TooLarge(_));
        self.graphs.push(exact);
        self.graphs.drain(..self.graphs.len().saturating_sub(GRAPHS_KEPT));
        verdict
    }

    fn graph_for(&mut self, slice: Slice<'a>) -> Graph<'a> {
        let serves = |graph: &Graph| {
            let is_alike = graph.slice.precision == slice.precision && graph.slice.contains(&slice);
            is_alike && (graph.is_complete() && slice.precision == Precision::Exact || slice.contains(&graph.slice))
        };
        match self.graphs.iter().position(serves) {
            Some(place) => self.graphs.remove(place),
            None => Graph::new(self.plan, slice),
        }
    }

    fn decide_on(&mut self, rule: &Rule, exact: &mut Graph<'a>) -> Verdict<'a> {
        let plan = self.plan;
        exact.grow(QUICK_PROOF);
        if let Some(verdict) = judge_exactly(plan, exact, rule, false) {
            return verdict;
        }
        if self.has_refused {
            return Verdict::Skipped;
        }
        let (slice, mut fallback) = (slice_for(plan, rule, Precision::Rough), None);
        let extent = extent(plan, &exact.slice);
        if !slice.counted.is_empty() || !slice.keepable.is_empty() {
            let mut rough = self.graph_for(slice);
            rough.grow(ROUGH_PROOF);
            let holds = holds_roughly(&rough, rule);
            fallback =
                if holds { Some(Verdict::Holds) } else { breach_from_rough(plan, &rough, rule).map(Verdict::Broken) };
            self.graphs.push(rough);
            if holds {
                return Verdict::Holds;
            }
        }
        exact.grow(EXACT_PROOF);
        match (judge_exactly(plan, exact, rule, true), fallback) {
            (Some(Verdict::Broken(long)), Some(Verdict::Broken(short))) if short.length < long.length => {
                Verdict::Broken(short)
            }
            (verdict, fallback) => verdict.or(fallback).unwrap_or(Verdict::TooLarge(extent)),
        }
    }
}

/// A graph that is not complete can show a breach too. Unless it `is_last`, that must be sure to be a shortest one.
fn judge_exactly<'a>(plan: &'a Plan<'a>, graph: &Graph, rule: &Rule, is_last: bool) -> Option<Verdict<'a>> {
    let bad_ends = bad_ends(graph, rule, Trust::Possible);
    if !is_broken(graph, rule, &bad_ends) {
        return graph.is_complete().then_some(Verdict::Holds);
    }
    let path = shortest(graph, rule, &bad_ends, Trust::Possible)?;
    let is_shortest = graph.is_complete() || path.steps < graph.depth && rule.written.claim != Claim::CanReach;
    (is_shortest || is_last).then_some(())?;
    let is_order = matches!(rule.written.claim, Claim::NeverBefore | Claim::NeverAfter);
    replay(plan, (rule, &graph.slice), &path, &|_| !is_order).map(Verdict::Broken)
}

/// A machine's runs are all in the graph. And `clear_deferred` opens to it each way that needs no kept event.
fn holds_roughly(graph: &Graph, rule: &Rule) -> bool {
    graph.is_complete() && !is_broken(graph, rule, &bad_ends(graph, rule, Trust::Sure))
}

/// A breach that the machine has too.
fn breach_from_rough<'a>(plan: &'a Plan<'a>, graph: &Graph, rule: &Rule) -> Option<Run<'a>> {
    (graph.is_complete() || rule.written.claim != Claim::CanReach).then_some(())?;
    // The machine may have other stacks than the path does, so its active states alone must settle it.
    let mut is_bad: Map<&[StateId], bool> = Map::new();
    for (node, is_bad_end) in graph.nodes.iter().zip(bad_ends(graph, rule, Trust::Possible)) {
        node.at_rest.iter().for_each(|active| *is_bad.get_or_insert_with(active, || true) &= is_bad_end);
    }
    let is_bad_end = |active: &[StateId]| {
        let seen: Vec<StateId> =
            active.iter().copied().filter(|&it| graph.slice.follows[plan.tree.parent(it).0]).gather();
        is_bad.get(&&seen[..]) == Some(&true)
    };
    let bad_ends: Vec<bool> = graph.nodes.iter().map(|node| node.at_rest.as_deref().is_some_and(is_bad_end)).gather();
    replay(plan, (rule, &graph.slice), &shortest(graph, rule, &bad_ends, Trust::Sure)?, &is_bad_end)
}

fn extent(plan: &Plan, slice: &Slice) -> Extent {
    let followed = |states: &mut dyn Iterator<Item = StateId>| states.filter(|it| slice.follows[it.0]).gather();
    Extent {
        regions: followed(&mut plan.tree.ids().filter(|&state| plan.tree.is_region(state))),
        stacks: followed(&mut plan.stacks.keys().copied()),
        histories: followed(&mut plan.slots.remembering.iter().copied()),
        kept: slice.keepable.clone(),
    }
}
