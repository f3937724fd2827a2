//! A table as a picture: `figure` chooses what to show, `layout` places it, and `svg` writes it.

pub mod figure;
mod svg;
mod text;

pub use svg::Host;

use crate::layout;
use crate::limits;
use crate::plan::Plan;

/// The SVG, or a sentence that says why there is none.
pub fn draw(plan: &Plan, name: &str, host: Host) -> Result<String, String> {
    let too_many = |count: usize, what: &str, limit: usize| {
        let reason = || format!("There is no diagram: {name} has {count} {what}, and at most {limit} are drawn.");
        (count <= limit).then_some(()).ok_or_else(reason)
    };
    too_many(plan.tree.states.len() - 1, "states", limits::DRAWN_STATES)?;
    let figure = figure::Figure::of(plan);
    too_many(figure.arrows.len(), "arrows", limits::DRAWN_ARROWS)?;
    Ok(svg::write(plan, name, &figure, &layout::draw(&figure.graph()), host))
}

/// A picture that is only `sentence`.
pub fn notice(sentence: &str) -> String {
    svg::notice(sentence)
}
