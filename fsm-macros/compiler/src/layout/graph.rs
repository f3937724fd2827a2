//! What the layout is given, and what it gives back.

use crate::lean::Lean;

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

#[derive(Clone, Copy)]
pub struct Node {
    pub parent: usize,
    /// The least size of a node without children, or that of the title of one with them.
    pub size: Size,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// It may grow, so that its edges can be straight.
    Box,
    /// A box whose children fill it, in order.
    Tiled,
    /// The edges that come in run together before they meet it, and so do those that go out.
    Point,
    /// A point just before the sibling to which its only edge leads.
    LeadIn,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: Option<Size>,
}

#[derive(Clone, Default)]
pub struct Drawing {
    /// By node.
    pub boxes: Vec<Rect>,
    /// By edge.
    pub routes: Vec<Route>,
}

#[derive(Clone, Default)]
pub struct Route {
    /// The edge's start, its corners and its end. Each step is level or upright.
    pub points: Vec<Point>,
    /// It lies on the route, or right beside a loop.
    pub label: Option<Rect>,
}

impl Size {
    pub(super) fn turned(self) -> Self {
        Self { width: self.height, height: self.width }
    }
}

impl Rect {
    pub fn around(middle: Point, size: Size) -> Self {
        Self { left: middle.x - size.width / 2, top: middle.y - size.height / 2, size }
    }

    pub fn right(self) -> i32 {
        self.left + self.size.width
    }

    pub fn bottom(self) -> i32 {
        self.top + self.size.height
    }

    pub fn middle(self) -> Point {
        Point { x: self.left + self.size.width / 2, y: self.top + self.size.height / 2 }
    }

    fn mapped(self, map: &dyn Fn(Point) -> Point) -> Self {
        let (start, end) = (map(Point { x: self.left, y: self.top }), map(Point { x: self.right(), y: self.bottom() }));
        Self { left: start.x, top: start.y, size: Size { width: end.x - start.x, height: end.y - start.y } }
    }
}

impl Graph {
    pub(super) fn turned(&self) -> Self {
        Self {
            nodes: self.nodes.iter().map(|&node| Node { size: node.size.turned(), ..node }).gather(),
            edges: self.edges.iter().map(|&edge| Edge { label: edge.label.map(Size::turned), ..edge }).gather(),
        }
    }
}

impl Drawing {
    pub fn size(&self) -> Size {
        self.boxes[0].size
    }

    /// `map` may shift it, or mirror it along its diagonal.
    pub fn mapped(&self, map: &dyn Fn(Point) -> Point) -> Self {
        let routes = self.routes.iter().map(|route| Route {
            points: route.points.iter().map(|&point| map(point)).gather(),
            label: route.label.map(|label| label.mapped(map)),
        });
        Self { boxes: self.boxes.iter().map(|rect| rect.mapped(map)).gather(), routes: routes.gather() }
    }
}
