//! Turns positions within levels into boxes and routes on the page.

use super::graph::{Drawing, Edge, Graph, Point, Rect, Route, Size};
use super::layers::{Chain, Kind, Layers};
use super::place::{self, LOOP_WIDTH, Placement};
use crate::lean::Lean;

pub fn draw(graph: &Graph, layers: &Layers) -> Drawing {
    let mut page = Page { layers, placed: place::place(layers), boxes: Vec::new() };
    page.boxes.push(Rect { left: 0, top: 0, size: page.placed.sizes[0] });
    for node in 1..graph.nodes.len() {
        page.boxes.push(page.around(node, layers.blocks[node].top, page.placed.sizes[node]));
    }
    let routes = graph
        .edges
        .iter()
        .zip(&layers.chains)
        .map(|(edge, chain)| if edge.from == edge.to { page.looped(edge) } else { page.route(edge, chain) });
    Drawing { routes: routes.gather(), boxes: page.boxes }
}

struct Page<'a> {
    layers: &'a Layers<'a>,
    placed: Placement,
    boxes: Vec<Rect>,
}

impl Page<'_> {
    /// A rectangle with its middle on `block`, in `layer`.
    fn around(&self, block: usize, layer: usize, size: Size) -> Rect {
        let level = self.layers.blocks[block].level;
        let (outer, (top, bottom)) = (self.boxes[level], self.placed.bands[level][layer]);
        Rect {
            left: outer.left + self.placed.xs[block] - size.width / 2,
            top: outer.top + (top + bottom - size.height) / 2,
            size,
        }
    }

    fn looped(&self, edge: &Edge) -> Route {
        let (x, y) = (self.boxes[edge.from].right(), self.boxes[edge.from].middle().y);
        let points = [(0, -6), (LOOP_WIDTH + 2, -16), (LOOP_WIDTH + 2, 16), (0, 6)]
            .map(|(dx, dy)| Point { x: x + dx, y: y + dy });
        Route {
            points: points.into(),
            label: edge.label.map(|size| Rect { left: x + LOOP_WIDTH, top: y - size.height / 2, size }),
        }
    }

    fn route(&self, edge: &Edge, chain: &Chain) -> Route {
        let mut points = Vec::new();
        for &index in &chain.links {
            let link = &self.layers.links[index];
            let (outer, bands, [upper, lower]) =
                (self.boxes[link.level], &self.placed.bands[link.level], self.placed.link_xs[index]);
            points.push(Point { x: outer.left + upper, y: outer.top + bands[link.gap].1 });
            points.push(Point { x: outer.left + lower, y: outer.top + bands[link.gap + 1].0 });
        }
        let (upper, lower) = if chain.is_reversed { (edge.to, edge.from) } else { (edge.from, edge.to) };
        let (upper, lower, first, last) = (self.boxes[upper], self.boxes[lower], points[0], points[points.len() - 1]);
        // An edge between a box and something inside it meets the other border of that box.
        points.insert(0, Point { y: if upper.bottom() <= first.y { upper.bottom() } else { upper.top }, ..first });
        points.push(Point { y: if lower.top >= last.y { lower.top } else { lower.bottom() }, ..last });
        if chain.is_reversed {
            points.reverse();
        }
        let label = chain.blocks.iter().find_map(|&block| match self.layers.blocks[block].kind {
            Kind::Line(_, Some(layer)) => Some(self.around(block, layer, edge.label?)),
            _ => None,
        });
        Route { points, label }
    }
}
