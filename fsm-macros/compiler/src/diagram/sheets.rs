//! Fits a chart to the page: first by narrower labels, and then by dividing it among several sheets.

use super::chart::Chart;
use super::figure::Figure;
use super::typeset::Measure;
use super::view::View;
use crate::layout::{self, Drawing, Terms};
use crate::model::{ROOT, StateId};

/// The column of rustdoc's page.
pub const PAGE_WIDTH: i32 = 936;
/// A sheet with more shapes or lines than this is too much to take in.
const MOST_SHAPES: usize = 56;
const MOST_LINES: usize = 72;
/// A chart with more arrows than this gets less work for each, so that its time has a bound.
const ARROWS_AT_FULL_EFFORT: usize = 48;

const MEASURES: [Measure; 3] = [
    Measure { columns: 24, condition_lines: 5, effect_lines: 3 },
    Measure { columns: 17, condition_lines: 4, effect_lines: 2 },
    Measure { columns: 13, condition_lines: 2, effect_lines: 0 },
];

pub struct Sheet {
    pub view: View,
    pub figure: Figure,
    pub drawing: Drawing,
}

pub fn sheets(chart: &Chart) -> Vec<Sheet> {
    let effort = (100 * ARROWS_AT_FULL_EFFORT / chart.arrows.len().max(1)).min(100);
    let mut binder = Binder { chart, terms: Terms { width: PAGE_WIDTH, effort }, sheets: Vec::new() };
    binder.add_parent(ROOT);
    binder.sheets
}

struct Binder<'a> {
    chart: &'a Chart<'a>,
    terms: Terms,
    sheets: Vec<Sheet>,
}

impl Binder<'_> {
    fn add_parent(&mut self, top: StateId) {
        let (tree, view) = (&self.chart.model.tree, View::inside(self.chart, top));
        let mut parents = tree[top].children.iter().filter(|&&child| !tree[child].is_leaf()).peekable();
        if parents.peek().is_none() || !self.add_if_it_fits(&view) {
            self.add_in_parts(view.closed(self.chart));
            parents.for_each(|&parent| self.add_parent(parent));
        }
    }

    fn add_in_parts(&mut self, view: View) {
        if !self.add_if_it_fits(&view) {
            match view.halves(self.chart) {
                Some(halves) => halves.into_iter().for_each(|half| self.add_in_parts(half)),
                None => self.sheets.push(self.sheet(&view, Figure::of(self.chart, &view, MEASURES[0]))),
            }
        }
    }

    fn add_if_it_fits(&mut self, view: &View) -> bool {
        for measure in MEASURES {
            let figure = Figure::of(self.chart, view, measure);
            if figure.shapes.len() > MOST_SHAPES || figure.lines.len() > MOST_LINES {
                break;
            }
            let sheet = self.sheet(view, figure);
            if sheet.drawing.size().width <= PAGE_WIDTH {
                self.sheets.push(sheet);
                return true;
            }
        }
        false
    }

    fn sheet(&self, view: &View, figure: Figure) -> Sheet {
        Sheet { view: view.clone(), drawing: layout::draw(&figure.graph(self.chart.model), self.terms), figure }
    }
}
