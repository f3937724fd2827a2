//! Runs a chart directly, by the rules of `docs/semantics.md`. Nothing is worked out in advance.

mod calls;
mod code;
mod deadlines;
mod deferral;
mod events;
mod free_time;
mod ledger;
mod moves;
mod queries;
mod retries;
mod search;
mod status;
mod time;
mod transitions;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::time::Duration;

pub use self::events::Verdict;
pub use self::free_time::{Call, Move, Phase};
use crate::chart::*;
use crate::values::Token;
use crate::world::{Fault, World};

/// How often each thing of note has happened.
pub type Tally = BTreeMap<&'static str, usize>;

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

/// One event, from when it is sent or raised.
#[derive(Clone, Copy, PartialEq)]
struct Message {
    /// Its line in the ledger.
    number: usize,
    event: usize,
    payload: u32,
    parcel: Option<u32>,
}

enum Signal {
    Event(Message),
    Done(usize),
}

pub struct Interpreter<'a> {
    chart: &'a Chart,
    world: &'a World,
    /// The first is that of the root.
    visits: Vec<Visit>,
    queue: VecDeque<Signal>,
    /// Oldest first.
    kept: Vec<deferral::Kept>,
    /// Those of the call that is running.
    errors: Vec<Fault>,
    /// How many rows have fired so far.
    firings: usize,
    /// The states that have become done, and whose `done` has not had its turn.
    owed: BTreeSet<usize>,
    /// Whether a move has begun and not ended.
    pub is_midway: bool,
    last_child: BTreeMap<usize, usize>,
    /// Oldest first.
    recent: Vec<usize>,
    ledger: ledger::Ledger,
    /// Each row that has fired, rejected or deferred, and each hook that has run.
    pub used: Vec<usize>,
    pub reception: events::Reception,
    pub states_entered: BTreeSet<usize>,
    /// Each state with a row that has entered it, and each with one that has left it.
    pub ways: [BTreeSet<(usize, usize)>; 2],
    /// Whether a timer has waited, or a tick's own round has run code or moved an event.
    pub has_waited: bool,
    pub tally: Tally,
    /// Each row that has fired and each state that has been entered, as the prover writes them.
    pub trace: Vec<String>,
    /// What the latest deadline's expression has given.
    deadline_length: u32,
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
    pub fn unstarted(chart: &'a Chart, world: &'a World) -> Self {
        Self {
            chart,
            world,
            visits: vec![Visit::default()],
            queue: VecDeque::new(),
            kept: Vec::new(),
            owed: BTreeSet::new(),
            errors: Vec::new(),
            firings: 0,
            is_midway: false,
            last_child: BTreeMap::new(),
            recent: Vec::new(),
            ledger: ledger::Ledger::default(),
            used: Vec::new(),
            reception: events::Reception::default(),
            states_entered: BTreeSet::new(),
            ways: Default::default(),
            has_waited: false,
            tally: Tally::new(),
            trace: Vec::new(),
            deadline_length: 0,
        }
    }

    fn count(&mut self, what: &'static str) {
        self.count_if(true, what);
    }

    pub fn count_if(&mut self, has_happened: bool, what: &'static str) {
        *self.tally.entry(what).or_default() += usize::from(has_happened);
    }

    pub fn counted(&self, what: &str) -> usize {
        self.tally.get(what).copied().unwrap_or(0)
    }

    /// `visit` and the active visits inside it, in declared order.
    fn subtree(&self, visit: Id) -> Vec<Id> {
        let (mut found, mut pending) = (Vec::with_capacity(16), Vec::with_capacity(16));
        pending.push(visit);
        while let Some(visit) = pending.pop() {
            found.push(visit);
            pending.extend(self.visits[visit].children.iter().rev());
        }
        found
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

    pub fn active_states(&self) -> Vec<usize> {
        self.states_in(0)
    }

    pub fn active_leaves(&self) -> Vec<usize> {
        self.leaves_in(0)
    }

    fn visit_of(&self, state: usize) -> Option<Id> {
        if state == ROOT {
            return Some(0);
        }
        let siblings = &self.visits[self.visit_of(self.chart.parent(state))?].children;
        siblings.iter().copied().find(|&visit| self.visits[visit].state == state)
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

    /// Whether `visit` is done as far as its own rows go.
    fn is_done_for_its_rows(&self, visit: Id) -> bool {
        self.is_done(visit) || self.chart.is_open_leaf(self.visits[visit].state)
    }

    /// The first active leaf of the innermost active region around `state`, or else of the machine.
    pub fn leaf_near(&self, state: usize) -> usize {
        let region = self.chart.regions_around(state).into_iter().find_map(|region| self.visit_of(region));
        self.leaves_in(region.unwrap_or(0))[0]
    }
}
