//! Decides each rule within the budget: exactly where that is cheap, and else roughly first.

use super::graph::Graph;
use super::judge::{Trust, bad_ends, is_broken, shortest};
use super::run::{Run, replay};
use super::situation::Outline;
use super::slice::{Precision, Slice};
use crate::analyse::Plan;
use crate::lean::Lean;
use crate::limits::{EXACT_PROOF, QUICK_PROOF, ROUGH_PROOF};
use crate::model::{EventId, Rule, StateId};
use crate::ordered::{Map, Set};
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
    let mut prover = Prover { plan, graphs: Vec::new(), has_refused: false };
    plan.model.rules.iter().map(|rule| prover.decide(rule)).gather()
}

fn named(rule: &Rule) -> impl Iterator<Item = StateId> {
    rule.lists.iter().concat_map(Set::iter).copied()
}

pub fn slice_for<'a>(plan: &'a Plan<'a>, rule: &Rule, precision: Precision) -> Slice<'a> {
    Slice::new(plan, &named(rule).gather::<Vec<_>>(), precision)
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
    fn decide(&mut self, rule: &Rule) -> Verdict<'a> {
        let mut exact = self.graph_for(rule, Precision::Exact);
        let verdict = self.decide_on(rule, &mut exact);
        self.has_refused |= matches!(verdict, Verdict::TooLarge(_));
        self.graphs.push(exact);
        self.graphs.drain(..self.graphs.len().saturating_sub(GRAPHS_KEPT));
        verdict
    }

    /// An exact graph that is complete serves any rule about states that it watches. Another must be of the same slice.
    fn graph_for(&mut self, rule: &Rule, precision: Precision) -> Graph<'a> {
        let serves = |graph: &Graph| {
            let is_finished = graph.is_complete() && graph.slice.precision == Precision::Exact;
            is_finished && named(rule).all(|state| graph.slice.watches[state.0])
        };
        if let Some(place) = self.graphs.iter().position(serves) {
            return self.graphs.remove(place);
        }
        let slice = slice_for(self.plan, rule, precision);
        match self.graphs.iter().position(|graph| graph.slice.is_same(&slice)) {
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
        let (extent, mut fallback) = (extent(plan, &exact.slice), None);
        if !extent.stacks.is_empty() || !extent.kept.is_empty() {
            let mut rough = self.graph_for(rule, Precision::Rough);
            rough.grow(ROUGH_PROOF);
            fallback = judge_roughly(plan, &rough, rule);
            self.graphs.push(rough);
            if matches!(fallback, Some(Verdict::Holds)) {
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
    replay(plan, (rule, &graph.slice), &path, &|_| !rule.written.claim.is_order()).map(Verdict::Broken)
}

/// The graph has all of the machine's runs, and more. So a breach counts only if the machine can repeat it.
pub fn judge_roughly<'a>(plan: &'a Plan<'a>, graph: &Graph, rule: &Rule) -> Option<Verdict<'a>> {
    // After `clear_deferred`, the machine can take each way that needs no kept event.
    if graph.is_complete() && !is_broken(graph, rule, &bad_ends(graph, rule, Trust::Sure)) {
        return Some(Verdict::Holds);
    }
    (graph.is_complete() || rule.written.claim != Claim::CanReach).then_some(())?;
    // The machine may have saved other states than the path assumes, so its outline alone must settle it.
    let mut is_bad: Map<&Outline, bool> = Map::new();
    for (node, is_bad_end) in graph.nodes.iter().zip(bad_ends(graph, rule, Trust::Possible)) {
        node.at_rest.iter().for_each(|outline| *is_bad.get_or_insert_with(outline, || true) &= is_bad_end);
    }
    let is_bad_end = |Outline { active, stacks }: &Outline| {
        let follows = &graph.slice.follows;
        let active = active.iter().copied().filter(|&state| follows[plan.tree.parent(state).0]).gather();
        is_bad.get(&&Outline { active, stacks: stacks.iter().copied().filter(|it| follows[it.0]).gather() })
            == Some(&true)
    };
    let bad_ends: Vec<bool> = graph.nodes.iter().map(|node| node.at_rest.as_ref().is_some_and(is_bad_end)).gather();
    replay(plan, (rule, &graph.slice), &shortest(graph, rule, &bad_ends, Trust::Sure)?, &is_bad_end)
        .map(Verdict::Broken)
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
