//! Lays out boxes within boxes and the edges between them. It knows nothing of tables.
//!
//! The children of each box form a *level*, which is layered top to bottom. An edge leaves a box through its bottom,
//! enters through its top, runs straight down between the layers that it passes, and goes sideways only in the gaps
//! between layers. So nothing overlaps, and no edge goes through a box that it has no business with.
//!
//! A `sketch` holds the free choices. `layers`, `order`, `across`, `tracks` and `route` make a drawing of one, and
//! `search` varies it. A drawing that runs left to right is that of the graph turned on its side.

mod across;
mod dice;
mod graph;
mod islands;
mod labels;
mod layers;
mod order;
mod route;
mod search;
mod simplex;
mod sketch;
mod tracks;

#[cfg(test)]
mod tests;

pub use graph::{Drawing, Edge, Form, Graph, Node, Point, Rect, Route, Size};
pub use islands::draw;
pub use search::Terms;
