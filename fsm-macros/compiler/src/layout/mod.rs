//! Lays out boxes within boxes and the edges between them. It knows nothing of tables.
//!
//! The children of each box form a *level*, which is layered top to bottom. An edge leaves a box
//! through its bottom and enters through its top, and runs straight down between the layers that it
//! passes. So nothing overlaps, and no edge goes through a box that it has no business with.

mod attempts;
mod dice;
mod graph;
mod layers;
mod order;
mod place;
mod route;
mod simplex;

#[cfg(test)]
mod tests;

pub use attempts::draw;
pub use graph::{Drawing, Edge, Form, Graph, Node, Point, Rect, Route, Size};
