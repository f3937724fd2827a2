//! The situations that a slice can get into, and the ways between them. It is built breadth first.

use std::collections::VecDeque;

use super::calls::{calls, play_on};
use super::choices::{Answer, Choice, Odometer, Question};
use super::play::{Passage, Play};
use super::situation::{Frames, Outline, Situation};
use super::slice::Slice;
use crate::analyse::Plan;
use crate::lean::Lean;
use crate::ordered::Map;

pub struct Graph<'a> {
    plan: &'a Plan<'a>,
    pub slice: Slice<'a>,
    /// The first is the machine before it has started.
    pub nodes: Vec<Node>,
    /// Each run of fewer steps than this is in the graph.
    pub depth: usize,
    work: usize,
    frames: Frames,
    known: Map<Vec<u8>, usize>,
    /// The nodes that are next, each with its distance and its situation.
    frontier: VecDeque<(usize, usize, Situation)>,
}

#[derive(Default)]
pub struct Node {
    /// Only if a call ends here.
    pub at_rest: Option<Outline>,
    pub edges: Vec<Edge>,
    /// Whether it has all its edges.
    pub is_expanded: bool,
    /// Whether its edges are the answers to a `Question::Unknown`, among which a run cannot choose.
    pub is_unknown: bool,
    distance: usize,
}

pub struct Edge {
    pub to: usize,
    pub passage: Passage,
    pub choices: Vec<Choice>,
}

impl<'a> Graph<'a> {
    pub fn new(plan: &'a Plan<'a>, slice: Slice<'a>) -> Self {
        let (nodes, frontier) = (vec![Node::default()], VecDeque::from([(0, 0, Situation::unstarted())]));
        Self { plan, slice, nodes, depth: 0, work: 0, frames: Frames::new(), known: Map::new(), frontier }
    }

    pub fn is_complete(&self) -> bool {
        self.frontier.is_empty()
    }

    /// Goes on until it is complete, or has cost `budget` in all.
    pub fn grow(&mut self, budget: usize) {
        while let Some((node, distance, situation)) = self.frontier.pop_front() {
            if self.nodes[node].is_expanded {
                continue;
            }
            self.depth = distance;
            if !self.expand(node, &situation, budget) {
                self.nodes[node].edges.clear();
                return self.frontier.push_front((node, distance, situation));
            }
        }
    }

    /// Says whether the budget was enough.
    fn expand(&mut self, from: usize, situation: &Situation, budget: usize) -> bool {
        let (mut odometer, mut forks) = (Odometer::default(), Map::new());
        let play = Play::new(self.plan, &self.slice, &mut self.frames, &mut odometer, situation.clone());
        let mut has_more = !situation.is_at_rest() || !calls(&play).is_empty();
        while has_more {
            if self.work >= budget {
                return false;
            }
            let mut play = Play::new(self.plan, &self.slice, &mut self.frames, &mut odometer, situation.clone());
            play_on(&mut play);
            let Play { now, passage, work, .. } = play;
            let choices;
            (choices, has_more) = odometer.turn();
            self.work += work + 32 + choices.len() + 2 * (now.marks.len() + now.kept.len() + now.queue.len());
            let to = self.node_of(now, self.nodes[from].distance, passage.steps);
            let last = self.fork(from, &choices, &mut forks);
            if to != from || last != from || !passage.entered.is_empty() {
                self.nodes[last].edges.push(Edge { to, passage, choices });
            }
        }
        self.nodes[from].is_expanded = true;
        true
    }

    fn node_of(&mut self, situation: Situation, base: usize, steps: usize) -> usize {
        let (count, distance) = (self.nodes.len(), base + steps);
        let node = *self.known.get_or_insert_with(situation.key(), || count);
        if node == count {
            let at_rest = situation.is_at_rest().then(|| situation.outline());
            self.nodes.push(Node { at_rest, distance: usize::MAX, ..Node::default() });
            self.work += 16;
        }
        if distance < self.nodes[node].distance {
            self.nodes[node].distance = distance;
            let entry = (node, distance, situation);
            if steps == 0 { self.frontier.push_front(entry) } else { self.frontier.push_back(entry) }
        }
        node
    }

    /// Gives each `Question::Unknown` among `choices` a node, and each answer another. Returns the last, or `from`.
    fn fork(&mut self, from: usize, choices: &[Choice], forks: &mut Map<(Vec<Answer>, bool), usize>) -> usize {
        let mut last = from;
        for place in 0..if self.slice.counted.is_empty() { 0 } else { choices.len() } {
            for is_unknown in [true, false].into_iter().filter(|_| choices[place].question == Question::Unknown) {
                let answers = choices[..place + usize::from(!is_unknown)].iter().map(|choice| choice.answer).gather();
                self.work += 32;
                last = *forks.get_or_insert_with((answers, is_unknown), || {
                    let to = self.nodes.len();
                    self.nodes.push(Node { is_expanded: true, is_unknown, ..Node::default() });
                    self.nodes[last].edges.push(Edge { to, passage: Passage::default(), choices: Vec::new() });
                    to
                });
            }
        }
        last
    }
}
