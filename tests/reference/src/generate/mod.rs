//! Seeded charts.
//!
//! Each chart leaves some features out altogether, since the macro generates different code when a
//! table does not need something.

mod code;
mod rows;
mod script;

use fastrand::Rng;

pub use self::script::{Step, script};
use crate::chart::*;

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    Parents,
    Regions,
    Finals,
    Data,
    Payloads,
    Guards,
    Actions,
    Hooks,
    Raises,
    Stacks,
    Recall,
    Matches,
    Timers,
    TickCounts,
    Lists,
    Except,
    Bindings,
    Attempts,
    Dt,
    LeafDone,
    AnyEvent,
    Rejects,
    Errors,
    Defers,
    Deadlines,
    Transitions,
}

/// The features from `Bindings` on. Every fifth chart has none of them, since the macro has simpler code for that.
const EXTRAS: u32 = u32::MAX << Feature::Bindings as u32;

struct Generator {
    rng: Rng,
    /// One bit for each `Feature`.
    features: u32,
    is_small: bool,
    /// Whether the chart starts in regions that compete for a few events, which chance alone seldom arranges.
    is_crowded: bool,
    /// Whether those regions mostly keep to themselves, so that a rule can leave some out.
    is_loose: bool,
    chart: Chart,
    codes_made: usize,
}

/// A chart that is valid but for any cycles of raised events.
pub fn generate(seed: u64) -> Chart {
    generate_sized(seed, false, false)
}

/// The same with about half the states and rows, for runs of many seeds.
pub fn generate_small(seed: u64) -> Chart {
    generate_sized(seed, true, false)
}

/// A small chart that starts in up to three regions, with few rows between them.
pub fn generate_loose(seed: u64) -> Chart {
    generate_sized(seed, true, true)
}

fn generate_sized(seed: u64, is_small: bool, is_loose: bool) -> Chart {
    let mut rng = Rng::with_seed(seed);
    let bits = |features: &[Feature]| features.iter().map(|&feature| 1 << feature as u32).sum::<u32>();
    let features = match rng.u32(..10) {
        0 => {
            rng.u32(..)
                & bits(&[
                    Feature::Parents,
                    Feature::Finals,
                    Feature::Lists,
                    Feature::Except,
                    Feature::Payloads,
                    Feature::Hooks,
                    Feature::Actions,
                ])
        }
        1 | 2 => rng.u32(..),
        _ => rng.u32(..) | rng.u32(..) | bits(&[Feature::Parents]),
    };
    let extras = match seed % 5 {
        0 => 0,
        1 => rng.u32(..),
        _ => rng.u32(..) | rng.u32(..),
    };
    let is_crowded = matches!(seed % 10, 2 | 9) || is_loose;
    let crowd = [Feature::Parents, Feature::Regions, Feature::Defers, Feature::Attempts];
    let features =
        features & !EXTRAS | extras & EXTRAS | bits(&crowd[..if is_loose { 2 } else { 4 * usize::from(is_crowded) }]);
    let mut generator =
        Generator { rng, features, is_small, is_crowded, is_loose, chart: Chart::default(), codes_made: 0 };
    generator.declare();
    generator.add_rows();
    generator.chart
}

impl Generator {
    fn has(&self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 == 1
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn maybe(&mut self, feature: Feature, percent: u32) -> bool {
        self.has(feature) && self.chance(percent)
    }

    fn state_where(&mut self, fits: impl Fn(&Chart, usize) -> bool) -> Option<usize> {
        let states: Vec<usize> = (1..self.chart.states.len()).filter(|&state| fits(&self.chart, state)).collect();
        self.rng.choice(states)
    }

    fn states_where(&mut self, most: usize, fits: impl Fn(&Chart, usize) -> bool) -> Vec<usize> {
        let mut states = Vec::new();
        for _ in 0..most {
            let next = self.state_where(|chart, state| fits(chart, state) && !states.contains(&state));
            states.extend(next);
        }
        states
    }

    /// No state after this one gets children.
    fn most_states(&self) -> usize {
        if self.is_small { 5 + 2 * usize::from(self.is_crowded) + 5 * usize::from(self.is_loose) } else { 14 }
    }

    fn add_rows(&mut self) {
        let states = self.chart.states.len();
        for _ in 0..self.rng.usize(if self.is_small { 7..9 + states } else { 8..12 + 2 * states }) {
            let row = self.row();
            self.chart.rows.extend(row);
        }
        // A `tick` row that only stays is refused if it hides a later one.
        let last_tick = self.chart.rows.iter().rposition(|row| row.trigger == Trigger::Tick);
        let may_hide = |index, row: &Row| row.trigger == Trigger::Tick && row.only_stays() && Some(index) != last_tick;
        let rows = std::mem::take(&mut self.chart.rows).into_iter().enumerate();
        self.chart.rows = rows.filter(|(index, row)| !may_hide(*index, row)).map(|(_, row)| row).collect();
        if self.chart.rows.iter().any(Row::defers) && self.chance(70) {
            self.chart.defer = Some(self.rng.usize(1..4));
        }
    }

    fn declare(&mut self) {
        self.chart.states.push(State::default());
        self.add_children(ROOT, 1);
        let events =
            if self.is_crowded && !self.is_loose { 3 } else { self.rng.usize(3..if self.is_small { 5 } else { 7 }) };
        self.chart.payloads = (0..events).map(|_| self.maybe(Feature::Payloads, 40)).collect();
        while self.chart.tags.len() < 2 && self.maybe(Feature::Lists, 60) {
            let members = self.states_where(3, |chart, state| !chart.states[state].is_final);
            self.chart.tags.push(members);
        }
        self.chart.stack = self.chance(50).then(|| self.rng.usize(1..4));
        self.chart.history = self.maybe(Feature::Recall, 30).then(|| self.rng.usize(1..4));
        self.chart.force = self.chance(20);
        self.chart.clock = self.has(Feature::Timers) || self.has(Feature::TickCounts);
        self.chart.has_error = self.has(Feature::Errors);
        self.chart.has_parcels = self.has(Feature::Defers);
        self.chart.is_audited = self.maybe(Feature::Hooks, 60);
    }

    fn add_children(&mut self, parent: usize, depth: usize) {
        let in_parallel = self.chart.states[parent].is_parallel;
        let most = if depth > 1 {
            if self.is_small && in_parallel && !self.is_loose { 2 } else { 3 }
        } else if self.has(Feature::Parents) {
            if self.is_small { 3 } else { 4 }
        } else {
            self.most_states()
        };
        for index in 0..self.rng.usize(2..=most) {
            let id = self.chart.states.len();
            let is_crowd = self.is_crowded && id == 1;
            let is_parent = is_crowd
                || depth < 5
                    && id < self.most_states()
                    && self.maybe(Feature::Parents, if in_parallel { 85 } else { 65 / depth as u32 });
            let is_initial = index == 0 || in_parallel;
            // Siblings share a name, so that one row can serve several of them.
            let name = if in_parallel { format!("r{id}") } else { format!("d{parent}") };
            let state = State {
                parent,
                children: Vec::new(),
                is_parallel: is_crowd || is_parent && self.maybe(Feature::Regions, if in_parallel { 15 } else { 45 }),
                is_final: !is_parent
                    && id > 1
                    && self.maybe(Feature::Finals, if depth == 1 || index == 0 { 8 } else { 35 }),
                datum: self
                    .maybe(Feature::Data, 40)
                    .then(|| Datum { name, has_default: is_initial || is_parent || self.chance(70) }),
            };
            self.chart.states.push(state);
            self.chart.states[parent].children.push(id);
            if is_parent {
                self.add_children(id, depth + 1);
            }
        }
    }
}
