//! Explains the marks that a picture uses, and no others.

use super::captions::{Clause, Role};
use super::chart::{Chart, Kind};
use super::figure::Look;
use super::sheets::Sheet;
use super::strokes::{self, Border, Stroke};
use super::svg::Host;
use super::typeset::{Line, Tone, is_keyword};
use crate::layout::{Point, Rect, Size};
use crate::lean::Lean;
use crate::model::StateId;
use crate::syntax::Recall;

const ROW: i32 = 22;
const SAMPLE: i32 = 56;
/// An entry, with its sample.
pub const COLUMN: i32 = 340;

enum Sample {
    Shape(Look, Border),
    Arrow(Stroke),
    Join,
    Word(Tone, &'static str),
}

/// The SVG, and its height.
pub fn legend(chart: &Chart, sheets: &[Sheet], host: Host, width: i32) -> (String, i32) {
    let entries = entries(chart, sheets);
    let rows = entries.len().div_ceil((width / COLUMN).max(1) as usize) as i32;
    let entries = (0..).zip(entries).map(|(index, (sample, meaning))| {
        let (x, y) = (index / rows * COLUMN, index % rows * ROW);
        let meaning = host.text(Point { x: x + SAMPLE + 6, y: y + 4 }, &Line::of(Tone::Faint, meaning));
        let sample = sample.drawn(host, Point { x: x + SAMPLE / 2, y: y + ROW / 2 });
        format!(r#"{sample}<g font-family="sans-serif">{meaning}</g>"#)
    });
    (entries.gather(), rows * ROW)
}

fn entries(chart: &Chart, sheets: &[Sheet]) -> Vec<(Sample, &'static str)> {
    let (model, tree) = (chart.model, &chart.model.tree);
    let has_look = |look: Look| sheets.iter().any(|sheet| sheet.figure.shapes.iter().any(|it| it.look == look));
    let has_mark = |is_it: fn(&Kind) -> bool| chart.nodes.iter().any(|node| is_it(&node.kind));
    let captions =
        chart.nodes.iter().concat_map(|it| &it.captions).chain(chart.arrows.iter().concat_map(|it| &it.captions));
    let clauses: Vec<&Clause> = captions.concat_map(|caption| &caption.clauses).gather();
    let has_role = |role: Role| clauses.iter().any(|clause| clause.role == role);
    let has_target = |keyword: &str| clauses.iter().any(|clause| is_keyword(clause, keyword));
    let has_recall =
        |recall| model.destinations().any(|it| it.recall == Some(recall) && !tree[it.state.id].is_parallel);
    let is_parent = |node: usize| node < tree.states.len() && !tree[StateId(node)].is_leaf();
    let has_badge =
        sheets.iter().concat_map(|it| &it.figure.shapes).concat_map(|it| &it.name.lines).any(|it| it.0.len() > 1);
    let shape = |look| Sample::Shape(look, Border::default());
    let (last, region) = (Border { is_final: true, is_region: false }, Border { is_final: false, is_region: true });
    let (ringed, dashed) =
        (Stroke { has_ring: true, ..Stroke::default() }, Stroke { is_dashed: true, ..Stroke::default() });
    let all = [
        (true, shape(Look::Start), "Points at the initial state"),
        (tree.states.iter().any(|it| it.is_final), Sample::Shape(Look::Leaf, last), "A final state"),
        (tree.has_regions, Sample::Shape(Look::Parent, region), "A region: all of them are active at once"),
        (has_look(Look::Closed), shape(Look::Closed), "A parent with its own picture below"),
        (has_look(Look::Reference), shape(Look::Reference), "Drawn in full in another picture"),
        (chart.arrows.iter().any(|it| is_parent(it.from)), Sample::Arrow(ringed), "From any state inside that border"),
        (has_mark(|it| matches!(it, Kind::Join(_))), Sample::Join, "From any of the states whose lines join"),
        (has_look(Look::Fork), shape(Look::Fork), "Enters all the states that it points at"),
        (has_look(Look::Choice), shape(Look::Choice), "A match, with an arrow for each arm"),
        (chart.arrows.iter().any(|it| it.uses_stack), Sample::Arrow(dashed), "push saves the state; pop returns to it"),
        (has_recall(Recall::Shallow), Sample::Word(Tone::Strong, "H"), "History: the child that was last active"),
        (has_recall(Recall::Deep), Sample::Word(Tone::Strong, "H*"), "Deep history: the same at every depth"),
        (has_mark(|it| *it == Kind::Any), Sample::Word(Tone::Plain, "*"), "Rows that apply in every state"),
        (
            has_mark(|it| matches!(it, Kind::Tag(_))),
            Sample::Word(Tone::Plain, "tag"),
            "Rows that apply in each of its members",
        ),
        (has_role(Role::Else), Sample::Word(Tone::Plain, "else"), "If no guard for that trigger holds"),
        (has_role(Role::Attempt), Sample::Word(Tone::Caution, "try"), "Acts first, and may decline or fail"),
        (has_target("defer"), Sample::Word(Tone::Caution, "defer"), "Keeps the event for a later state"),
        (has_target("reject"), Sample::Word(Tone::Caution, "reject"), "Refuses the event"),
        (has_badge, Sample::Word(Tone::Faint, "«Part»"), "The state comes from that part"),
        (
            chart.nodes.iter().any(|it| !it.captions.is_empty()),
            Sample::Word(Tone::Strong, "Go do"),
            "In a box: runs without leaving the state",
        ),
    ];
    all.into_iter().filter(|entry| entry.0).map(|(_, sample, meaning)| (sample, meaning)).gather()
}

impl Sample {
    fn drawn(&self, host: Host, middle: Point) -> String {
        let at = |dx: i32, dy: i32| Point { x: middle.x + dx, y: middle.y + dy };
        let outline = |look, width, height, border| {
            strokes::outline(host, look, Rect::around(middle, Size { width, height }), border)
        };
        match *self {
            Self::Shape(look @ (Look::Start | Look::Fork), border) => outline(look, 10, 10, border),
            Self::Shape(Look::Choice, border) => outline(Look::Choice, 16, 16, border),
            Self::Shape(look, border) => outline(look, 36, 16, border),
            Self::Arrow(stroke) => strokes::arrow(host, &[at(-16, 0), at(18, 0)], &[], stroke),
            Self::Join => {
                let headless = Stroke { is_headless: true, ..Stroke::default() };
                let feeders = [-6, 6]
                    .map(|dy| strokes::arrow(host, &[at(-18, dy), at(-9, dy), at(-9, 0), middle], &[], headless));
                let onwards = strokes::arrow(host, &[middle, at(18, 0)], &[], Stroke::default());
                feeders.concat() + &onwards + &outline(Look::Join, 8, 8, Border::default())
            }
            Self::Word(tone, word) => host.centered_text(at(0, -7), &Line::of(tone, word)),
        }
    }
}
