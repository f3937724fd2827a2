//! Gives each block its size and its position within its level, from the innermost level out.

use super::graph::{Form, Size};
use super::layers::{Kind, Layers};
use super::order;
use super::simplex::Problem;
use crate::lean::Lean;
use crate::ordered::{Map, sort_by_key};

const PADDING: i32 = 12;
const BETWEEN_NODES: i32 = 20;
const BESIDE_A_LINE: i32 = 13;
/// Between the ends of edges on one side of a node.
const BETWEEN_PORTS: i32 = 12;
/// Straight room for an arrowhead above and below a node.
const ARROW: i32 = 8;
pub const LOOP_WIDTH: i32 = 26;

pub struct Placement {
    /// By block: its middle, from the left of its level.
    pub xs: Vec<i32>,
    /// By node.
    pub sizes: Vec<Size>,
    /// By link: where each end is, from the left of the link's level.
    pub link_xs: Vec<[i32; 2]>,
    /// By level and layer: its top and bottom, from the top of the level.
    pub bands: Vec<Vec<(i32, i32)>>,
}

struct Placer<'a> {
    layers: &'a Layers<'a>,
    /// By node: the label of its loop, if it has one.
    loops: Vec<Option<Size>>,
    /// By node and side: the links that end there, from left to right.
    ports: Map<(usize, usize), Vec<usize>>,
    /// By link: where each end is, from the middle of the block that holds it.
    offsets: Vec<[i32; 2]>,
    placed: Placement,
}

pub fn place(layers: &Layers) -> Placement {
    let (graph, positions) = (layers.graph, order::positions(layers));
    let mut placer = Placer {
        layers,
        loops: vec![None; graph.nodes.len()],
        ports: Map::new(),
        offsets: vec![[0; 2]; layers.links.len()],
        placed: Placement {
            xs: vec![0; layers.blocks.len()],
            sizes: graph.nodes.iter().map(|node| node.size).gather(),
            link_xs: vec![[0; 2]; layers.links.len()],
            bands: vec![Vec::new(); graph.nodes.len()],
        },
    };
    for edge in graph.edges.iter().filter(|edge| edge.from == edge.to) {
        placer.loops[edge.from] = Some(edge.label.unwrap_or_default());
    }
    let mut links_of = vec![Vec::new(); graph.nodes.len()];
    for (index, link) in layers.links.iter().enumerate() {
        links_of[link.level].push(index);
        for (end, &block) in link.ends.iter().enumerate() {
            if graph.nodes.get(block).is_some_and(|node| node.form == Form::Box) {
                placer.ports.get_or_default((block, end)).push(index);
            }
        }
    }
    for ((node, end), mut links) in std::mem::take(&mut placer.ports) {
        sort_by_key(&mut links, |&link| positions[layers.links[link].ends[1 - end]]);
        let width = &mut placer.placed.sizes[node].width;
        *width = (*width).max((links.len() as i32 + 1) * BETWEEN_PORTS);
        placer.ports.insert((node, end), links);
    }
    for (&(node, end), links) in &placer.ports {
        let (count, width) = (links.len() as i32, placer.placed.sizes[node].width);
        for (index, &link) in (0..).zip(links) {
            placer.offsets[link][end] = (index * 2 + 1 - count) * width / (count * 2 + 2);
        }
    }
    for level in layers.levels().rev() {
        placer.place_across(level, &links_of[level]);
        placer.straighten(level, &links_of[level]);
        placer.place_down(level, &links_of[level]);
    }
    placer.placed
}

impl Placer<'_> {
    /// What `block` takes up in `layer`: to the left of its middle, to the right, and from top to bottom.
    fn extent(&self, block: usize, layer: usize) -> (i32, i32, i32) {
        let (graph, block) = (self.layers.graph, &self.layers.blocks[block]);
        let (size, beside) = match block.kind {
            Kind::Title => (graph.nodes[block.level].size, None),
            Kind::Node(node) => (self.placed.sizes[node], self.loops[node]),
            Kind::Line(edge, label) => {
                (graph.edges[edge].label.filter(|_| label == Some(layer)).unwrap_or_default(), None)
            }
        };
        let (left, right) = (size.width / 2, size.width - size.width / 2);
        beside.map_or((left, right, size.height), |label| {
            (left, right + LOOP_WIDTH + label.width, size.height.max(label.height))
        })
    }

    /// The least distances between neighbours, by their variables: 0 is the left border, then come the
    /// blocks in order, then the right border.
    fn separations(&self, level: usize) -> Map<(usize, usize), i32> {
        let (blocks, order) = (&self.layers.blocks, &self.layers.orders[level]);
        let mut separations = Map::new();
        let mut require = |pair, distance: i32| {
            let known = separations.get_or_insert_with(pair, || distance);
            *known = distance.max(*known);
        };
        // For each layer: the last variable so far, its reach to the right, and whether it is a node.
        let mut last = vec![(0, 0, false); self.layers.last_layers[level] + 1];
        for (variable, &block) in (1..).zip(order) {
            let is_node = matches!(blocks[block].kind, Kind::Node(_));
            let (top, bottom) = (blocks[block].top, blocks[block].bottom);
            for (layer, last) in (top..).zip(&mut last[top..=bottom]) {
                let (left, right, _) = self.extent(block, layer);
                let (before, reach, was_node) = std::mem::replace(last, (variable, right, is_node));
                let space = match before {
                    0 => PADDING,
                    _ if is_node && was_node => BETWEEN_NODES,
                    _ => BESIDE_A_LINE,
                };
                require((before, variable), reach + space + left);
            }
        }
        last.into_iter().for_each(|(before, reach, _)| require((before, order.len() + 1), reach + PADDING));
        separations
    }

    fn place_across(&mut self, level: usize, links: &[usize]) {
        let (layers, order) = (self.layers, &self.layers.orders[level]);
        let variables: Map<usize, usize> = order.iter().copied().zip(1..).gather();
        let (separations, border) = (self.separations(level), order.len() + 1);
        let mut problem = Problem::new(border + 1);
        separations.iter().for_each(|(&(before, after), &distance)| problem.separate(before, after, distance, 0));
        problem.separate(0, border, 0, 3);
        problem.separate(0, 1, 0, 1);

        // By variable: the others that pull at it, each with the offset at which their link would be straight.
        let mut pulls = vec![Vec::new(); border + 1];
        for &index in links {
            let link = &layers.links[index];
            let [a, b] = [0, 1].map(|end| {
                let holder = layers.holder(link, end);
                if holder != link.ends[end] {
                    self.offsets[index][end] = self.placed.xs[link.ends[end]] - self.placed.sizes[holder].width / 2;
                }
                (variables[&holder], self.offsets[index][end])
            });
            problem.attract([a, b], 2);
            pulls[a.0].push((b.0, b.1 - a.1));
            pulls[b.0].push((a.0, a.1 - b.1));
        }
        let mut xs = problem.solve();
        center(&mut xs[..=border], &separations, &pulls);
        order.iter().zip(&xs[1..]).for_each(|(&block, &x)| self.placed.xs[block] = x);
        self.placed.sizes[level].width = xs[border];
    }

    /// Slides the ends of links along the sides of their nodes, towards their other ends.
    fn straighten(&mut self, level: usize, links: &[usize]) {
        let (layers, placed) = (self.layers, &mut self.placed);
        for &link in links {
            placed.link_xs[link] =
                [0, 1].map(|end| placed.xs[layers.holder(&layers.links[link], end)] + self.offsets[link][end]);
        }
        for (&(node, end), links) in
            layers.children[level].iter().concat_map(|&node| self.ports.range((node, 0)..(node + 1, 0)))
        {
            let reach = placed.sizes[node].width / 2 - BETWEEN_PORTS;
            let mut least = placed.xs[node] - reach;
            for (index, &link) in links.iter().enumerate() {
                let most = placed.xs[node] + reach - (links.len() - 1 - index) as i32 * BETWEEN_PORTS;
                placed.link_xs[link][end] = placed.link_xs[link][1 - end].min(most).max(least);
                least = placed.link_xs[link][end] + BETWEEN_PORTS;
            }
        }
    }

    fn place_down(&mut self, level: usize, links: &[usize]) {
        let (layers, count) = (self.layers, self.layers.last_layers[level] + 1);
        let (mut heights, mut gaps) = (vec![0; count], vec![0; count]);
        for &block in &layers.orders[level] {
            let has_arrows = matches!(layers.blocks[block].kind, Kind::Node(node) if !layers.is_lead_in(node));
            let (top, bottom) = (layers.blocks[block].top, layers.blocks[block].bottom);
            for (layer, height) in (top..).zip(&mut heights[top..=bottom]) {
                *height = (*height).max(self.extent(block, layer).2 + if has_arrows { ARROW * 2 } else { 0 });
            }
        }
        for &link in links {
            let ([upper, lower], gap) = (self.placed.link_xs[link], &mut gaps[layers.links[link].gap]);
            *gap = (*gap).max(8 + ((upper - lower).abs() * 12).isqrt().min(90));
        }
        let mut y = 4;
        for (height, gap) in heights.into_iter().zip(gaps) {
            self.placed.bands[level].push((y, y + height));
            y += height + gap;
        }
        self.placed.sizes[level].height = y + 4;
        if layers.graph.nodes[level].form == Form::Row {
            for &node in &layers.children[level] {
                let (top, bottom) = self.placed.bands[level][layers.blocks[node].top];
                self.placed.sizes[node].height = bottom - top - ARROW * 2;
            }
        }
    }
}

/// Where several positions cost the same, takes the middle one.
fn center(xs: &mut [i32], separations: &Map<(usize, usize), i32>, pulls: &[Vec<(usize, i32)>]) {
    let (border, mut neighbours) = (xs.len() - 1, vec![Vec::new(); xs.len()]);
    for (&(before, after), &distance) in separations {
        neighbours[before].push((after, -distance));
        neighbours[after].push((before, distance));
    }
    for variable in (0..4).concat_map(|_| (2..border).chain((2..border).rev())) {
        let mut wanted: Vec<i32> = pulls[variable].iter().map(|&(other, offset)| xs[other] + offset).gather();
        sort_by_key(&mut wanted, |&it| it);
        let count = wanted.len();
        let middle = if count == 0 { xs[border] / 2 } else { (wanted[(count - 1) / 2] + wanted[count / 2]) / 2 };
        xs[variable] = neighbours[variable].iter().fold(middle, |x, &(other, distance)| {
            if other < variable { x.max(xs[other] + distance) } else { x.min(xs[other] + distance) }
        });
    }
}
