//! What a graph says about a rule.

use super::choices::{Choice, Question};
use super::graph::{Edge, Graph, Node};
use crate::lean::Lean;
use crate::model::{Rule, StateId};
use crate::ordered::Set;
use crate::syntax::Claim;

/// Which edges count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// All: a run may find what it needs on a stack or among the kept events.
    Possible,
    /// Those that need no kept event which the slice does not list.
    Sure,
}

/// A way from the start that breaks a rule.
pub struct Path {
    pub choices: Vec<Choice>,
    pub steps: usize,
}

/// What an order rule makes of `entered`, given whether a state of its second list `has_come` before.
/// `Err` has the place of the entry that breaks it.
pub fn follow_order(rule: &Rule, mut has_come: bool, entered: &[StateId]) -> Result<bool, usize> {
    if !rule.written.claim.is_order() {
        return Ok(has_come);
    }
    for (place, state) in entered.iter().enumerate() {
        if has_come == (rule.written.claim == Claim::NeverAfter) && rule.lists[0].contains(state) {
            return Err(place);
        }
        has_come = has_come || rule.lists[1].contains(state);
    }
    Ok(has_come)
}

fn has_any(list: &Set<StateId>, states: &[StateId]) -> bool {
    !states.is_empty() && states.iter().any(|state| list.contains(state))
}

/// By node: whether a call that ends there breaks `rule`. A node that has not been expanded is taken to lead anywhere.
pub fn bad_ends(graph: &Graph, rule: &Rule, trust: Trust) -> Vec<bool> {
    let hopeful = (rule.written.claim == Claim::CanReach).then(|| leads_to(graph, &rule.lists[0], trust));
    let is_bad = |(index, node): (usize, &Node)| match (&node.at_rest, &hopeful) {
        (None, _) => false,
        (Some(_), Some(hopeful)) => !hopeful[index],
        (Some(outline), None) => {
            rule.written.claim == Claim::NeverTogether && rule.lists.iter().all(|list| has_any(list, &outline.active))
        }
    };
    graph.nodes.iter().enumerate().map(is_bad).gather()
}

/// By node: whether some run from there enters one of `goals`, or has one active.
fn leads_to(graph: &Graph, goals: &Set<StateId>, trust: Trust) -> Vec<bool> {
    let (mut sources, mut found) = (vec![Vec::new(); graph.nodes.len()], Vec::new());
    // How many more of its edges must lead there.
    let mut wanted = Vec::new();
    for (index, node) in graph.nodes.iter().enumerate() {
        let mut is_goal = !node.is_expanded || node.at_rest.as_ref().is_some_and(|it| has_any(goals, &it.active));
        for edge in &node.edges {
            if !is_goal && counts(edge, trust) {
                is_goal = has_any(goals, &edge.passage.entered);
                sources[edge.to].push(index);
            }
        }
        let needs_all = node.is_unknown && trust == Trust::Sure;
        wanted.push(if is_goal {
            0
        } else if needs_all {
            node.edges.len()
        } else {
            1
        });
        found.extend(is_goal.then_some(index));
    }
    while let Some(node) = found.pop() {
        for &source in &sources[node] {
            if wanted[source] > 0 {
                wanted[source] -= 1;
                found.extend((wanted[source] == 0).then_some(source));
            }
        }
    }
    wanted.into_iter().map(|wanted| wanted == 0).gather()
}

fn counts(edge: &Edge, trust: Trust) -> bool {
    !edge.passage.is_assumed || trust == Trust::Possible
}

/// A node, with whether a state of the rule's second list has been entered on the way.
fn spot(node: usize, has_come: bool) -> usize {
    2 * node + usize::from(has_come)
}

pub fn is_broken(graph: &Graph, rule: &Rule, bad_ends: &[bool]) -> bool {
    if !rule.written.claim.is_order() {
        return bad_ends.contains(&true);
    }
    let (mut seen, mut pending) = (vec![false; 2 * graph.nodes.len()], vec![(0, false)]);
    while let Some((node, has_come)) = pending.pop() {
        for edge in &graph.nodes[node].edges {
            let Ok(has_come) = follow_order(rule, has_come, &edge.passage.entered) else { return true };
            let is_safe = has_come && rule.written.claim == Claim::NeverBefore;
            if !is_safe && !std::mem::replace(&mut seen[spot(edge.to, has_come)], true) {
                pending.push((edge.to, has_come));
            }
        }
    }
    false
}

/// The path with the fewest steps, and then the fewest detours.
pub fn shortest(graph: &Graph, rule: &Rule, bad_ends: &[bool], trust: Trust) -> Option<Path> {
    let broken = 2 * graph.nodes.len();
    let (mut costs, mut ways) = (vec![(usize::MAX, 0); broken + 1], vec![None; broken + 1]);
    let mut pending = Set::from([((0, 0), 0)]);
    let (steps, mut end) = loop {
        let ((steps, detours), here) = pending.pop_first()?;
        if here == broken || bad_ends[here / 2] {
            break (steps, here);
        }
        for edge in graph.nodes[here / 2].edges.iter().filter(|edge| counts(edge, trust)) {
            let next = follow_order(rule, here % 2 == 1, &edge.passage.entered).map_or(broken, |it| spot(edge.to, it));
            let cost = (steps + edge.passage.steps, detours + edge.passage.detours);
            if cost < costs[next] {
                pending.remove(&(costs[next], next));
                pending.insert((cost, next));
                (costs[next], ways[next]) = (cost, Some((here, edge)));
            }
        }
    };
    let mut choices = Vec::new();
    while let Some((earlier, edge)) = ways[end] {
        choices.extend(edge.choices.iter().rev().filter(|choice| choice.question != Question::Unknown));
        end = earlier;
    }
    choices.reverse();
    Some(Path { choices, steps })
}
