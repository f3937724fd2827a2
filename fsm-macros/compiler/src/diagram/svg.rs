//! Writes a figure as SVG on one line, which rustdoc's Markdown takes as inline HTML.

use super::figure::{Figure, Kind, Line, Shape};
use super::text::{self, FONT_SIZE, LINE_HEIGHT};
use crate::escape::escaped;
use crate::layout::{Drawing, Point, Rect, Route, Size};
use crate::lean::Lean;
use crate::model::{Model, ROOT, StateId};

#[derive(Clone, Copy)]
pub enum Host<'a> {
    /// With the path to which each state links.
    Rustdoc(&'a dyn Fn(StateId) -> String),
    File,
}

// rustdoc's themes and the inspector set these; in a file, the fallbacks apply.
const INK: &str = "var(--main-color,#1f2328)";
const PAPER: &str = "var(--main-background-color,#fff)";
const FILL: &str = "var(--code-block-background-color,#f0f2f5)";
const ACCENT: &str = "var(--type-link-color,#0a58ca)";
const ARROWHEAD: i32 = 8;
const NAMESPACE: &str = "http://www.w3.org/2000/svg";

pub fn write(model: &Model, name: &str, figure: &Figure, drawing: &Drawing, host: Host) -> String {
    let shapes = figure.shapes.iter().zip(&drawing.boxes).skip(1).map(|(it, &rect)| shape(model, it, rect, host));
    let arrows = figure.arrows.iter().zip(&drawing.routes).map(|(it, route)| arrow(model, it, route));
    let (tree, size) = (&model.tree, drawing.boxes[0].size);
    let description = format!(
        "State diagram of {name}, which starts in {}. Its {} states are {}.",
        tree[tree[ROOT].children[0]].name,
        tree.states.len() - 1,
        tree.ids().map(|state| tree[state].name.as_str()).gather::<Vec<_>>().join(", "),
    );
    let content: String = shapes.chain(arrows).gather();
    match host {
        Host::File => document(size, &description, "", &content),
        // A wide picture shrinks a little, and then scrolls.
        Host::Rustdoc(_) => {
            let style = format!(
                ";display:block;width:100%;height:auto;max-width:{}px;min-width:{}px",
                size.width,
                size.width * 4 / 5
            );
            format!(
                r#"<span style="display:block;overflow-x:auto">{}</span>"#,
                document(size, &description, &style, &content)
            )
        }
    }
}

pub fn notice(sentence: &str) -> String {
    let size = Size { width: text::width(sentence) + 24, height: 40 };
    document(size, sentence, "", &line(Rect { left: 0, top: 0, size }.middle(), sentence, ""))
}

fn document(Size { width, height }: Size, description: &str, style: &str, content: &str) -> String {
    format!(
        r#"<svg xmlns="{NAMESPACE}" width="{width}" height="{height}" viewBox="0 0 {width} {height}" {}"#,
        format_args!(
            r#"role="img" aria-label="{}" style="font:{FONT_SIZE}px monospace;{}{style}">{content}</svg>"#,
            escaped(description),
            format_args!("text-anchor:middle;fill:{INK};background:{PAPER}"),
        ),
    )
}

/// Text whose middle is at the point.
fn line(Point { x, y }: Point, text: &str, attributes: &str) -> String {
    format!(r#"<text x="{x}" y="{}"{attributes}>{}</text>"#, y + FONT_SIZE / 3, escaped(text))
}

fn rectangle(Rect { left, top, size }: Rect, radius: i32, style: &str) -> String {
    format!(
        r#"<rect x="{left}" y="{top}" width="{}" height="{}" rx="{radius}" style="{style}"/>"#,
        size.width, size.height
    )
}

fn shape(model: &Model, shape: &Shape, rect: Rect, host: Host) -> String {
    let (middle, outline) = (rect.middle(), format!("fill:{PAPER};stroke:{INK}"));
    let Point { x, y } = middle;
    match shape.kind {
        Kind::State(id) => state(model, id, rect, host),
        Kind::Initial(_) => format!(r#"<circle cx="{x}" cy="{y}" r="5"/>"#),
        Kind::History(..) => rectangle(rect, 12, &outline) + &line(middle, &shape.text, ""),
        Kind::Choice(_) => format!(r#"<path d="M{x} {}l10 10-10 10-10-10z" style="{outline}"/>"#, rect.top),
        Kind::Any | Kind::Tag(_) | Kind::Pop(_) | Kind::Stay(_) => {
            rectangle(rect, 11, &format!("{outline};stroke-dasharray:2 2"))
                + &line(middle, &shape.text, r#" font-style="italic""#)
        }
    }
}

fn state(model: &Model, id: StateId, rect: Rect, host: Host) -> String {
    let state = &model.tree[id];
    let dashes = if model.tree.is_region(id) { ";stroke-dasharray:6 3" } else { "" };
    let (mut frame, middle) = if state.is_leaf() {
        (rectangle(rect, 7, &format!("fill:{FILL};stroke:{INK}{dashes}")), rect.middle())
    } else {
        let title = Point { x: rect.left + 12 + text::width(&state.name) / 2, y: rect.top + 13 };
        (rectangle(rect, 9, &format!("fill:none;stroke:{INK};stroke-opacity:.55{dashes}")), title)
    };
    if state.is_final {
        let size = Size { width: rect.size.width - 6, height: rect.size.height - 6 };
        frame +=
            &rectangle(Rect { left: rect.left + 3, top: rect.top + 3, size }, 4, &format!("fill:none;stroke:{INK}"));
    }
    let name = line(middle, &state.name, &format!(r#" style="fill:{ACCENT};font-weight:bold""#));
    match host {
        Host::Rustdoc(path) => format!("{frame}[{name}]({})", path(id)),
        Host::File => format!(r#"<g data-state="{}">{frame}{name}</g>"#, id.0 - 1),
    }
}

fn arrow(model: &Model, arrow: &Line, route: &Route) -> String {
    let rows: Vec<String> = arrow.rows.iter().map(usize::to_string).gather();
    let mut svg = format!(r#"<g data-rows="{}">"#, rows.join(" "));
    if !rows.is_empty() {
        let full: Vec<String> = arrow.rows.iter().map(|&row| model.rows[row].text()).gather();
        svg += &format!("<title>{}</title>", escaped(&full.join("\n")));
    }
    let (course, head) = if arrow.from == arrow.to { curl(&route.points) } else { course(&route.points) };
    let dashes = if arrow.uses_stack { ";stroke-dasharray:5 3" } else { "" };
    svg += &format!(r#"<path d="{course}" style="fill:none;stroke:{INK}{dashes}"/><path d="{head}"/>"#);
    if let Some(label) = route.label {
        svg += &rectangle(label, 0, &format!("fill:{PAPER}"));
        for (index, text) in (0..).zip(&arrow.label) {
            svg += &line(
                Point { x: label.middle().x, y: label.top + 1 + LINE_HEIGHT / 2 + index * LINE_HEIGHT },
                text,
                "",
            );
        }
    }
    svg + "</g>"
}

/// The line and the head of an arrow.
fn course(points: &[Point]) -> (String, String) {
    let (start, end) = (points[0], points[points.len() - 1]);
    let mut path = format!("M{} {}", start.x, start.y);
    for step in points.windows(2).filter(|step| step[0].x != step[1].x) {
        let (from, to, between) = (step[0], step[1], (step[0].y + step[1].y) / 2);
        path += &format!("V{}C{} {between} {} {between} {} {}", from.y, from.x, to.x, to.x, to.y);
    }
    let back = if end.y > start.y { -ARROWHEAD } else { ARROWHEAD };
    (format!("{path}V{}", end.y + back), format!("M{} {}l-4 {back}h8z", end.x, end.y))
}

fn curl(points: &[Point]) -> (String, String) {
    let [start, first, second, end] = [0, 1, 2, 3].map(|index| points[index]);
    let path = format!(
        "M{} {}C{} {} {} {} {} {}",
        start.x,
        start.y,
        first.x,
        first.y,
        second.x,
        second.y,
        end.x + 6,
        end.y + 2
    );
    (path, format!("M{} {}l9-1-3 7z", end.x, end.y))
}
