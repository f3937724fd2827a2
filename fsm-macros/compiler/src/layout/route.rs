//! Gives each layer its height, and turns it all into boxes and routes on the page.

use super::across::{LOOP_WIDTH, PADDING, Positions};
use super::graph::{Drawing, Edge, Form, Point, Rect, Route, Size};
use super::labels::Label;
use super::layers::{Chain, Kind, Layers};
use super::tracks::Tracks;
use crate::lean::Lean;

/// The straight piece between a node and the first bend or label, with room for an arrowhead.
const STEM: i32 = 17;
const BETWEEN_TRACKS: i32 = 12;
const BETWEEN_SHELVES: i32 = 4;
const LOOP_HEIGHT: i32 = 16;

/// A layer, measured from the top of its level.
#[derive(Clone, Copy, Default)]
struct Band {
    top: i32,
    shelves: [i32; 2],
    /// The first track below it.
    track: i32,
}

pub struct Page<'a> {
    pub layers: &'a Layers<'a>,
    pub labels: &'a [Option<Label>],
    pub sizes: &'a [Size],
    pub positions: &'a Positions,
    pub tracks: &'a Tracks,
}

impl Band {
    fn height(self) -> i32 {
        self.shelves[0] + self.shelves[1]
    }
}

impl Page<'_> {
    pub fn draw(&self) -> Drawing {
        let (layers, edges) = (self.layers, &self.layers.graph.edges);
        let mut heights: Vec<i32> = self.sizes.iter().map(|size| size.height).gather();
        let mut bands = vec![Vec::new(); heights.len()];
        for level in layers.levels().rev() {
            (bands[level], heights[level]) = self.stack(level, &heights);
        }
        let mut boxes: Vec<Rect> = Vec::new();
        for (node, block) in layers.blocks[..heights.len()].iter().enumerate() {
            let (band, [left, right]) = (bands[block.level][block.top], self.positions.sides[node]);
            let height = if layers.is_tile(node) { band.height() } else { heights[node] };
            let above = (band.height() - height) / if layers.is_lead_in(node) { 1 } else { 2 };
            let top = if node == 0 { 0 } else { boxes[block.level].top + band.top + above };
            boxes.push(Rect { left, top, size: Size { width: right - left, height } });
        }
        let routes = edges.iter().zip(&layers.chains).map(|(edge, chain)| {
            if edge.from == edge.to { looped(edge, boxes[edge.from]) } else { self.route(edge, chain, &boxes, &bands) }
        });
        Drawing { routes: routes.gather(), boxes }
    }

    /// The bands of a level, and its height.
    fn stack(&self, level: usize, heights: &[i32]) -> (Vec<Band>, i32) {
        let (layers, last) = (self.layers, self.layers.last_layers[level]);
        let (mut bands, mut stems) = (vec![Band::default(); last + 1], vec![0; last + 1]);
        let mut fit = |layer: usize, shelf: usize, height: i32| {
            bands[layer].shelves[shelf] = bands[layer].shelves[shelf].max(height);
        };
        for &block in &layers.orders[level] {
            match (layers.blocks[block].kind, self.labels[block]) {
                (Kind::Title, _) if !layers.is_turned => fit(0, 0, self.sizes[level].height),
                (Kind::Node, _) => fit(layers.blocks[block].top, 0, heights[block]),
                (_, Some(label)) => fit(label.layer, label.shelf, label.size.height + BETWEEN_SHELVES),
                _ => {}
            }
        }
        for edge in layers.graph.edges.iter().filter(|it| it.from == it.to && layers.blocks[it.from].level == level) {
            fit(layers.blocks[edge.from].top, 0, edge.label.map_or(0, |label| label.height));
        }
        for link in layers.links.iter().filter(|link| link.level == level) {
            let needs_stem = |&end: &usize| {
                layers.holder(link, end) < heights.len() && layers.blocks[layers.holder(link, end)].top % 2 == 0
            };
            let stem = if (0..2).any(|end| needs_stem(&end)) { STEM } else { BETWEEN_SHELVES };
            stems[link.gap] = stems[link.gap].max(stem);
        }
        let mut y = 0;
        for (gap, band) in bands.iter_mut().enumerate() {
            let tracks = self.tracks.counts[level][gap] * BETWEEN_TRACKS;
            band.top = y;
            // Nodes lie in even layers, and their side of a gap gets the stem.
            band.track = y + band.height() + if gap % 2 == 0 { stems[gap] } else { BETWEEN_TRACKS };
            y += band.height() + if gap == last { 0 } else { stems[gap].max(PADDING / 2) + tracks };
        }
        let spare = (self.sizes[level].height + PADDING - y).max(0);
        for band in &mut bands {
            (band.top, band.track) = (band.top + spare / 2, band.track + spare / 2);
        }
        (bands, y + spare)
    }

    fn route(&self, edge: &Edge, chain: &Chain, boxes: &[Rect], bands: &[Vec<Band>]) -> Route {
        let (layers, xs) = (self.layers, &self.positions.ends);
        let (first, last) = (chain.links[0], chain.links[chain.links.len() - 1]);
        let (upper, lower) = if chain.is_reversed { (edge.to, edge.from) } else { (edge.from, edge.to) };
        // An edge between a box and something inside it meets the other border of that box.
        let start = if layers.links[first].level == upper { boxes[upper].top } else { boxes[upper].bottom() };
        let end = if layers.links[last].level == lower { boxes[lower].bottom() } else { boxes[lower].top };
        let mut points = self.meeting(upper, boxes[upper], Point { x: xs[first][0], y: start });
        for &index in chain.links.iter().filter(|&&link| xs[link][0] != xs[link][1]) {
            let link = &layers.links[index];
            let y = boxes[link.level].top + bands[link.level][link.gap].track;
            points.extend(xs[index].map(|x| Point { x, y: y + self.tracks.of_link[index] * BETWEEN_TRACKS }));
        }
        points.extend(self.meeting(lower, boxes[lower], Point { x: xs[last][1], y: end }).into_iter().rev());
        if chain.is_reversed {
            points.reverse();
        }
        let label = chain.trunk.and_then(|trunk| {
            let (Label { layer, shelf, size }, level) = (self.labels[trunk]?, layers.blocks[trunk].level);
            let band = bands[level][layer];
            let y = boxes[level].top + band.top + band.shelves[0] * shelf as i32 + band.shelves[shelf] / 2;
            Some(Rect::around(Point { x: self.positions.sides[trunk][0], y }, size))
        });
        Route { points, label }
    }

    /// The way from a node to the upright line that passes through `port`.
    fn meeting(&self, node: usize, rect: Rect, port: Point) -> Vec<Point> {
        let middle = rect.middle();
        if self.layers.graph.nodes[node].form != Form::Point || port.x == middle.x {
            return vec![port];
        }
        vec![Point { x: port.x.clamp(rect.left, rect.right()), ..middle }, Point { x: port.x, ..middle }]
    }
}

/// That of a tall box lies near its title, and so beside none of its children.
fn looped(edge: &Edge, node: Rect) -> Route {
    let highest = node.top + edge.label.map_or(0, |label| label.height / 2) + LOOP_HEIGHT;
    let (x, y, half) = (node.right(), node.middle().y.min(highest), LOOP_HEIGHT / 2);
    let points = [(0, -half), (LOOP_WIDTH, -half), (LOOP_WIDTH, half), (0, half)];
    Route {
        points: points.map(|(dx, dy)| Point { x: x + dx, y: y + dy }).into(),
        label: edge.label.map(|size| Rect { left: x + LOOP_WIDTH + 2, top: y - size.height / 2, size }),
    }
}
