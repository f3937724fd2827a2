//! A table as a picture: `arrows` decides what its rows show, `figure` makes shapes and lines of that,
//! `layout` places them, and `svg` writes them.

mod arrows;
mod figure;
mod picture;
mod svg;
mod text;

#[cfg(test)]
mod tests;

pub use arrows::{End, arrows};
pub use picture::{draw, graph, standalone};
pub use svg::Host;
