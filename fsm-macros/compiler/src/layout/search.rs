//! Varies a sketch, and keeps each change that makes its drawing easier to read.

use super::across::Across;
use super::dice::Dice;
use super::graph::{Drawing, Form, Graph, Point, Size};
use super::layers::Layers;
use super::route::Page;
use super::sketch::{Sketch, Span};
use super::{labels, order, tracks};
use crate::lean::Lean;

/// What a drawing should fit, and what it may cost.
#[derive(Clone, Copy)]
pub struct Terms {
    pub width: i32,
    /// In percent of the usual. Work is counted in steps and not in time, which keeps the result the same everywhere.
    pub effort: usize,
}

const WORK_FOR_AN_EDGE: usize = 70_000;
const ATTEMPTS_FOR_AN_EDGE: usize = 8;
/// The first attempts start afresh, and the later ones vary the best.
const WALKS: usize = 6;

// What each flaw costs, in pixels of an edge's length.
const CROSSING: i32 = 450;
const MIXED_SIDE: i32 = 700;
const BACKWARDS: i32 = 350;
const ABOVE_A_START: i32 = 6;
const BEND: i32 = 16;
const HEIGHT: i32 = 2;
const TOO_WIDE: i32 = 30;
/// An attempt may yet win if its rough cost is this much above that of the best.
const ROUGHNESS: i32 = 150;

/// One way to draw a node that has been laid out by itself.
#[derive(Clone, Copy)]
pub struct Shape {
    pub size: Size,
    pub cost: i32,
}

pub struct Found {
    pub drawing: Drawing,
    /// By node: which of its shapes it has.
    pub shapes: Vec<usize>,
    pub cost: i32,
}

struct Search<'a> {
    graph: &'a Graph,
    shapes: &'a [Vec<Shape>],
    spans: Vec<Span>,
    is_turned: bool,
    width: i32,
    work: usize,
}

struct Attempt<'a> {
    sketch: Sketch,
    layers: Layers<'a>,
    crossings: i32,
    /// With everything pushed to the left, which is quick to find.
    rough_cost: i32,
    cost: i32,
    width: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Care {
    Rough,
    Exact,
    Polished,
}

/// `shapes` has none or two for each node. If `is_turned`, the edges run from left to right.
pub fn best(graph: &Graph, shapes: &[Vec<Shape>], is_turned: bool, terms: Terms) -> Found {
    let (turned, dice) = (is_turned.then(|| graph.turned()), &mut Dice(1));
    let graph = turned.as_ref().unwrap_or(graph);
    let spans = graph.edges.iter().map(|edge| Span::of(graph, edge.from, edge.to)).gather();
    let mut search = Search { graph, shapes, spans, is_turned, width: terms.width, work: 0 };
    let shapely: Vec<usize> = (0..shapes.len()).filter(|&node| shapes[node].len() > 1).gather();
    let size = (graph.edges.len() + shapely.len()) * terms.effort;
    let (attempts, work) = (size * ATTEMPTS_FOR_AN_EDGE / 100, size * WORK_FOR_AN_EDGE / 100);

    let mut best = search.attempt(Sketch::walked(graph, &search.spans, false, None), i32::MAX, dice);
    for count in 1..attempts {
        let progress = (count * 100 / attempts).max(search.work * 100 / work) as i32;
        // A drawing that is far too wide is not worth the rest of the work.
        let tolerance = (if is_turned { 125 } else { 175 } - progress * 2).max(103);
        if progress >= 100 || count > 2 && best.width * 100 > terms.width * tolerance {
            break;
        }
        let sketch = if count < WALKS {
            let walked = Sketch::walked(graph, &search.spans, count % 2 == 1, (count > 1).then_some(&mut *dice));
            Sketch { is_staggered: best.width > terms.width || best.sketch.is_staggered, ..walked }
        } else {
            let rows: Vec<i32> = best.layers.blocks.iter().map(|block| block.top as i32 / 2 - 1).gather();
            best.sketch.varied(graph, &search.spans, &rows, &shapely, dice)
        };
        let attempt = search.attempt(sketch, best.rough_cost + ROUGHNESS, dice);
        if attempt.cost < best.cost {
            best = attempt;
        }
    }
    let (drawing, _) = search.draw(&best, Care::Polished);
    let drawing = if is_turned { drawing.mapped(&|Point { x, y }| Point { x: y, y: x }) } else { drawing };
    Found { drawing, shapes: best.sketch.shapes, cost: best.cost }
}

impl<'a> Search<'a> {
    /// Its cost is left at the most if its rough cost is above `bar`.
    fn attempt(&mut self, sketch: Sketch, bar: i32, dice: &mut Dice) -> Attempt<'a> {
        let mut layers = Layers::new(self.graph, &self.spans, &sketch, self.is_turned);
        let crossings = order::reduce_crossings(&mut layers, dice, &mut self.work) as i32;
        let mut attempt = Attempt { sketch, layers, crossings, rough_cost: 0, cost: i32::MAX, width: 0 };
        attempt.rough_cost = self.draw(&attempt, Care::Rough).1;
        if attempt.rough_cost <= bar {
            let (drawing, cost) = self.draw(&attempt, Care::Exact);
            (attempt.cost, attempt.width) = (cost, self.upright(drawing.size()).width);
        }
        attempt
    }

    fn upright(&self, size: Size) -> Size {
        if self.is_turned { size.turned() } else { size }
    }

    fn draw(&mut self, Attempt { sketch, layers, crossings, .. }: &Attempt, care: Care) -> (Drawing, i32) {
        let shape = |node: usize| self.shapes[node].get(sketch.shapes[node]);
        let size = |node: usize| shape(node).map_or(self.graph.nodes[node].size, |shape| self.upright(shape.size));
        let sizes: &Vec<Size> = &(0..self.shapes.len()).map(size).gather();
        let inner_cost: i32 = (0..sizes.len()).filter_map(shape).map(|shape| shape.cost).sum();
        let labels = &labels::place(layers, sketch.is_staggered);
        let mut across = Across::new(layers, labels, sizes);
        if care != Care::Rough {
            across.add_wishes((!self.is_turned).then_some(self.width));
        }
        let mut steps = 0;
        let values = match care {
            Care::Rough => across.problem.packed(),
            Care::Exact => across.problem.solve(&mut steps),
            Care::Polished => across.polished(),
        };
        self.work += layers.blocks.len() * 60 + steps / 16;
        let positions = &across.positions(&values);
        let straight = vec![[0; 2]; if care == Care::Rough { positions.ends.len() } else { 0 }];
        let tracks = &tracks::assign(layers, if care == Care::Rough { &straight } else { &positions.ends });
        let drawing = Page { layers, labels, sizes, positions, tracks }.draw();
        let flaws = *crossings.max(&tracks.crossings) * CROSSING + across.mixed_sides * MIXED_SIDE;
        let cost = inner_cost + flaws + self.sprawl(&drawing, care);
        (drawing, cost)
    }

    /// Lower is tidier: short, straight edges that mostly lead on from the start, on a page with little scrolling.
    fn sprawl(&self, drawing: &Drawing, care: Care) -> i32 {
        let Size { width, height } = self.upright(drawing.size());
        let mut cost =
            height * HEIGHT + width / 3 + if width > self.width { (width + 40 - self.width) * TOO_WIDE } else { 0 };
        for (edge, route) in self.graph.edges.iter().zip(&drawing.routes) {
            let (start, end, from) =
                (route.points[0], route.points[route.points.len() - 1], self.graph.nodes[edge.from]);
            // A label hides its part of the line.
            let length = (end.y - start.y).abs() - edge.label.map_or(0, |label| label.height);
            cost += if end.y < start.y { length + length / 3 + BACKWARDS } else { length.max(0) };
            if from.form == Form::LeadIn {
                cost += (start.y - drawing.boxes[from.parent].top) * ABOVE_A_START;
            }
            if care != Care::Rough {
                cost += route.points.windows(2).map(|step| (step[1].x - step[0].x).abs() + BEND).sum::<i32>();
            }
        }
        cost
    }
}
