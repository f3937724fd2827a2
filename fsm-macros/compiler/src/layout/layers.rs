//! Gives each node a layer, and cuts each edge into straight lines and the links between them.
//!
//! In a level, layer 0 holds the title, nodes lie in the even layers after it, and labels in the odd ones.

use super::graph::{Form, Graph};
use super::simplex::Problem;
use super::sketch::{Sketch, Span};
use crate::lean::Lean;

/// Something with one horizontal position in a level, from layer `top` to layer `bottom`.
pub struct Block {
    pub level: usize,
    pub top: usize,
    pub bottom: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Title,
    Node,
    Line,
}

/// A piece of an edge in the gap below layer `gap`. An end is a block of `level`, or a line that
/// reaches the border of a node in it.
pub struct Link {
    pub edge: usize,
    pub level: usize,
    pub gap: usize,
    pub ends: [usize; 2],
}

/// An edge from top to bottom, which may be against its direction.
#[derive(Default)]
pub struct Chain {
    pub is_reversed: bool,
    /// Its line in the level where it turns.
    pub trunk: Option<usize>,
    pub links: Vec<usize>,
}

/// Node `n` is block `n`. The vectors of levels are by node, and empty for one without children.
pub struct Layers<'a> {
    pub graph: &'a Graph,
    /// Whether the drawing will be turned on its side. A title then takes the left of each layer of its level.
    pub is_turned: bool,
    pub children: Vec<Vec<usize>>,
    pub last_layers: Vec<usize>,
    pub blocks: Vec<Block>,
    pub links: Vec<Link>,
    pub chains: Vec<Chain>,
    /// The blocks of each level from left to right, the title first.
    pub orders: Vec<Vec<usize>>,
}

/// A `Span` from top to bottom.
struct Descent<'a> {
    level: usize,
    upper: &'a [usize],
    lower: &'a [usize],
}

impl<'a> Layers<'a> {
    pub(super) fn new(graph: &'a Graph, spans: &[Span], sketch: &Sketch, is_turned: bool) -> Self {
        let count = graph.nodes.len();
        let blocks =
            (0..count).map(|node| Block { level: graph.nodes[node].parent, top: 0, bottom: 0, kind: Kind::Node });
        let mut layers = Self {
            graph,
            is_turned,
            children: vec![Vec::new(); count],
            last_layers: vec![0; count],
            blocks: blocks.gather(),
            links: Vec::new(),
            chains: Vec::new(),
            orders: vec![Vec::new(); count],
        };
        (1..count).for_each(|node| layers.children[graph.nodes[node].parent].push(node));

        let rank = |node: usize| (if layers.is_tile(node) { 0 } else { sketch.ranks[node] }, node);
        let chains = spans.iter().map(|span| Chain {
            is_reversed: span.siblings().is_some_and(|(from, to)| rank(from) > rank(to)),
            ..Chain::default()
        });
        layers.chains = chains.gather();
        let descents: Vec<Descent> = (spans.iter().zip(&layers.chains))
            .map(|(Span { level, paths: [from, to] }, chain)| {
                let (upper, lower) = if chain.is_reversed { (to, from) } else { (from, to) };
                Descent { level: *level, upper, lower }
            })
            .gather();
        layers.assign_layers(&descents, sketch);
        descents.iter().enumerate().for_each(|(edge, descent)| layers.cut(edge, descent));
        layers.order_as_found();
        layers
    }

    pub fn levels(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.children.len()).filter(|&node| !self.children[node].is_empty())
    }

    pub fn is_lead_in(&self, node: usize) -> bool {
        self.graph.nodes[node].form == Form::LeadIn
    }

    pub fn is_tile(&self, node: usize) -> bool {
        node > 0 && self.graph.nodes[self.graph.nodes[node].parent].form == Form::Tiled
    }

    /// Whether the edge of `link` comes into the block at this end, or goes out of it.
    pub fn comes_in(&self, link: &Link, end: usize) -> bool {
        (end == 1) != self.chains[link.edge].is_reversed
    }

    /// The block of `link`'s level that holds one of its ends.
    pub fn holder(&self, link: &Link, end: usize) -> usize {
        let block = link.ends[end];
        if self.blocks[block].level == link.level { block } else { self.blocks[block].level }
    }

    /// Makes edges as short as they can be. All levels are solved at once: each has a variable for its
    /// bottom border, and variable 0 is the top border of every one.
    fn assign_layers(&mut self, descents: &[Descent], sketch: &Sketch) {
        let (nodes, count) = (&self.graph.nodes, self.graph.nodes.len());
        let mut problem = Problem::new(count * 2);
        for (level, children) in self.children.iter().enumerate() {
            problem.separate(0, count + level, 1, 1);
            let mut row_of_tiles = 0;
            for &node in children {
                if self.is_tile(node) {
                    row_of_tiles += i32::from(row_of_tiles == 0 || sketch.floors[node] == 0);
                    problem.separate(0, node, row_of_tiles, descents.len() as i32 + 1);
                } else {
                    problem.separate(0, node, 1 + if self.is_lead_in(node) { 0 } else { sketch.floors[node] }, 0);
                }
                problem.separate(node, count + level, 1, 0);
            }
        }
        let (lead_ins, others): (Vec<&Descent>, Vec<&Descent>) =
            descents.iter().partition(|it| it.upper.first().is_some_and(|&node| self.is_lead_in(node)));
        for Descent { upper, lower, .. } in others {
            upper
                .first()
                .zip(lower.first())
                .into_iter()
                .for_each(|(&upper, &lower)| problem.separate(upper, lower, 1, 2));
            for &node in &upper[lower.len().min(1).min(upper.len())..] {
                problem.separate(node, count + nodes[node].parent, 1, 1);
            }
            lower[upper.len().min(1).min(lower.len())..].iter().for_each(|&node| problem.separate(0, node, 1, 1));
        }
        lead_ins.iter().for_each(|it| problem.separate(0, it.lower[0], 1, 3));
        let values = problem.solve(&mut 0);
        for node in 0..count {
            let layer = values[node] as usize * 2;
            (self.blocks[node].top, self.blocks[node].bottom, self.last_layers[node]) =
                (layer, layer, values[count + node] as usize * 2);
        }
        for Descent { upper: dot, lower: target, .. } in lead_ins {
            let layer = self.blocks[target[0]].top - 1;
            (self.blocks[dot[0]].top, self.blocks[dot[0]].bottom) = (layer, layer);
        }
    }

    fn cut(&mut self, edge: usize, &Descent { level, upper, lower }: &Descent) {
        if upper.is_empty() && lower.is_empty() {
            return;
        }
        let mut blocks = Vec::new();
        let mut add = |layers: &mut Self, level: usize, top: usize, bottom: usize| {
            blocks.push(layers.blocks.len());
            layers.blocks.push(Block { level, top, bottom, kind: Kind::Line });
        };
        let [first, last] = [upper, lower].map(|path| path.last().copied());
        let [starts_at_leaf, ends_at_leaf] =
            [first, last].map(|node| node.filter(|&node| self.children[node].is_empty()));
        if let Some(node) = first.filter(|_| starts_at_leaf.is_none()) {
            add(self, node, self.last_layers[node], self.last_layers[node]);
        }
        for pair in upper.windows(2).rev() {
            add(self, pair[0], self.blocks[pair[1]].top + 1, self.last_layers[pair[0]]);
        }
        let top = upper.first().map_or(0, |&node| self.blocks[node].top + 1);
        let bottom = lower.first().map_or(self.last_layers[level], |&node| self.blocks[node].top - 1);
        if top <= bottom {
            self.chains[edge].trunk = Some(self.blocks.len());
            add(self, level, top, bottom);
        }
        for pair in lower.windows(2) {
            add(self, pair[0], 0, self.blocks[pair[1]].top - 1);
        }
        if let Some(node) = last.filter(|_| ends_at_leaf.is_none()) {
            add(self, node, 0, 0);
        }
        let blocks: Vec<usize> = starts_at_leaf.into_iter().chain(blocks).chain(ends_at_leaf).gather();
        for pair in blocks.windows(2) {
            // A parent comes before its children, so the outer level is the lesser.
            let level = self.blocks[pair[0]].level.min(self.blocks[pair[1]].level);
            let mut link = Link { edge, level, gap: 0, ends: [pair[0], pair[1]] };
            link.gap = self.blocks[self.holder(&link, 0)].bottom;
            self.chains[edge].links.push(self.links.len());
            self.links.push(link);
        }
    }

    /// A depth-first order, in which a tree has no crossings.
    fn order_as_found(&mut self) {
        let mut below = vec![Vec::new(); self.blocks.len()];
        self.links.iter().rev().for_each(|link| below[self.holder(link, 0)].push(self.holder(link, 1)));
        let mut is_placed = vec![false; self.blocks.len()];
        for level in self.levels().gather::<Vec<_>>() {
            self.orders[level].push(self.blocks.len());
            let bottom = if self.is_turned { self.last_layers[level] } else { 0 };
            self.blocks.push(Block { level, top: 0, bottom, kind: Kind::Title });
        }
        let mut pending: Vec<usize> = (1..below.len()).rev().gather();
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_placed[block], true) {
                self.orders[self.blocks[block].level].push(block);
                pending.extend(&below[block]);
            }
        }
    }
}
