//! Gives each block and each end of a link its horizontal position. All levels are one problem, so that an edge can
//! pass a border without a bend.

use super::graph::{Form, Size};
use super::labels::Label;
use super::layers::{Kind, Layers};
use super::order;
use super::simplex::Problem;
use super::tracks::{self, CLEARANCE};
use crate::lean::Lean;

pub const PADDING: i32 = 12;
pub const LOOP_WIDTH: i32 = 22;
const BETWEEN_NODES: i32 = 24;
const BESIDE_A_LINE: i32 = 16;
const BETWEEN_PORTS: i32 = 18;
const PORT_MARGIN: i32 = 12;
/// How wide a box may grow for two edges on one side, and for each further one.
const GROWTH: [i32; 2] = [260, 110];
/// A step sideways that is shorter than this looks like a slip.
const SLIP: i32 = 40;
/// Moving two lines apart can bring two others together, so it is done up to this often.
const PARTINGS: usize = 4;

// What a pixel of each costs.
const UNIT: i32 = 1 << 12;
const OFF_CENTER: i32 = UNIT;
const PARENT_WIDTH: i32 = 2 * UNIT;
const GROWN_WIDTH: i32 = 4 * UNIT;
const SIDEWAYS: i32 = 6 * UNIT;
const OVERGROWN: i32 = 16 * UNIT;
const OFF_THE_PAGE: i32 = 200 * UNIT;

/// A variable, and a distance from it.
type Anchor = (usize, i32);

pub struct Across<'a> {
    layers: &'a Layers<'a>,
    labels: &'a [Option<Label>],
    /// By node: its least size, or that of its title.
    sizes: &'a [Size],
    pub problem: Problem,
    /// By block: its left and its right.
    sides: Vec<[Anchor; 2]>,
    /// By link.
    ends: Vec<[Anchor; 2]>,
    /// The variables up to this one are positions. The later ones only measure costs.
    last_position: usize,
    /// The sides of points on which edges both come in and go out.
    pub mixed_sides: i32,
}

pub struct Positions {
    /// By block: its left and its right.
    pub sides: Vec<[i32; 2]>,
    /// By link: its upper and its lower end.
    pub ends: Vec<[i32; 2]>,
}

impl<'a> Across<'a> {
    pub fn new(layers: &'a Layers<'a>, labels: &'a [Option<Label>], sizes: &'a [Size]) -> Self {
        let mut problem = Problem::new(0);
        let sides = layers.blocks.iter().enumerate().map(|(block, it)| match it.kind {
            Kind::Title => [(0, 0); 2],
            Kind::Line => [(problem.variable(), 0); 2],
            Kind::Node if matches!(layers.graph.nodes[block].form, Form::Point | Form::LeadIn) => {
                let (middle, width) = (problem.variable(), sizes[block].width);
                [(middle, -(width / 2)), (middle, width - width / 2)]
            }
            Kind::Node => [(problem.variable(), 0), (problem.variable(), 0)],
        });
        let sides: Vec<[Anchor; 2]> = sides.gather();
        let ends = layers.links.iter().map(|link| {
            link.ends.map(|block| {
                let [(left, _), (right, _)] = sides[block];
                (if left == right { left } else { problem.variable() }, 0)
            })
        });
        let ends: Vec<[Anchor; 2]> = ends.gather();
        let last_position = problem.variable();
        problem.separate(0, last_position, 0, 0);
        let mut across = Self { layers, labels, sizes, problem, sides, ends, last_position, mixed_sides: 0 };
        let reaches = across.add_nodes();
        layers.levels().for_each(|level| across.add_level(level, &reaches));
        across
    }

    /// Asks for straight links, on a page that is no wider than `width` if that can be.
    pub fn add_wishes(&mut self, width: Option<i32>) {
        for chain in &self.layers.chains {
            // With unequal weights, an edge that must bend does so once.
            for (index, &link) in (0..).zip(&chain.links) {
                self.problem.attract(self.ends[link], SIDEWAYS + index % 3 * UNIT);
            }
        }
        width.into_iter().for_each(|width| self.problem.tether(0, self.sides[0][1].0, width, OFF_THE_PAGE));
    }

    /// The best positions, with slips straightened and with what is free to move in the middle of its room.
    pub fn polished(&mut self) -> Vec<i32> {
        let draft = self.positions(&self.problem.solve(&mut 0));
        for (&ends, [upper, lower]) in self.ends.iter().zip(draft.ends) {
            if (upper - lower).abs() < SLIP {
                self.problem.attract(ends, if upper == lower { 2 * OVERGROWN } else { OVERGROWN + GROWN_WIDTH });
            }
        }
        let mut partings = 0;
        loop {
            let values = self.problem.solve_centered(self.last_position - 1, self.sides[0][1].0);
            let overlaps = tracks::assign(self.layers, &self.positions(&values).ends).overlaps;
            if overlaps.is_empty() || partings == PARTINGS {
                return values;
            }
            overlaps.into_iter().for_each(|links| self.part(links, &values));
            partings += 1;
        }
    }

    /// Two links that swap places overlap on any tracks, so their ends must move. They keep the order that they have in
    /// `values`, as all constraints do, so no cycle forms.
    fn part(&mut self, [upper, lower]: [usize; 2], values: &[i32]) {
        let (a, b) = (self.ends[upper][1], self.ends[lower][0]);
        let (left, right) = if (values[a.0], a.0) < (values[b.0], b.0) { (a, b) } else { (b, a) };
        self.problem.separate(left.0, right.0, (CLEARANCE + left.1 - right.1).max(1), 0);
    }

    pub fn positions(&self, values: &[i32]) -> Positions {
        let at = |&[(a, from_a), (b, from_b)]: &[Anchor; 2]| [values[a] + from_a, values[b] + from_b];
        Positions { sides: self.sides.iter().map(at).gather(), ends: self.ends.iter().map(at).gather() }
    }

    /// Returns, by node, the room that its edges need to its left and to its right.
    fn add_nodes(&mut self) -> Vec<[i32; 2]> {
        let (layers, places) = (self.layers, order::positions(self.layers));
        let (nodes, count) = (&layers.graph.nodes, layers.graph.nodes.len());
        // By node and end: the links there, from left to right.
        let mut ports: Vec<[Vec<usize>; 2]> = vec![Default::default(); count];
        for (index, link) in layers.links.iter().enumerate() {
            for end in (0..2).filter(|&end| link.ends[end] < count) {
                let (links, far) =
                    (&mut ports[link.ends[end]][end], |link: usize| places[layers.links[link].ends[1 - end]]);
                links.insert(links.partition_point(|&other| far(other) <= far(index)), index);
            }
        }
        let mut reaches = vec![[0; 2]; count];
        for edge in layers.graph.edges.iter().filter(|edge| edge.from == edge.to) {
            reaches[edge.from][1] = LOOP_WIDTH + edge.label.map_or(0, |label| label.width + 4);
        }
        for (node, ports) in ports.iter().enumerate() {
            match nodes[node].form {
                Form::LeadIn => {}
                Form::Point => (0..2).for_each(|end| self.add_point_side(node, end, &ports[end], &mut reaches[node])),
                Form::Box | Form::Tiled => self.add_box(node, ports),
            }
        }
        reaches
    }

    fn add_box(&mut self, node: usize, ports: &[Vec<usize>; 2]) {
        let (problem, [(left, _), (right, _)], width) = (&mut self.problem, self.sides[node], self.sizes[node].width);
        if self.layers.is_tile(node) || !self.layers.children[node].is_empty() {
            problem.separate(left, right, width, PARENT_WIDTH);
        } else {
            problem.separate(left, right, width, GROWN_WIDTH);
            let most = ports[0].len().max(ports[1].len()) as i32;
            let limit = if most < 2 { 0 } else { GROWTH[0] + (most - 2) * GROWTH[1] };
            problem.tether(left, right, width.max(limit), OVERGROWN);
        }
        for (end, links) in ports.iter().enumerate() {
            let [first, .., last] = [links.first(), links.last()].map(|link| link.map(|&link| self.ends[link][end].0));
            let Some((first, last)) = first.zip(last) else { continue };
            problem.separate(left, first, PORT_MARGIN, 0);
            problem.separate(last, right, PORT_MARGIN, 0);
            for pair in links.windows(2) {
                problem.separate(self.ends[pair[0]][end].0, self.ends[pair[1]][end].0, BETWEEN_PORTS, 0);
            }
            let margin = (width / (links.len() as i32 + 1)).max(PORT_MARGIN);
            problem.attract([(left, margin), (first, 0)], OFF_CENTER);
            problem.attract([(right, -margin), (last, 0)], OFF_CENTER);
        }
    }

    /// Edges that come in must not run together with those that go out. So they step aside, to meet the point's flank.
    fn add_point_side(&mut self, node: usize, end: usize, links: &[usize], reach: &mut [i32; 2]) {
        let comes_in = |&&link: &&usize| self.layers.comes_in(&self.layers.links[link], end);
        let incoming: Vec<usize> = links.iter().filter(comes_in).copied().gather();
        if !incoming.is_empty() && incoming.len() < links.len() {
            let side = usize::from(incoming[0] != links[0]);
            let offset = self.sides[node][side].1 + [-BETWEEN_PORTS, BETWEEN_PORTS][side];
            incoming.iter().for_each(|&link| self.ends[link][end].1 = offset);
            reach[side] = reach[side].max(BETWEEN_PORTS);
            self.mixed_sides += 1;
        }
    }

    /// Keeps the blocks of each shelf of each layer apart.
    fn add_level(&mut self, level: usize, reaches: &[[i32; 2]]) {
        let (layers, [(border, _), (far_border, _)]) = (self.layers, self.sides[level]);
        let is_tiled = layers.graph.nodes[level].form == Form::Tiled;
        let between_nodes = if is_tiled { PADDING } else { BETWEEN_NODES };
        // The rightmost thing so far on each shelf, which is at first the border.
        let mut last = vec![((border, 0), Kind::Title); (layers.last_layers[level] + 1) * 2];
        let mut gaps: Vec<(usize, usize, i32, bool)> = Vec::new();
        let mut keep = |((before, reach), was): (Anchor, Kind), (after, start): Anchor, kind: Kind| {
            let (space, is_by_a_tile) = match (was, kind) {
                (Kind::Node, Kind::Node) => (between_nodes, is_tiled),
                (Kind::Node, Kind::Title) | (Kind::Title, Kind::Node) => (PADDING, is_tiled),
                (Kind::Title, Kind::Title) => (if reach > 0 && !layers.is_turned { PADDING } else { 0 }, false),
                (Kind::Node, Kind::Line) | (Kind::Line, Kind::Node) => (BESIDE_A_LINE, is_tiled),
                _ => (BESIDE_A_LINE, false),
            };
            let distance = reach + space - start;
            match gaps.iter_mut().rev().take_while(|it| it.1 == after).find(|it| it.0 == before) {
                Some(known) => known.2 = known.2.max(distance),
                None => gaps.push((before, after, distance, is_by_a_tile)),
            }
        };
        for &block in &layers.orders[level] {
            let (it, [left, right]) = (&layers.blocks[block], self.sides[block]);
            for (shelf, last) in (it.top * 2..).zip(&mut last[it.top * 2..it.bottom * 2 + 2]) {
                let [before, after] = match (it.kind, self.labels[block]) {
                    (Kind::Title, _) => {
                        last.0.1 = self.sizes[level].width - if layers.is_turned { PADDING / 2 } else { 0 };
                        continue;
                    }
                    (Kind::Node, _) => reaches[block],
                    (_, Some(label)) if label.layer * 2 + label.shelf == shelf => [label.size.width / 2; 2],
                    _ => [0; 2],
                };
                let former = std::mem::replace(last, ((right.0, right.1 + after), it.kind));
                keep(former, (left.0, left.1 - before), it.kind);
            }
        }
        last.into_iter().for_each(|former| keep(former, (far_border, 0), Kind::Title));
        for (before, after, distance, is_by_a_tile) in gaps {
            self.problem.separate(before, after, distance, if is_by_a_tile { 2 * PARENT_WIDTH } else { 0 });
        }
    }
}
