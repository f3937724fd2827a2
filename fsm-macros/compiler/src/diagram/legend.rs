//! Explains the marks that a picture uses, and no others.

use super::captions::{Clause, Role};
use super::chart::{Chart, Kind};
use super::figure::{Look, Shape};
use super::sheets::Sheet;
use super::strokes::{self, Border, Stroke};
use super::svg::{self, Host};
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
    /// A box with text below its name.
    Body,
    Word(Tone, &'static str),
}

/// Whether the picture uses a mark, how that looks, and what it means.
type Entry = (bool, Sample, &'static str);

/// The SVG, and its height.
pub fn legend(chart: &Chart, sheets: &[Sheet], host: Host, width: i32) -> (String, i32) {
    let entries = entries(chart, sheets);
    let rows = entries.len().div_ceil((width / COLUMN).max(1) as usize) as i32;
    let entries = (0..).zip(entries).map(|(index, (_, sample, meaning))| {
        let (x, y) = (index / rows * COLUMN, index % rows * ROW);
        let meaning = host.text(Point { x: x + SAMPLE + 6, y: y + 4 }, &Line::of(Tone::Faint, meaning));
        let sample = sample.drawn(host, Point { x: x + SAMPLE / 2, y: y + ROW / 2 });
        format!(r#"{sample}<g font-family="sans-serif">{meaning}</g>"#)
    });
    (entries.gather(), rows * ROW)
}

fn entries(chart: &Chart, sheets: &[Sheet]) -> Vec<Entry> {
    let shapes: Vec<&Shape> = sheets.iter().concat_map(|sheet| &sheet.figure.shapes).gather();
    let all = of_shapes(chart, &shapes).into_iter().chain(of_marks(chart, &shapes)).chain(of_clauses(chart));
    all.filter(|(is_used, ..)| *is_used).gather()
}

fn of_shapes(chart: &Chart, shapes: &[&Shape]) -> Vec<Entry> {
    let tree = &chart.model.tree;
    let look = |look: Look, meaning| {
        (shapes.iter().any(|it| it.look == look), Sample::Shape(look, Border::default()), meaning)
    };
    let is_parent = |node: usize| node < tree.states.len() && !tree[StateId(node)].is_leaf();
    let (last, region) = (Border { is_final: true, is_region: false }, Border { is_final: false, is_region: true });
    let (ringed, dashed) =
        (Stroke { has_ring: true, ..Stroke::default() }, Stroke { is_dashed: true, ..Stroke::default() });
    vec![
        look(Look::Start, "Points at the initial state"),
        (tree.states.iter().any(|it| it.is_final), Sample::Shape(Look::Leaf, last), "A final state"),
        (tree.has_regions, Sample::Shape(Look::Parent, region), "A region: all of them are active at once"),
        look(Look::Closed, "A parent with its own picture below"),
        look(Look::Reference, "Drawn in full in another picture"),
        (
            chart.nodes.iter().any(|it| !it.captions.is_empty()),
            Sample::Body,
            "What a box lists does not leave the state",
        ),
        (chart.arrows.iter().any(|it| is_parent(it.from)), Sample::Arrow(ringed), "From any state inside that border"),
        (chart.arrows.iter().any(|it| it.uses_stack), Sample::Arrow(dashed), "push saves the state; pop resumes it"),
        look(Look::Join, "From any of the states whose lines join"),
        look(Look::Fork, "Enters all the states that it points at"),
        look(Look::Choice, "A match, with an arrow for each arm"),
    ]
}

fn of_marks(chart: &Chart, shapes: &[&Shape]) -> Vec<Entry> {
    let mark = |is_it: fn(&Kind) -> bool, word, meaning| {
        let is_used = shapes.iter().any(|it| it.look != Look::Join && is_it(&chart.nodes[it.node].kind));
        (is_used, Sample::Word(Tone::Plain, word), meaning)
    };
    let has_badge = shapes.iter().concat_map(|shape| &shape.name.lines).any(|line| line.0.len() > 1);
    vec![
        mark(|it| matches!(it, Kind::Join(_)), "A | B", "No state: rows that apply in A and in B"),
        mark(|it| matches!(it, Kind::Any), "*", "Rows that apply in every state"),
        mark(|it| matches!(it, Kind::Tag(_)), "tag", "Rows that apply in each of its members"),
        mark(|it| matches!(it, Kind::History(_, Recall::Shallow)), "H", "History: the child that was last active"),
        mark(|it| matches!(it, Kind::History(_, Recall::Deep)), "H*", "Deep history: as it was, at every depth"),
        (has_badge, Sample::Word(Tone::Faint, "«Part»"), "The state comes from that part"),
    ]
}

fn of_clauses(chart: &Chart) -> Vec<Entry> {
    let captions =
        chart.nodes.iter().concat_map(|it| &it.captions).chain(chart.arrows.iter().concat_map(|it| &it.captions));
    let clauses: Vec<&Clause> = captions.concat_map(|caption| &caption.clauses).gather();
    let role = |role: Role, tone, meaning| {
        (clauses.iter().any(|it| it.role == role), Sample::Word(tone, role.keyword()), meaning)
    };
    let target =
        |word, meaning| (clauses.iter().any(|it| is_keyword(it, word)), Sample::Word(Tone::Caution, word), meaning);
    vec![
        role(Role::Except, Tone::Plain, "Not while one of those is active"),
        role(Role::Else, Tone::Plain, "If no guard for the same trigger holds"),
        role(Role::Attempt, Tone::Caution, "Acts first, and may decline or fail"),
        role(Role::Raise, Tone::Faint, "Sends that event to the machine itself"),
        target("defer", "Keeps the event for a later state"),
        target("reject", "Refuses the event"),
    ]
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
            Self::Arrow(stroke) => strokes::arrow(host, &[at(-16, 0), at(18, 0)], &[], stroke),
            Self::Body => {
                outline(Look::Leaf, 36, 18, Border::default())
                    + &[-2, 2, 5].map(|dy| svg::rule(at(-14, dy), 28)).concat()
            }
            Self::Shape(Look::Join, _) => {
                let headless = Stroke { is_headless: true, ..Stroke::default() };
                let feeders = [-6, 6]
                    .map(|dy| strokes::arrow(host, &[at(-18, dy), at(-9, dy), at(-9, 0), middle], &[], headless));
                let onwards = strokes::arrow(host, &[middle, at(18, 0)], &[], Stroke::default());
                feeders.concat() + &onwards + &outline(Look::Join, 8, 8, Border::default())
            }
            Self::Shape(look, border) => outline(look, 36, 16, border),
            Self::Word(tone, word) => host.centered_text(at(0, -7), &Line::of(tone, word)),
        }
    }
}
