//! Tries several layouts, and keeps the best.

use super::dice::Dice;
use super::graph::{Drawing, Graph, Size};
use super::layers::Layers;
use super::{order, route};
use crate::lean::Lean;

/// Work is counted in pairs of blocks compared, not in time, which keeps the result the same everywhere.
const WORK: usize = 1_500_000;
const ATTEMPTS: u64 = 80;
/// About what rustdoc gives a picture.
const PAGE_WIDTH: i32 = 900;

pub fn draw(graph: &Graph) -> Drawing {
    let mut work_left = WORK;
    let mut attempt = |seed: u64| {
        let dice = &mut Dice(seed);
        let mut layers = Layers::new(graph, (seed > 1).then_some(&mut *dice), seed % 2 == 1);
        let crossings = order::reduce_crossings(&mut layers, dice, &mut work_left);
        (crossings, layers, work_left > 0)
    };
    let (mut fewest, first, mut goes_on) = attempt(0);
    let mut best = route::draw(graph, &first);
    for seed in 1..ATTEMPTS {
        if !goes_on {
            break;
        }
        let (crossings, layers, has_work_left) = attempt(seed);
        goes_on = has_work_left;
        if crossings <= fewest {
            let drawing = route::draw(graph, &layers);
            if crossings < fewest || drawing.sprawl() < best.sprawl() {
                (fewest, best) = (crossings, drawing);
            }
        }
    }
    best
}

impl Drawing {
    /// Lower is tidier: short edges that mostly point down, on a page that needs no scrolling.
    fn sprawl(&self) -> i32 {
        let steps = self.routes.iter().concat_map(|route| route.points.windows(2));
        let length: i32 = steps
            .map(|step| (step[1].x - step[0].x).abs() + (step[1].y - step[0].y).max((step[0].y - step[1].y) * 3 / 2))
            .sum();
        let Size { width, height } = self.boxes[0].size;
        length + width + height * 2 + (width - PAGE_WIDTH).max(0) * 12
    }
}
