//! Gives each node a layer, and cuts each edge into straight lines and the links between them.
//!
//! In a level, layer 0 holds the title, nodes lie in the even layers after it, and labels in the odd ones.

use std::collections::VecDeque;

use super::dice::Dice;
use super::graph::{Form, Graph};
use super::simplex::Problem;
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
    Node(usize),
    /// With the edge, and the layer of its label if this line carries that.
    Line(usize, Option<usize>),
}

/// A piece of an edge in the gap below layer `gap`. An end is a block of `level`, or a line that
/// reaches the border of a node in it.
pub struct Link {
    pub level: usize,
    pub gap: usize,
    pub ends: [usize; 2],
}

/// An edge from top to bottom, which may be against its direction.
#[derive(Default)]
pub struct Chain {
    pub is_reversed: bool,
    pub blocks: Vec<usize>,
    pub links: Vec<usize>,
}

/// Node `n` is block `n`. The vectors of levels are by node, and empty for one without children.
pub struct Layers<'a> {
    pub graph: &'a Graph,
    pub children: Vec<Vec<usize>>,
    pub last_layers: Vec<usize>,
    pub blocks: Vec<Block>,
    pub links: Vec<Link>,
    pub chains: Vec<Chain>,
    /// The blocks of each level from left to right, the title first.
    pub orders: Vec<Vec<usize>>,
}

/// Where an edge turns: the innermost level around both ends, and the nodes below it on the way to each.
struct Span {
    level: usize,
    /// Outermost first. One is empty if that end is the level itself.
    paths: [Vec<usize>; 2],
}

impl<'a> Layers<'a> {
    /// `dice` and `is_breadth_first` vary which edges point up.
    pub(super) fn new(graph: &'a Graph, mut dice: Option<&mut Dice>, is_breadth_first: bool) -> Self {
        let count = graph.nodes.len();
        let blocks = graph.nodes.iter().enumerate().map(|(node, it)| Block {
            level: it.parent,
            top: 0,
            bottom: 0,
            kind: Kind::Node(node),
        });
        let mut layers = Self {
            graph,
            children: vec![Vec::new(); count],
            last_layers: vec![0; count],
            blocks: blocks.gather(),
            links: Vec::new(),
            chains: Vec::new(),
            orders: vec![Vec::new(); count],
        };
        (1..count).for_each(|node| layers.children[graph.nodes[node].parent].push(node));

        let mut spans: Vec<Span> = graph.edges.iter().map(|edge| span(graph, edge.from, edge.to)).gather();
        let mut successors = vec![Vec::new(); count];
        for Span { paths: [from, to], .. } in &spans {
            from.first().zip(to.first()).into_iter().for_each(|(&from, &to)| successors[from].push(to));
        }
        dice.iter_mut().for_each(|dice| successors.iter_mut().for_each(|nodes| dice.shuffle(nodes)));
        let places = layers.top_down_places(&successors, is_breadth_first);
        for Span { paths, .. } in &mut spans {
            let is_reversed =
                paths[0].first().zip(paths[1].first()).is_some_and(|(&from, &to)| places[from] > places[to]);
            paths.rotate_left(usize::from(is_reversed));
            layers.chains.push(Chain { is_reversed, ..Chain::default() });
        }
        layers.assign_layers(&spans);
        spans.iter().enumerate().for_each(|(edge, span)| layers.cut(edge, span));
        layers.order_as_found();
        layers
    }

    pub fn levels(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.children.len()).filter(|&node| !self.children[node].is_empty())
    }

    pub fn is_lead_in(&self, node: usize) -> bool {
        self.graph.nodes[node].form == Form::LeadIn
    }

    /// The block of `link`'s level that holds one of its ends.
    pub fn holder(&self, link: &Link, end: usize) -> usize {
        let block = link.ends[end];
        if self.blocks[block].level == link.level { block } else { self.blocks[block].level }
    }

    /// A number for each node. Edges between siblings point down if it grows along them.
    fn top_down_places(&self, successors: &[Vec<usize>], is_breadth_first: bool) -> Vec<isize> {
        let (mut places, mut is_seen, mut count) =
            (vec![isize::MIN; successors.len()], vec![false; successors.len()], 0);
        for start in (1..successors.len()).filter(|&node| !self.is_lead_in(node)) {
            let mut pending = VecDeque::from_iter((!std::mem::replace(&mut is_seen[start], true)).then_some(start));
            while let Some(&node) = if is_breadth_first { pending.front() } else { pending.back() } {
                if let Some(&next) = successors[node].iter().find(|&&next| !is_seen[next]) {
                    is_seen[next] = true;
                    pending.push_back(next);
                    continue;
                }
                count += 1;
                places[node] = if is_breadth_first { count } else { -count };
                if is_breadth_first {
                    pending.pop_front()
                } else {
                    pending.pop_back()
                };
            }
        }
        places
    }

    /// Makes edges as short as they can be. All levels are solved at once: each has a variable for its
    /// bottom border, and variable 0 is the top border of every one.
    fn assign_layers(&mut self, spans: &[Span]) {
        let (nodes, count) = (&self.graph.nodes, self.graph.nodes.len());
        let mut problem = Problem::new(count * 2);
        for (node, it) in nodes.iter().enumerate() {
            problem.separate(0, count + node, 1, 1);
            if node > 0 {
                problem.separate(0, node, 1, 0);
                problem.separate(node, count + it.parent, 1, 0);
            }
        }
        let (lead_ins, others): (Vec<&Span>, Vec<&Span>) =
            spans.iter().partition(|span| span.paths[0].first().is_some_and(|&node| self.is_lead_in(node)));
        for Span { paths: [upper, lower], .. } in others {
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
        lead_ins.iter().for_each(|span| problem.separate(0, span.paths[1][0], 1, 3));
        let values = problem.solve();
        for node in 0..count {
            let layer = values[node] as usize * 2;
            (self.blocks[node].top, self.blocks[node].bottom, self.last_layers[node]) =
                (layer, layer, values[count + node] as usize * 2);
        }
        for Span { paths: [dot, target], .. } in lead_ins {
            let layer = self.blocks[target[0]].top - 1;
            (self.blocks[dot[0]].top, self.blocks[dot[0]].bottom) = (layer, layer);
        }
    }

    fn cut(&mut self, edge: usize, Span { level, paths: [upper, lower] }: &Span) {
        if upper.is_empty() && lower.is_empty() {
            return;
        }
        let mut blocks = Vec::new();
        let mut add = |layers: &mut Self, level: usize, top: usize, bottom: usize, label: Option<usize>| {
            blocks.push(layers.blocks.len());
            layers.blocks.push(Block { level, top, bottom, kind: Kind::Line(edge, label) });
        };
        let [first, last] = [upper, lower].map(|path| path.last().copied());
        let [starts_at_leaf, ends_at_leaf] =
            [first, last].map(|node| node.filter(|&node| self.children[node].is_empty()));
        if let Some(node) = first.filter(|_| starts_at_leaf.is_none()) {
            add(self, node, self.last_layers[node], self.last_layers[node], None);
        }
        for pair in upper.windows(2).rev() {
            add(self, pair[0], self.blocks[pair[1]].top + 1, self.last_layers[pair[0]], None);
        }
        let top = upper.first().map_or(0, |&node| self.blocks[node].top + 1);
        let bottom = lower.first().map_or(self.last_layers[*level], |&node| self.blocks[node].top - 1);
        if top <= bottom {
            let middle = ((top + bottom) / 2).saturating_sub(1) | 1;
            add(self, *level, top, bottom, Some(middle.max(top | 1)));
        }
        for pair in lower.windows(2) {
            add(self, pair[0], 0, self.blocks[pair[1]].top - 1, None);
        }
        if let Some(node) = last.filter(|_| ends_at_leaf.is_none()) {
            add(self, node, 0, 0, None);
        }
        let blocks: Vec<usize> = starts_at_leaf.into_iter().chain(blocks).chain(ends_at_leaf).gather();
        for pair in blocks.windows(2) {
            // A parent comes before its children, so the outer level is the lesser.
            let level = self.blocks[pair[0]].level.min(self.blocks[pair[1]].level);
            let mut link = Link { level, gap: 0, ends: [pair[0], pair[1]] };
            link.gap = self.blocks[self.holder(&link, 0)].bottom;
            self.chains[edge].links.push(self.links.len());
            self.links.push(link);
        }
        self.chains[edge].blocks = blocks;
    }

    /// A depth-first order, in which a tree has no crossings.
    fn order_as_found(&mut self) {
        let mut below = vec![Vec::new(); self.blocks.len()];
        self.links.iter().rev().for_each(|link| below[self.holder(link, 0)].push(self.holder(link, 1)));
        let mut is_placed = vec![false; self.blocks.len()];
        for level in self.levels().gather::<Vec<_>>() {
            self.orders[level].push(self.blocks.len());
            self.blocks.push(Block { level, top: 0, bottom: 0, kind: Kind::Title });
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

fn span(graph: &Graph, mut from: usize, mut to: usize) -> Span {
    let mut paths = [Vec::new(), Vec::new()];
    while from != to {
        let (end, node) = if from > to { (0, &mut from) } else { (1, &mut to) };
        paths[end].insert(0, *node);
        *node = graph.nodes[*node].parent;
    }
    Span { level: from, paths }
}
