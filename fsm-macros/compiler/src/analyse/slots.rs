//! What a machine has to store, and where. Regions lie side by side, and siblings share.

use std::ops::Range;

use super::schedule::Schedule;
use super::stacks::Stack;
use crate::lean::Lean;
use crate::lower::{Lowered, MemberId};
use crate::model::{Model, ROOT, Row, StateId, Tree, Trigger, reads_clock};
use crate::ordered::{Map, Set};
use crate::syntax::{Delay, Recall};

pub struct Slots {
    /// Whether the machine has `tick` and its clocks.
    pub keeps_time: bool,
    /// One lane for each leaf that can be active at once.
    pub lanes: Layout,
    pub clocks: Layout,
    /// The states whose clock the table's code can read.
    #[cfg_attr(not(feature = "explore"), expect(dead_code))]
    pub read_clocks: Vec<StateId>,
    pub timers: Layout,
    /// The slot of each of the plan's timers.
    pub timer_slots: Vec<usize>,
    /// The plan's timers, by state.
    pub timers_of: Vec<Vec<usize>>,
    /// Parents that remember their last child, for `history`.
    pub remembering: Vec<StateId>,
    /// By state: whether it, or one inside it, has data or a stack.
    stores: Vec<bool>,
}

/// A range of slots for each state. Its children's come first and its own last, so the leaf in
/// the first lane always has the first slot.
pub struct Layout {
    ranges: Vec<Range<usize>>,
    own: Vec<usize>,
}

impl Layout {
    fn new(tree: &Tree, own: Vec<usize>) -> Self {
        let mut widths = own.clone();
        for state in tree.subtree(ROOT).rev() {
            let children = tree[state].children.iter().map(|child| widths[child.0]);
            widths[state.0] += if tree[state].is_parallel { children.sum() } else { children.max().unwrap_or(0) };
        }
        let mut ranges = vec![0..widths[0]; own.len()];
        for state in tree.subtree(ROOT) {
            let mut start = ranges[state.0].start;
            for child in &tree[state].children {
                ranges[child.0] = start..start + widths[child.0];
                start += if tree[state].is_parallel { widths[child.0] } else { 0 };
            }
        }
        Self { ranges, own }
    }

    pub fn of(&self, state: StateId) -> Range<usize> {
        self.ranges[state.0].clone()
    }

    /// The slots of the states inside `state`.
    pub fn inside(&self, state: StateId) -> Range<usize> {
        let all = self.of(state);
        all.start..all.end - self.own[state.0]
    }

    /// The first slot of `state` itself.
    pub fn own(&self, state: StateId) -> Option<usize> {
        (self.own[state.0] > 0).then(|| self.inside(state).end)
    }

    pub fn total(&self) -> usize {
        self.of(ROOT).end
    }
}

impl Slots {
    pub fn new(
        model: &Model,
        lowered: &Lowered,
        schedule: &Schedule,
        live: &Set<MemberId>,
        stacks: &Map<StateId, Stack>,
    ) -> Self {
        let tree = &model.tree;
        let per_state =
            |count: &dyn Fn(StateId) -> bool| tree.subtree(ROOT).map(|state| usize::from(count(state))).gather();
        let lanes = Layout::new(tree, per_state(&|state| tree[state].is_leaf()));

        let timed_uses = model.included.iter().filter(|included| included.written.arguments.iter().any(reads_clock));
        let reads_clock: Vec<bool> = model.rows.iter().map(Row::reads_clock).gather();
        let mut read: Set<StateId> = timed_uses.map(|included| model.parent_of(included)).gather();
        let has_timed_row = model.rows.iter().any(|row| {
            matches!(row.trigger, Trigger::Timer(_) | Trigger::Tick(_) | Trigger::Update(_)) || row.deadline().is_some()
        });
        let keeps_time =
            model.machine.options.clock || has_timed_row || reads_clock.contains(&true) || !read.is_empty();
        for member in live.iter().map(|id| &lowered.members[id.0]).filter(|member| reads_clock[member.row.index]) {
            let is_first = |leaf: &&StateId| lanes.of(**leaf).start == lanes.of(member.source).start;
            match member.row.reads_leaf_clock {
                true => read.extend(tree.leaves_of(member.source).iter().filter(is_first).copied()),
                false => _ = read.insert(member.source),
            }
        }
        // `elapsed()` reads the clock of whichever leaf is in the first lane, and so does `*`.
        let is_first_leaf = |state: StateId| tree[state].is_leaf() && lanes.of(state).start == 0;
        let clocks = Layout::new(
            tree,
            per_state(&|state| keeps_time && is_first_leaf(state) || state != ROOT && read.contains(&state)),
        );

        let read_clocks =
            tree.ids().filter(|&it| read.contains(&it) || read.contains(&ROOT) && is_first_leaf(it)).gather();

        let (mut counts, mut timers_of) = (vec![0; tree.states.len()], vec![Vec::new(); tree.states.len()]);
        let mut offsets = Vec::new();
        for (index, timer) in schedule.timers.iter().enumerate() {
            let stores_period = timer.timer.repeats && matches!(timer.timer.delay, Delay::TimeFrom(_));
            offsets.push(counts[timer.state.0]);
            counts[timer.state.0] += 1 + usize::from(stores_period);
            timers_of[timer.state.0].push(index);
        }
        let timers = Layout::new(tree, counts);
        let timer_slots =
            schedule.timers.iter().zip(offsets).map(|(timer, offset)| timers.inside(timer.state).end + offset).gather();

        let mut stores = vec![false; tree.states.len()];
        for state in tree.subtree(ROOT).rev() {
            stores[state.0] |= !tree[state].data.is_empty() || stacks.contains_key(&state);
            stores[tree.parent(state).0] |= stores[state.0];
        }
        Self {
            keeps_time,
            lanes,
            clocks,
            read_clocks,
            timers,
            timer_slots,
            timers_of,
            remembering: remembering(model).into_iter().gather(),
            stores,
        }
    }

    pub fn stores(&self, state: StateId) -> bool {
        self.stores[state.0]
    }
}

fn remembering(model: &Model) -> Set<StateId> {
    let tree = &model.tree;
    let recalled: Set<(StateId, Recall)> =
        model.destinations().filter_map(|named| Some((named.state.id, named.recall?))).gather();
    let parents = recalled
        .into_iter()
        .concat_map(|(state, recall)| tree.subtree(state).take(if recall == Recall::Deep { usize::MAX } else { 1 }));
    parents.filter(|&state| !tree[state].is_parallel && tree[state].children.len() > 1).gather()
}
