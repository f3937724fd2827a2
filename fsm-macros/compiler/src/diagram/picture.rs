//! The whole picture, within its limits.

use super::figure::Figure;
use super::svg::{self, Host};
use crate::layout::{self, Graph};
use crate::model::Model;
use crate::{limits, spelling};

/// The SVG, or a sentence that says why there is none.
pub fn draw(model: &Model, host: Host) -> Result<String, String> {
    let name = model.machine.name.as_ref().map_or("Machine".to_owned(), spelling::text);
    let too_many = |count: usize, what: &str, limit: usize| {
        let reason = || format!("There is no diagram: {name} has {count} {what}, and at most {limit} are drawn.");
        (count <= limit).then_some(()).ok_or_else(reason)
    };
    too_many(model.tree.states.len() - 1, "states", limits::DRAWN_STATES)?;
    let figure = Figure::of(model);
    too_many(figure.arrows.len(), "arrows", limits::DRAWN_ARROWS)?;
    Ok(svg::write(model, &name, &figure, &layout::draw(&figure.graph()), host))
}

/// An SVG file, which shows the reason if there is no diagram.
pub fn standalone(model: &Model) -> String {
    draw(model, Host::File).unwrap_or_else(|reason| svg::notice(&reason))
}

pub fn graph(model: &Model) -> Graph {
    Figure::of(model).graph()
}
