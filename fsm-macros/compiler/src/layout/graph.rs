//! What the layout is given, and what it gives back.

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
