//! Lays out boxes within boxes and the edges between them. It knows nothing of tables.
//!
//! The children of each box form a *level*, which is layered top to bottom. An edge leaves a box
//! through its bottom and enters through its top, and runs straight down between the layers that it
//! passes. So nothing overlaps, and no edge goes through a box that it has no business with.

mod layers;
mod order;
mod place;
mod route;
mod simplex;

use layers::Layers;

/// Lengths are whole pixels, so that every machine computes the same drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub size: Size,
}

/// Node 0 is the page. Every other node comes after its parent.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// At most one edge leads from a node to itself.
    pub edges: Vec<Edge>,
}

pub struct Node {
    pub parent: usize,
    /// The least size of a node without children, or that of the title of one with them.
    pub size: Size,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Box,
    /// A box whose children stand side by side, in order.
    Row,
    /// Edges meet it in the middle of its top or bottom.
    Point,
    /// A point just above the sibling to which its only edge leads.
    LeadIn,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: Option<Size>,
}

pub struct Drawing {
    /// By node.
    pub boxes: Vec<Rect>,
    /// By edge.
    pub routes: Vec<Route>,
}

pub struct Route {
    /// From the edge's start to its end. Between two points it leaves and arrives vertically, except
    /// in a loop, whose four points are those of one curve.
    pub points: Vec<Point>,
    pub label: Option<Rect>,
}

impl Rect {
    pub fn right(self) -> i32 {
        self.left + self.size.width
    }

    pub fn bottom(self) -> i32 {
        self.top + self.size.height
    }

    pub fn middle(self) -> Point {
        Point { x: self.left + self.size.width / 2, y: self.top + self.size.height / 2 }
    }
}

/// A seeded source of choices (SplitMix64).
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|index| items.swap(index, self.below(index + 1)));
    }
}

/// Work is counted in pairs of blocks compared, not in time, which keeps the result the same everywhere.
const WORK: usize = 1_500_000;
const ATTEMPTS: u64 = 80;
/// About what rustdoc gives a picture.
const PAGE_WIDTH: i32 = 900;

pub fn draw(graph: &Graph) -> Drawing {
    let mut work_left = WORK;
    let mut attempt = |seed: u64| {
        let dice = &mut Dice(seed);
        let mut layers = Layers::new(graph, (seed > 1).then_some(&mut *dice), seed % 2 == 1);
        let crossings = order::reduce_crossings(&mut layers, dice, &mut work_left);
        (crossings, layers, work_left > 0)
    };
    let (mut fewest, first, mut goes_on) = attempt(0);
    let mut best = route::draw(graph, &first);
    for seed in 1..ATTEMPTS {
        if !goes_on {
            break;
        }
        let (crossings, layers, has_work_left) = attempt(seed);
        goes_on = has_work_left;
        if crossings <= fewest {
            let drawing = route::draw(graph, &layers);
            if crossings < fewest || drawing.sprawl() < best.sprawl() {
                (fewest, best) = (crossings, drawing);
            }
        }
    }
    best
}

impl Drawing {
    /// Lower is tidier: short edges that mostly point down, on a page that needs no scrolling.
    fn sprawl(&self) -> i32 {
        let steps = self.routes.iter().flat_map(|route| route.points.windows(2));
        let length: i32 = steps
            .map(|step| (step[1].x - step[0].x).abs() + (step[1].y - step[0].y).max((step[0].y - step[1].y) * 3 / 2))
            .sum();
        let Size { width, height } = self.boxes[0].size;
        length + width + height * 2 + (width - PAGE_WIDTH).max(0) * 12
    }
}
