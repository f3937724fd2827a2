//! Runs a chart directly, by the rules of `docs/semantics.md`. Nothing is worked out in advance.

mod code;
mod moves;
mod retries;
mod search;
mod time;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::time::Duration;

use crate::chart::*;
use crate::world::{Token, World};

/// An index into `Interpreter::visits`.
type Id = usize;

/// One stay in a state, from its entry to its exit.
#[derive(Default)]
struct Visit {
    state: usize,
    parent: Id,
    children: Vec<Id>,
    saved: Vec<Id>,
    token: Option<Token>,
    elapsed: Duration,
    ticks: u32,
    timers: Vec<time::Running>,
}

enum Signal {
    Event(usize, u32),
    Done(usize),
}

pub struct Interpreter<'a> {
    chart: &'a Chart,
    world: &'a World,
    /// The first is that of the root.
    visits: Vec<Visit>,
    queue: VecDeque<Signal>,
    /// The states that have become done, and whose `done` has not had its turn.
    owed: BTreeSet<usize>,
    /// Whether a move has begun and not ended.
    pub is_midway: bool,
    last_child: BTreeMap<usize, usize>,
    /// Oldest first.
    recent: Vec<usize>,
    /// Each row that has fired and each hook that has run, with the member that it was for.
    pub fired: Vec<(usize, usize)>,
    pub states_entered: BTreeSet<usize>,
    pub has_waited: bool,
}

/// Prints as the generated enum does.
struct Name(usize);

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "S{}", self.0)
    }
}

fn names(states: impl IntoIterator<Item = usize>) -> Vec<Name> {
    states.into_iter().map(Name).collect()
}

impl<'a> Interpreter<'a> {
    pub fn new(chart: &'a Chart, world: &'a World) -> Self {
        let mut interpreter = Self {
            chart,
            world,
            visits: vec![Visit::default()],
            queue: VecDeque::new(),
            owed: BTreeSet::new(),
            is_midway: false,
            last_child: BTreeMap::new(),
            recent: Vec::new(),
            fired: Vec::new(),
            states_entered: BTreeSet::new(),
            has_waited: false,
        };
        interpreter.start(chart.states[ROOT].children[0]);
        interpreter
    }

    fn start(&mut self, state: usize) {
        self.last_child.clear();
        self.recent.clear();
        self.owed.clear();
        let destination = Destination { state, argument: None, recall: None, inner: Vec::new() };
        let top = *self.chart.lineage(state).iter().rev().nth(1).unwrap();
        let visit = self.lay_out(0, top, &destination);
        self.visits[0].children = vec![visit];
        self.arrive(visit, |interpreter| interpreter.enter(visit, &mut BTreeMap::new()));
        self.drain();
    }

    pub fn stop(&mut self) {
        let before = self.active_states();
        self.exit(0, &before);
        self.queue.clear();
        self.visits = vec![Visit::default()];
    }

    /// Stops, and starts in `state` or else the initial one.
    pub fn restart(&mut self, state: Option<usize>) {
        self.stop();
        self.start(state.unwrap_or(self.chart.states[ROOT].children[0]));
    }

    /// The error is the name of the reason.
    pub fn handle(&mut self, event: usize, payload: u32) -> Result<(), &'static str> {
        self.catch_up();
        self.handle_typed(event, payload)
    }

    pub fn handle_typed(&mut self, event: usize, payload: u32) -> Result<(), &'static str> {
        self.react(|row| row.is_on(event), payload)?;
        self.drain();
        Ok(())
    }

    /// Whether a row fired.
    fn drain(&mut self) -> bool {
        let mut fired = false;
        while let Some(signal) = self.queue.pop_front() {
            fired |= match signal {
                Signal::Event(event, payload) => self.react(|row| row.is_on(event), payload).is_ok(),
                Signal::Done(state) => self.try_done(state),
            };
        }
        fired
    }

    /// Whether `force` or `back` could enter `leaf`, as far as data goes.
    pub fn has_defaults(&self, leaf: usize) -> bool {
        self.chart.states[leaf].datum.as_ref().is_none_or(|datum| datum.has_default)
    }

    pub fn force(&mut self, leaf: usize) {
        self.jump_to(leaf, true);
    }

    pub fn back(&mut self) -> bool {
        let Some(&leaf) = self.recent.last().filter(|&&leaf| self.has_defaults(leaf)) else { return false };
        self.recent.pop();
        self.jump_to(leaf, false);
        true
    }

    fn jump_to(&mut self, state: usize, is_recorded: bool) {
        let jump = Jump::Go(Destination { state, argument: None, recall: None, inner: Vec::new() });
        self.transition(0, &jump, &[], 0, is_recorded);
        self.drain();
        self.catch_up();
    }

    /// `visit` and the active visits inside it, in declared order.
    fn subtree(&self, visit: Id) -> Vec<Id> {
        std::iter::once(visit)
            .chain(self.visits[visit].children.iter().flat_map(|&child| self.subtree(child)))
            .collect()
    }

    fn lineage(&self, visit: Id) -> Vec<Id> {
        std::iter::successors(Some(visit), |&visit| (visit != 0).then(|| self.visits[visit].parent)).collect()
    }

    fn states_in(&self, visit: Id) -> Vec<usize> {
        self.subtree(visit).into_iter().map(|visit| self.visits[visit].state).collect()
    }

    fn leaves_in(&self, visit: Id) -> Vec<usize> {
        self.states_in(visit).into_iter().filter(|&state| self.chart.states[state].children.is_empty()).collect()
    }

    fn active_states(&self) -> Vec<usize> {
        self.states_in(0)
    }

    pub fn active_leaves(&self) -> Vec<usize> {
        self.leaves_in(0)
    }

    fn visit_of(&self, state: usize) -> Option<Id> {
        self.subtree(0).into_iter().find(|&visit| self.visits[visit].state == state)
    }

    fn declared(&self, visit: Id) -> &'a State {
        &self.chart.states[self.visits[visit].state]
    }

    fn is_done(&self, visit: Id) -> bool {
        let mut children = self.visits[visit].children.iter();
        if self.declared(visit).is_parallel {
            children.all(|&region| self.declared(region).is_final || self.is_done(region))
        } else {
            children.any(|&child| self.declared(child).is_final)
        }
    }

    /// Where a typed call on the wrapper of `leaf` has landed.
    pub fn leaf_near(&self, leaf: usize) -> usize {
        let mut regions =
            self.chart.lineage(leaf).into_iter().filter(|&state| state != ROOT && self.chart.is_region(state));
        self.leaves_in(regions.find_map(|region| self.visit_of(region)).unwrap_or(0))[0]
    }

    fn saved_leaves(&self, visit: Id) -> Vec<usize> {
        let mut leaves: Vec<usize> =
            self.visits[visit].children.iter().flat_map(|&child| self.saved_leaves(child)).collect();
        for &saved in self.visits[visit].saved.iter().rev() {
            leaves.extend(self.leaves_in(saved).into_iter().chain(self.saved_leaves(saved)));
        }
        leaves
    }

    /// All that the machine's queries tell, by the name of the query.
    pub fn observe(&self) -> BTreeMap<&'static str, String> {
        let (active, is_finished) = (self.active_states(), self.is_done(0));
        let first = &self.visits[self.visit_of(self.active_leaves()[0]).unwrap()];
        let applies = |row: &Row| {
            self.chart.members(row).iter().any(|source| active.contains(source))
                && !row.except.iter().any(|state| active.contains(state))
        };
        let events = (0..self.chart.payloads.len())
            .filter(|&event| !is_finished && self.chart.rows.iter().any(|row| row.is_on(event) && applies(row)));
        let data: BTreeMap<&String, &Token> = self
            .subtree(0)
            .into_iter()
            .filter_map(|visit| Some((&self.declared(visit).datum.as_ref()?.name, self.visits[visit].token.as_ref()?)))
            .collect();
        let next_timer = self.next_timer(&[]).map(|(left, ..)| left);
        let next_timer = if self.owed.is_empty() { next_timer } else { Some(Duration::ZERO) };
        BTreeMap::from([
            ("active_states", format!("{:?}", names(self.active_leaves()))),
            ("is_finished", is_finished.to_string()),
            ("event_names", format!("{:?}", events.map(|event| format!("E{event}")).collect::<Vec<_>>())),
            ("state_data", format!("{data:?}")),
            ("stack", format!("{:?}", names(self.saved_leaves(0)))),
            ("history", format!("{:?}", names(self.recent.iter().rev().copied()))),
            ("elapsed", format!("{:?}", first.elapsed)),
            ("ticks", first.ticks.to_string()),
            ("time_to_next_timer", format!("{next_timer:?}")),
        ])
    }
}
