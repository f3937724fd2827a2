//! Cuts a chart into a host and parts. The interpreter knows nothing of this, and runs the chart whole.

use std::ops::Range;

use fastrand::Rng;

use crate::chart::*;

const DEEPEST: usize = 3;

/// The host, or a part of it.
pub struct Cut {
    /// The state in which it lies.
    pub parent: usize,
    /// Its top-level states, which are the last children of `parent`.
    pub roots: Vec<usize>,
    pub rows: Range<usize>,
    /// Whether it is used with `as`.
    pub is_prefixed: bool,
    /// In the order of their rows.
    pub parts: Vec<Cut>,
}

/// A part's rows stand together and see less of `self`, so this reorders the chart's and takes sights from them.
pub fn cut(chart: &mut Chart, seed: u64) -> Cut {
    let (roots, rows) = (chart.states[ROOT].children.clone(), 0..chart.rows.len());
    let mut host = Cut { parent: ROOT, roots, rows, is_prefixed: false, parts: Vec::new() };
    host.cut_further(chart, &mut Rng::with_seed(seed), 0);
    for part in &host.all()[1..] {
        part.hide_data_from_pops(chart);
    }
    host
}

impl Cut {
    pub fn has(&self, chart: &Chart, state: usize) -> bool {
        self.roots.iter().any(|&root| chart.contains(root, state))
    }

    /// It and the parts within it, outermost first.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.parts.iter().flat_map(Self::all)).collect()
    }

    fn cut_further(&mut self, chart: &mut Chart, rng: &mut Rng, depth: usize) {
        let mut free = self.rows.clone();
        for _ in 0..if depth == 0 { rng.usize(1..4) } else { rng.usize(..3).min(DEEPEST - depth) } {
            let Some(mut part) = self.choose_states(chart, rng) else { continue };
            part.gather_rows(chart, rng, free.clone());
            free.start = part.rows.end;
            part.cut_further(chart, rng, depth + 1);
            self.parts.push(part);
        }
    }

    fn choose_states(&self, chart: &Chart, rng: &mut Rng) -> Option<Self> {
        let is_own = |state: usize| self.has(chart, state) && !self.parts.iter().any(|part| part.has(chart, state));
        let parents = (1..chart.states.len()).filter(|&it| is_own(it) && !chart.states[it].children.is_empty());
        let parents: Vec<usize> = parents.chain([self.parent]).collect();
        let parent = parents[rng.usize(..parents.len())];
        let children = if parent == self.parent { &self.roots } else { &chart.states[parent].children };
        let mut roots = children[if rng.u8(..3) > 0 { 0 } else { rng.usize(..=children.len()) }..].to_vec();
        // States join in the order of the `use`s, and a `use` names a state that is declared beside it.
        if self
            .parts
            .iter()
            .any(|part| part.parent == parent || roots.iter().any(|&it| chart.contains(it, part.parent)))
        {
            roots.clear();
        }
        let is_whole = parent != self.parent && roots.len() == children.len();
        let mut part = Self { parent, roots, rows: 0..0, is_prefixed: false, parts: Vec::new() };
        let names = |inside: bool| -> Vec<&String> {
            let states = chart.states.iter().enumerate().filter(|&(id, _)| id != ROOT && part.has(chart, id) == inside);
            states.filter_map(|(_, state)| Some(&state.datum.as_ref()?.name)).collect()
        };
        part.is_prefixed = is_whole && rng.u8(..3) > 0 && !names(true).iter().any(|name| names(false).contains(name));
        (!part.roots.is_empty() || rng.bool()).then_some(part)
    }

    /// Moves the rows among `free` that can be the part's together.
    fn gather_rows(&mut self, chart: &mut Chart, rng: &mut Rng, free: Range<usize>) {
        for index in free.clone().filter(|_| self.parent != ROOT) {
            let row = &chart.rows[index];
            if row.source == Source::Any && self.has_hooks_of_states(row) && rng.bool() {
                chart.rows[index].source = Source::List(self.leaves_of_parent(chart));
            }
        }
        // Whether a `tick` row that only acts is valid depends on the order.
        let keeps_ticks = chart.rows.iter().any(|row| row.trigger == Trigger::Tick && row.only_stays());
        let fits = |row: &Row| self.can_have(chart, row) && !(keeps_ticks && row.trigger == Trigger::Tick);
        let mut chosen: Vec<usize> = free.clone().filter(|&it| fits(&chart.rows[it]) && rng.u8(..8) > 0).collect();
        // Timers merge only within one `use`.
        let is_parted = |chosen: &[usize], row: &Row| {
            let shares = |other: &Row| {
                other.trigger == row.trigger && chart.members(other).iter().any(|it| chart.members(row).contains(it))
            };
            matches!(row.trigger, Trigger::Timer(_))
                && chart.rows.iter().enumerate().any(|(index, other)| !chosen.contains(&index) && shares(other))
        };
        while let Some(place) = chosen.iter().position(|&index| is_parted(&chosen, &chart.rows[index])) {
            chosen.remove(place);
        }
        let others: Vec<usize> = free.clone().filter(|index| !chosen.contains(index)).collect();
        let (above, below) = others.split_at(rng.usize(..=others.len() / 2));
        let rows: Vec<Row> = above.iter().chain(&chosen).chain(below).map(|&index| chart.rows[index].clone()).collect();
        chart.rows.splice(free.clone(), rows);
        self.rows = free.start + above.len()..free.start + above.len() + chosen.len();
        for code in chart.rows[self.rows.clone()].iter_mut().flat_map(Row::codes_mut) {
            code.sights.retain(|sight| !matches!(sight, Sight::State | Sight::Previous));
        }
    }

    /// A part's `pop` cannot name the data around a stack that its host has made inside it.
    fn hide_data_from_pops(&self, chart: &mut Chart) {
        let of_host = chart.rows.iter().enumerate().filter(|(index, _)| !self.rows.contains(index));
        let stacks = of_host.flat_map(|(_, row)| &row.arms).filter_map(|(jump, _)| match jump {
            Jump::Push(to) => (0..chart.states.len()).find(|&it| chart.states[it].children.contains(&to.state)),
            _ => None,
        });
        for stack in Vec::from_iter(stacks.filter(|&stack| self.has(chart, stack))) {
            let hidden = chart.data_around(stack);
            for index in self.rows.clone() {
                let row = &chart.rows[index];
                if row.arms.iter().any(|(jump, _)| matches!(jump, Jump::Pop))
                    && chart.members(row).iter().any(|&source| chart.contains(stack, source))
                {
                    for code in chart.rows[index].codes_mut() {
                        code.sights.retain(|sight| !matches!(sight, Sight::Datum(name) if hidden.contains(name)));
                    }
                }
            }
        }
    }

    fn has_hooks_of_states(&self, row: &Row) -> bool {
        matches!(&row.trigger, Trigger::Hooks(hooks) if *hooks != [Hook::Transition])
    }

    fn leaves_of_parent(&self, chart: &Chart) -> Vec<usize> {
        chart.leaves().into_iter().filter(|&leaf| chart.contains(self.parent, leaf)).collect()
    }

    /// Whether the part's `*` means the source of `row`.
    pub fn is_wildcard(&self, chart: &Chart, row: &Row) -> bool {
        let sees = |is_it: &dyn Fn(&Sight) -> bool| row.codes().flat_map(|code| &code.sights).any(is_it);
        let outer_data = chart.data_around(self.parent);
        // A part's `*` may stand for states of its host, which do not have its data.
        if sees(&|sight| matches!(sight, Sight::Datum(name) if !outer_data.contains(name))) {
            return false;
        }
        match (&row.source, &row.trigger) {
            (Source::Any, _) => self.parent == ROOT,
            (Source::List(states), Trigger::Hooks(_)) => *states == self.leaves_of_parent(chart),
            // `*` has the clock of a leaf.
            (Source::List(states), Trigger::Events(..) | Trigger::Tick) => {
                *states == [self.parent] && !sees(&|sight| matches!(sight, Sight::Elapsed | Sight::Ticks))
            }
            _ => false,
        }
    }

    fn can_have(&self, chart: &Chart, row: &Row) -> bool {
        let targets = row.arms.iter().filter_map(|(jump, _)| match jump {
            Jump::Go(to) | Jump::Push(to) => Some(to.all()),
            Jump::Stay | Jump::Pop | Jump::Reject(_) | Jump::Defer(_) => None,
        });
        let targets: Vec<&Destination> = targets.flatten().collect();
        let has_source = row.source != Source::Any && chart.members(row).iter().all(|&it| self.has(chart, it));
        (has_source || self.is_wildcard(chart, row))
            && !matches!(&row.trigger, Trigger::Hooks(hooks) if *hooks == [Hook::Transition])
            && row.trigger != Trigger::AnyEvent
            && row.except.iter().copied().chain(targets.iter().map(|it| it.state)).all(|it| self.has(chart, it))
    }
}
