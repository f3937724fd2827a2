//! Writes the figure of one sheet as SVG.

use super::chart::{Chart, Kind};
use super::figure::{Connector, INSET, Look, Shape};
use super::sheets::Sheet;
use super::strokes::{self, Border, Stroke};
use super::svg::{self, Colour, Host, anchor};
use super::text::LINE_HEIGHT;
use super::typeset::{Block, PARAGRAPH_GAP};
use crate::escape::escaped;
use crate::layout::{Point, Rect, Route};
use crate::lean::Lean;
use crate::model::StateId;
use crate::ordered::Set;

pub struct Painter<'a> {
    pub chart: &'a Chart<'a>,
    pub sheet: &'a Sheet,
    pub host: Host,
}

/// Makes a state that is hovered over or has the focus light its arrows. They are its later siblings.
pub fn style(states: impl Iterator<Item = StateId>, host: Host) -> String {
    let lit = states.map(|state| format!(r#".fsm .s{0}:is(:hover,:focus)~.of{0}"#, state.0));
    format!(
        "<style>.fsm .state{{color:inherit}}.fsm .state:is(:hover,:focus)~.arrow{{opacity:.25}}{}{{opacity:1;color:{};stroke-width:2}}</style>",
        lit.gather::<Vec<_>>().join(","),
        host.colour(Colour::Accent),
    )
}

impl Painter<'_> {
    pub fn paint(&self) -> String {
        let Sheet { figure, drawing, .. } = self.sheet;
        let shapes = figure.shapes.iter().zip(&drawing.boxes).skip(1).map(|(shape, &rect)| self.shape(shape, rect));
        shapes.chain(figure.lines.iter().zip(&drawing.routes).map(|(line, route)| self.arrow(line, route))).gather()
    }

    fn state_of(&self, shape: &Shape) -> Option<StateId> {
        match self.chart.nodes[shape.node].kind {
            Kind::State(state) if shape.look != Look::Start => Some(state),
            _ => None,
        }
    }

    fn shape(&self, shape: &Shape, rect: Rect) -> String {
        let (tree, host, state) = (&self.chart.model.tree, self.host, self.state_of(shape));
        let border = state.map(|it| Border { is_final: tree[it].is_final, is_region: tree.is_region(it) });
        let content = strokes::outline(host, shape.look, rect, border.unwrap_or_default()) + &self.texts(shape, rect);
        let Some(state) = state else { return content };
        let marks = format!(r#"class="state s{}" data-state="{}""#, state.0, state.0 - 1);
        match host {
            // rustdoc's script takes any link with a plain `href` for one of HTML, and throws when it is clicked.
            Host::Rustdoc => format!(r##"<a xlink:href="#{}" {marks}>{content}</a>"##, anchor(&tree[state].name)),
            Host::File => format!(r#"<g tabindex="0" {marks}>{content}</g>"#),
            Host::Inspector => format!("<g {marks}>{content}</g>"),
        }
    }

    /// A parent has them in its corner, and any other shape in its middle.
    fn texts(&self, Shape { look, name, body, .. }: &Shape, rect: Rect) -> String {
        let (is_parent, size, middle) = (*look == Look::Parent, body.size(), rect.middle());
        let height = name.height() + if size.height > 0 { size.height + INSET.height } else { 0 };
        let mut y = if is_parent { rect.top + INSET.height - 2 } else { middle.y - height / 2 };
        let (mut svg, left) =
            (String::new(), if is_parent { rect.left + INSET.width } else { middle.x - size.width / 2 });
        for line in &name.lines {
            svg += &if is_parent {
                self.host.text(Point { x: left, y }, line)
            } else {
                self.host.centered_text(Point { x: middle.x, y }, line)
            };
            y += LINE_HEIGHT;
        }
        if size.height > 0 && !is_parent {
            svg += &svg::rule(Point { x: rect.left + 5, y: y + INSET.height / 2 }, rect.size.width - 10);
        }
        svg + &self.block(body, Rect { left, top: y + INSET.height - if is_parent { 4 } else { 0 }, size }, false)
    }

    fn block(&self, block: &Block, rect: Rect, is_label: bool) -> String {
        let (mut svg, mut y) = (String::new(), rect.top);
        for (index, paragraph) in block.0.iter().enumerate() {
            if is_label && index > 0 {
                svg += &svg::rule(Point { x: rect.left, y: y - PARAGRAPH_GAP / 2 - 1 }, rect.size.width);
            }
            let lines = (0..).zip(&paragraph.lines).map(|(number, line)| {
                let y = y + number * LINE_HEIGHT;
                match is_label {
                    true => self.host.centered_text(Point { x: rect.middle().x, y }, line),
                    false => self.host.text(Point { x: rect.left, y }, line),
                }
            });
            // A label's arrow names its rows, but the inspector also marks each by itself.
            let row = paragraph.row.filter(|_| !is_label || matches!(self.host, Host::Inspector));
            let rows = row.map(|row| format!(r#" data-rows="{row}""#));
            svg += &format!("<g{}>{}</g>", rows.unwrap_or_default(), lines.gather::<String>());
            y += paragraph.height() + PARAGRAPH_GAP;
        }
        svg
    }

    fn arrow(&self, line: &Connector, route: &Route) -> String {
        let (Sheet { figure, drawing, .. }, mut states) = (self.sheet, Set::new());
        self.add_states(line.from, true, &mut states);
        self.add_states(line.to, false, &mut states);
        let classes: String = states.iter().map(|state| format!(" of{}", state.0)).gather();
        let rows: Vec<String> = line.rows.iter().map(usize::to_string).gather();
        let mut svg = format!(r#"<g class="arrow{classes}" data-rows="{}">"#, rows.join(" "));
        if !rows.is_empty() {
            let full: Vec<String> = line.rows.iter().map(|&row| self.chart.model.rows[row].text()).gather();
            svg += &format!("<title>{}</title>", escaped(&full.join("\n")));
        }
        let crossings = drawing.routes.iter().concat_map(|other| strokes::crossings(&route.points, &other.points));
        let mut crossings: Vec<Point> = crossings.gather();
        crossings.dedup();
        let [from, to] = [line.from, line.to].map(|shape| &figure.shapes[shape]);
        let stroke = Stroke {
            is_dashed: line.uses_stack,
            is_headless: to.look == Look::Join,
            has_ring: from.look == Look::Parent,
        };
        svg += &strokes::arrow(self.host, &route.points, &crossings, stroke);
        if let Some(label) = route.label {
            svg += &svg::rectangle(
                label,
                4,
                &format!(r#"{} stroke-opacity=".18" stroke-width="1""#, self.host.outlined(Colour::Paper)),
            );
            svg += &self.block(&line.label, Rect::around(label.middle(), line.label.size()), true);
        }
        svg + "</g>"
    }

    /// The states at one end of an arrow, through any joins, choices and forks.
    fn add_states(&self, index: usize, is_source: bool, states: &mut Set<StateId>) {
        let (figure, shape) = (&self.sheet.figure, &self.sheet.figure.shapes[index]);
        states.extend(self.state_of(shape));
        match self.chart.nodes[shape.node].kind {
            Kind::Tag(tag) => states.extend(self.chart.model.tags[tag].members.iter().copied()),
            Kind::History(parent, _) => states.extend([parent]),
            Kind::Join(_) | Kind::Fork(_) | Kind::Choice(_) => {
                for line in &figure.lines {
                    let (near, far) = if is_source { (line.to, line.from) } else { (line.from, line.to) };
                    if near == index {
                        self.add_states(far, is_source, states);
                    }
                }
            }
            Kind::State(_) | Kind::Any | Kind::Pop(_) | Kind::Stay(_) => {}
        }
    }
}
