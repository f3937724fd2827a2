//! The free choices of a layout. The rest follows from them.

use std::collections::VecDeque;

use super::dice::Dice;
use super::graph::{Form, Graph};
use crate::lean::Lean;

/// The vectors are by node.
#[derive(Clone)]
pub struct Sketch {
    /// An edge between siblings points down if this grows along it.
    pub ranks: Vec<i32>,
    /// How many rows of nodes lie above it at least. For a tile, whether it stands beside the one before it.
    pub floors: Vec<i32>,
    /// Which of its shapes it has, if it was laid out by itself in more than one way.
    pub shapes: Vec<usize>,
    /// Whether the labels of a crowded layer take turns on two shelves.
    pub is_staggered: bool,
}

/// Where an edge turns: the innermost level around both ends, and the nodes below it on the way to each.
pub struct Span {
    pub level: usize,
    /// Outermost first. One is empty if that end is the level itself.
    pub paths: [Vec<usize>; 2],
}

/// Ranks are this far apart, so that a node can go between two others.
const STEP: i32 = 1 << 12;

impl Span {
    pub fn of(graph: &Graph, mut from: usize, mut to: usize) -> Self {
        let mut paths = [Vec::new(), Vec::new()];
        while from != to {
            let (end, node) = if from > to { (0, &mut from) } else { (1, &mut to) };
            paths[end].insert(0, *node);
            *node = graph.nodes[*node].parent;
        }
        Self { level: from, paths }
    }

    /// The children of the level that it joins, unless it ends at the level's border.
    pub fn siblings(&self) -> Option<(usize, usize)> {
        Some((*self.paths[0].first()?, *self.paths[1].first()?))
    }
}

impl Sketch {
    /// Ranks the nodes as a walk along the edges meets them. `dice` shuffles the edges of each node.
    pub fn walked(graph: &Graph, spans: &[Span], is_breadth_first: bool, dice: Option<&mut Dice>) -> Self {
        let count = graph.nodes.len();
        let mut successors = vec![Vec::new(); count];
        spans.iter().filter_map(Span::siblings).for_each(|(from, to)| successors[from].push(to));
        dice.into_iter().for_each(|dice| successors.iter_mut().for_each(|nodes| dice.shuffle(nodes)));
        let (mut ranks, mut is_seen, mut rank) = (vec![i32::MIN; count], vec![false; count], 0);
        for start in (1..count).filter(|&node| graph.nodes[node].form != Form::LeadIn) {
            let mut pending = VecDeque::from_iter((!std::mem::replace(&mut is_seen[start], true)).then_some(start));
            while let Some(&node) = if is_breadth_first { pending.front() } else { pending.back() } {
                if let Some(&next) = successors[node].iter().find(|&&next| !is_seen[next]) {
                    is_seen[next] = true;
                    pending.push_back(next);
                    continue;
                }
                rank += if is_breadth_first { STEP } else { -STEP };
                ranks[node] = rank;
                pending.remove(if is_breadth_first { 0 } else { pending.len() - 1 });
            }
        }
        Self { ranks, floors: vec![0; count], shapes: vec![0; count], is_staggered: false }
    }

    /// With one choice made differently. `rows` has the row that each node is in now.
    pub fn varied(&self, graph: &Graph, spans: &[Span], rows: &[i32], shapely: &[usize], dice: &mut Dice) -> Self {
        let (mut varied, node) = (self.clone(), 1 + dice.below(graph.nodes.len() - 1));
        let is_free = |node: usize| graph.nodes[node].form != Form::LeadIn;
        let pairs: Vec<(usize, usize)> = spans.iter().filter_map(Span::siblings).filter(|it| is_free(it.0)).gather();
        match dice.below(10) {
            0 => varied.is_staggered ^= true,
            1 | 2 if !shapely.is_empty() => {
                let (one, takes_all) = (shapely[dice.below(shapely.len())], dice.below(2) == 0);
                for &node in shapely.iter().filter(|&&node| takes_all || node == one) {
                    varied.shapes[node] = 1 - self.shapes[one];
                }
            }
            _ if graph.nodes[graph.nodes[node].parent].form == Form::Tiled => varied.floors[node] ^= 1,
            3..=6 if !pairs.is_empty() => {
                let (from, to) = pairs[dice.below(pairs.len())];
                let (moved, other) = if dice.below(2) == 0 { (from, to) } else { (to, from) };
                let past = 1 + dice.below(STEP as usize / 4) as i32;
                varied.ranks[moved] =
                    self.ranks[other] + if self.ranks[moved] < self.ranks[other] { past } else { -past };
                // Floors were chosen for the old order.
                for node in (1..graph.nodes.len()).filter(|&it| graph.nodes[it].parent == graph.nodes[moved].parent) {
                    varied.floors[node] *= dice.below(2) as i32;
                }
            }
            _ if self.floors[node] > 0 && dice.below(2) == 0 => varied.floors[node] = 0,
            _ => varied.floors[node] = rows[node] + 1,
        }
        varied
    }
}
