//! A box whose border no edge passes is an *island*. It is laid out by itself, once downwards and once from left to
//! right, and the level around it takes the one that suits it.

use super::across::PADDING;
use super::graph::{Drawing, Edge, Form, Graph, Node, Point, Rect};
use super::search::{self, Found, Shape, Terms};
use super::sketch::Span;
use crate::lean::Lean;

/// The page or an island, in which each further island is a node without children.
#[derive(Default)]
struct Island {
    graph: Graph,
    /// The numbers that its nodes and edges have in the whole graph.
    nodes: Vec<usize>,
    edges: Vec<usize>,
    /// The room beside it that the boxes around it take.
    margins: i32,
    ways: Vec<Found>,
}

/// The drawing is wider than `terms` ask only if no narrower one was found.
pub fn draw(graph: &Graph, terms: Terms) -> Drawing {
    let mut islands = split(graph);
    for top in (0..islands.len()).rev() {
        let Island { graph, nodes, margins, .. } = &islands[top];
        if nodes.len() > 1 {
            let shape = |way: &Found| Shape { size: way.drawing.size(), cost: way.cost / 2 };
            let shapes: Vec<Vec<Shape>> =
                nodes.iter().map(|&node| islands[node].ways.iter().map(shape).gather()).gather();
            let terms = Terms { width: terms.width - margins, ..terms };
            let mut ways = [false, true].map(|is_turned| search::best(graph, &shapes, is_turned, terms));
            // Downwards is what readers expect.
            if ways[1].cost + ways[1].cost / 20 + 100 < ways[0].cost {
                ways.reverse();
            }
            islands[top].ways = ways.into();
        }
    }
    let Some(page) = islands[0].ways.first() else {
        return Drawing { boxes: vec![Rect::default()], routes: Vec::new() };
    };
    let mut drawing = Drawing {
        boxes: vec![page.drawing.boxes[0]; graph.nodes.len()],
        routes: vec![Default::default(); graph.edges.len()],
    };
    paste(&islands, 0, 0, &mut drawing);
    drawing
}

/// By node. That of a node which is no island is empty.
fn split(graph: &Graph) -> Vec<Island> {
    let count = graph.nodes.len();
    let spans: Vec<Span> = graph.edges.iter().map(|edge| Span::of(graph, edge.from, edge.to)).gather();
    let mut is_island = vec![false; count];
    graph.nodes.iter().for_each(|node| is_island[node.parent] = true);
    for span in &spans {
        let passed = span.paths.iter().concat_map(|path| path.iter().rev().skip(1));
        passed.for_each(|&node| is_island[node] = false);
        is_island[span.level] &= span.paths[0].is_empty() == span.paths[1].is_empty();
    }
    let mut islands: Vec<Island> = (0..count).map(|_| Island::default()).gather();
    // By node: the island that it lies in, its number there, and its depth.
    let mut homes = vec![(0, 0, 0); count];
    for (index, &node) in graph.nodes.iter().enumerate() {
        let (outer, number, depth) = homes[node.parent];
        if index > 0 {
            let (home, parent) = if is_island[node.parent] { (node.parent, 0) } else { (outer, number) };
            homes[index] = (home, islands[home].nodes.len(), depth + 1);
            islands[home]
                .add(index, Node { parent, form: if is_island[index] { Form::Box } else { node.form }, ..node });
        }
        if is_island[index] {
            islands[index].add(index, Node { parent: 0, ..node });
            islands[index].margins = homes[index].2 * PADDING * 3;
        }
    }
    for (index, &edge) in graph.edges.iter().enumerate() {
        let island = &mut islands[homes[edge.from].0];
        island.graph.edges.push(Edge { from: homes[edge.from].1, to: homes[edge.to].1, ..edge });
        island.edges.push(index);
    }
    islands
}

impl Island {
    fn add(&mut self, number: usize, node: Node) {
        self.nodes.push(number);
        self.graph.nodes.push(node);
    }
}

/// Puts the contents of an island into the middle of its box, which may have grown.
fn paste(islands: &[Island], top: usize, way: usize, whole: &mut Drawing) {
    let (Island { nodes, edges, ways, .. }, room) = (&islands[top], whole.boxes[top]);
    let (Found { drawing, shapes, .. }, middle) = (&ways[way], room.middle());
    let Rect { left, top, .. } = Rect::around(middle, drawing.size());
    let Drawing { boxes, routes } = drawing.mapped(&|Point { x, y }| Point { x: x + left, y: y + top });
    edges.iter().zip(routes).for_each(|(&edge, route)| whole.routes[edge] = route);
    for (index, &node) in nodes.iter().enumerate().skip(1) {
        whole.boxes[node] = boxes[index];
        if !islands[node].ways.is_empty() {
            paste(islands, node, shapes[index], whole);
        }
    }
}
