//! A table as a picture.
//!
//! `chart` decides which arrows stand for the rows, and `captions` what they say. The exports in `fsm-core` draw that
//! too. `sheets` divides it until each `figure` fits the page, `layout` places the figure, and `paint` writes it.

mod captions;
mod chart;
mod figure;
mod legend;
mod paint;
mod picture;
mod sheets;
mod strokes;
mod svg;
mod text;
mod typeset;
mod view;

#[cfg(test)]
mod tests;

pub use captions::Caption;
pub use chart::{Chart, Kind};
pub use picture::{draw, layouts, standalone};
pub use svg::{Host, anchor};
