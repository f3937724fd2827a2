//! What tests compare with a plain search, beyond the verdicts.

use super::graph::Graph;
use super::slice::Precision;
use super::verdicts::{Verdict, judge_roughly, slice_for};
use crate::analyse::Plan;
use crate::limits::{EXACT_PROOF, ROUGH_PROOF};
use crate::model::{Rule, StateId};
use crate::ordered::Set;

/// What the rough slice alone says.
pub fn rough_verdict<'a>(plan: &'a Plan<'a>, rule: &Rule) -> Verdict<'a> {
    let mut graph = Graph::new(plan, slice_for(plan, rule, Precision::Rough));
    graph.grow(ROUGH_PROOF);
    judge_roughly(plan, &graph, rule).unwrap_or(Verdict::Skipped)
}

/// The parents that the rule's exact slice follows, and the active states before and after each call in it.
pub fn calls_in_slice<'a>(plan: &'a Plan<'a>, rule: &Rule) -> (Vec<bool>, Set<[Vec<StateId>; 2]>) {
    let mut graph = Graph::new(plan, slice_for(plan, rule, Precision::Exact));
    graph.grow(EXACT_PROOF);
    let (mut calls, mut seen_from) = (Set::new(), vec![usize::MAX; graph.nodes.len()]);
    for (start, node) in graph.nodes.iter().enumerate() {
        let (Some(before), mut pending) = (&node.at_rest, vec![start]) else { continue };
        while let Some(node) = pending.pop() {
            for edge in
                graph.nodes[node].edges.iter().filter(|it| std::mem::replace(&mut seen_from[it.to], start) != start)
            {
                match &graph.nodes[edge.to].at_rest {
                    Some(after) => _ = calls.insert([before.active.clone(), after.active.clone()]),
                    None => pending.push(edge.to),
                }
            }
        }
    }
    (graph.slice.follows, calls)
}
