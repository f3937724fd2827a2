//! The whole picture, from top to bottom: each sheet with its heading and its notes, and then the legend.

use super::chart::{Chart, Kind};
use super::figure::members;
use super::legend::{self, legend};
use super::paint::{self, Painter};
use super::sheets::{Sheet, sheets};
use super::svg::{self, Host};
use super::text::{self, LINE_HEIGHT};
use super::typeset::{Line, Paragraph, Tone};
use crate::layout::{Drawing, Graph, Point, Size};
use crate::lean::Lean;
use crate::model::{Model, ROOT};
use crate::{limits, spelling};

const MARGIN: i32 = 12;
/// Notes are not wrapped more narrowly than this.
const WIDTH_FOR_NOTES: i32 = 640;

struct Column {
    host: Host,
    width: i32,
    height: i32,
    svg: String,
}

/// The SVG, or a sentence that says why there is none.
pub fn draw(model: &Model, host: Host) -> Result<String, String> {
    let (tree, name) = (&model.tree, model.machine.own_name());
    let too_many = |count: usize, what: &str, limit: usize| {
        let reason = || format!("There is no diagram: {name} has {count} {what}, and at most {limit} are drawn.");
        (count <= limit).then_some(()).ok_or_else(reason)
    };
    too_many(tree.states.len() - 1, "states", limits::DRAWN_STATES)?;
    let chart = &Chart::of(model);
    too_many(chart.arrows.len(), "arrows", limits::DRAWN_ARROWS)?;

    let (sheets, declarations) = (sheets(chart), declarations(chart));
    let has_notes = !declarations.is_empty() || sheets.iter().any(|sheet| !sheet.figure.notes.is_empty());
    let least = if has_notes { WIDTH_FOR_NOTES } else { legend::COLUMN + 2 * MARGIN };
    let width = sheets.iter().map(|sheet| sheet.drawing.size().width).fold(least, i32::max);
    let mut column = Column { host, width, height: 0, svg: paint::style(tree.ids(), host) };
    for sheet in &sheets {
        column.add_text(Tone::Strong, &heading(&name, model, sheet), MARGIN);
        let size = sheet.drawing.size();
        column.add((width - size.width) / 2, &Painter { chart, sheet, host }.paint(), size.height);
        for (number, note) in (1..).zip(&sheet.figure.notes) {
            column.add_text(Tone::Plain, &format!("[{number}] {note}"), MARGIN / 3);
        }
    }
    declarations.iter().for_each(|text| column.add_text(Tone::Plain, text, MARGIN / 3));
    column.add(MARGIN, &svg::rule(Point { x: 0, y: MARGIN / 2 }, width - 2 * MARGIN), MARGIN);
    let (legend, height) = legend(chart, &sheets, host, width - 2 * MARGIN);
    column.add(MARGIN, &format!(r#"<g aria-label="Legend">{legend}</g>"#), height + MARGIN / 2);

    let description = format!(
        "State diagram of {name}, which starts in {}. Its {} states are {}.",
        tree[tree[ROOT].children[0]].name,
        tree.states.len() - 1,
        tree.ids().map(|state| tree[state].name.as_str()).gather::<Vec<_>>().join(", "),
    );
    Ok(host.document(Size { width, height: column.height }, &description, &column.svg))
}

/// An SVG document, which shows the reason if there is no diagram.
pub fn standalone(model: &Model, host: Host) -> String {
    draw(model, host).unwrap_or_else(|reason| {
        let size = Size { width: text::width(&reason) + 2 * MARGIN, height: LINE_HEIGHT + 2 * MARGIN };
        host.document(size, &reason, &host.text(Point { x: MARGIN, y: MARGIN }, &Line::of(Tone::Plain, &reason)))
    })
}

pub fn layouts(model: &Model) -> Vec<(Graph, Drawing)> {
    sheets(&Chart::of(model)).into_iter().map(|sheet| (sheet.figure.graph(model), sheet.drawing)).gather()
}

fn heading(machine: &str, model: &Model, Sheet { view, .. }: &Sheet) -> String {
    let name = |state| model.tree[state].name.as_str();
    let inside = if view.top == ROOT { String::new() } else { format!(", inside {}", name(view.top)) };
    let part = match view.children.first().zip(view.children.iter().last()) {
        _ if view.children.len() == model.tree[view.top].children.len() => String::new(),
        Some((&first, &last)) if first != last => format!(": {} to {}", name(first), name(last)),
        ends => ends.map(|(&only, _)| format!(": {}", name(only))).unwrap_or_default(),
    };
    format!("{machine}{inside}{part}")
}

/// What the figures name but have no shape for.
fn declarations(chart: &Chart) -> Vec<String> {
    let model = chart.model;
    let is_excepted =
        |tag: &str| model.rows.iter().concat_map(|row| &row.written.named.except).any(|it| spelling::text(it) == tag);
    let tags =
        model.tags.iter().enumerate().filter(|&(index, tag)| {
            is_excepted(&tag.name) && chart.nodes.iter().all(|node| node.kind != Kind::Tag(index))
        });
    let uses = model.included.iter().filter(|included| included.written.parent().is_none());
    let uses = uses.map(|it| format!("use {}{}", it.written.name, it.written.arguments_text()));
    tags.map(|(index, tag)| format!("tag {} = {}", tag.name, members(model, index))).chain(uses).gather()
}

impl Column {
    fn add(&mut self, left: i32, content: &str, height: i32) {
        self.svg += &svg::shifted(Point { x: left, y: self.height }, content);
        self.height += height;
    }

    fn add_text(&mut self, tone: Tone, text: &str, gap_above: i32) {
        let paragraph = Paragraph::of(tone, text, text::columns_in(self.width - 2 * MARGIN));
        let lines = (0..)
            .zip(&paragraph.lines)
            .map(|(index, line)| self.host.text(Point { x: 0, y: index * LINE_HEIGHT }, line));
        let lines: String = lines.gather();
        self.height += gap_above;
        self.add(MARGIN, &lines, paragraph.height());
    }
}
