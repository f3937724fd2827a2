//! What each row does: what it leaves, enters and raises, and what can follow what.
//!
//! One plan feeds the runtime machine, the typed wrappers and the checks, so they cannot
//! disagree. It knows no tokens to emit, and nothing in it ranges over the product of regions.

pub mod cells;
mod members;
pub mod outcomes;
pub mod raises;
mod retries;
mod sets;
mod shadow;
mod slots;
mod stacks;
mod start;
mod together;

pub use members::{Fault, FaultKind};
pub use retries::Evidence;
pub use sets::Route;
pub use slots::Slots;
pub use stacks::Stack;
use start::Start;

use crate::limits::Budget;
use crate::model::{Model, Reading, Row, StateId, Tree};
use crate::ordered::{Map, Set};
use crate::syntax::{Hook, Timer};

/// Members are numbered in table order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemberId(pub usize);

/// A row with one of its sources.
pub struct Member {
    pub row: usize,
    pub source: StateId,
    /// One for each arm of a `match`, else just one.
    pub moves: Vec<Move>,
    /// Whether anything can make it fire.
    pub is_live: bool,
    /// Earlier rows that take what it would.
    pub shadowed_by: Set<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    Stay,
    /// The outermost state entered is the first of `outermost` that is not active, else the
    /// last. What is left is the state in its place.
    Go {
        outermost: Vec<StateId>,
    },
    /// If `restarts`, a `child` that is active is left and entered instead of saved.
    Push {
        child: StateId,
        restarts: bool,
    },
    /// The first of these parents that has a saved state is used.
    Pop {
        parents: Vec<StateId>,
    },
}

/// The rows that compete for one state's `after` or `every`.
pub struct TimerPlan<'a> {
    pub state: StateId,
    /// That of the first of the rows.
    pub timer: &'a Timer,
    pub members: Vec<MemberId>,
}

pub struct Plan<'a> {
    pub model: &'a Model,
    pub tree: &'a Tree,
    pub budget: &'a Budget,
    pub reading: Reading,
    pub members: Vec<Member>,
    /// Members that have no meaning, and were left out.
    pub faults: Vec<Fault>,

    // What each occasion tries, in order. Members that can never fire are not listed.
    pub on_event: Vec<Vec<MemberId>>,
    pub on_tick: Vec<MemberId>,
    pub on_done: Map<StateId, Vec<MemberId>>,
    /// The states of `on_done`, in the order in which they get their turn.
    pub done_turns: Vec<StateId>,
    pub timers: Vec<TimerPlan<'a>>,
    pub hooks: Map<(Hook, StateId), Vec<MemberId>>,

    /// By the parent whose children are saved.
    pub stacks: Map<StateId, Stack>,
    pub slots: Slots,
    pub start: Start,
}

impl<'a> Plan<'a> {
    pub fn new(model: &'a Model, budget: &'a Budget, reading: Reading) -> Self {
        let mut plan = Self {
            model,
            tree: &model.tree,
            budget,
            reading,
            members: Vec::new(),
            faults: Vec::new(),
            on_event: vec![Vec::new(); model.events.len()],
            on_tick: Vec::new(),
            on_done: Map::new(),
            done_turns: Vec::new(),
            timers: Vec::new(),
            hooks: Map::new(),
            stacks: Map::new(),
            slots: Slots::default(),
            start: Start::default(),
        };
        plan.add_members();
        plan.drop_shadowed();
        plan.stacks = stacks::analyse(&plan);
        // A `push` that always finds room hides later rows as any other row does.
        if plan.stacks.values().any(|stack| stack.is_never_full) {
            plan.drop_shadowed();
            plan.stacks = stacks::analyse(&plan);
        }
        plan.done_turns = plan.done_in_turn();
        plan.add_hooks();
        plan.slots = Slots::new(&plan);
        plan.start = Start::new(&plan);
        plan
    }

    pub fn member(&self, id: MemberId) -> &Member {
        &self.members[id.0]
    }

    pub fn row_of(&self, member: &Member) -> &'a Row {
        &self.model.rows[member.row]
    }

    pub fn live_members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.is_live)
    }

    pub fn hooks_of(&self, hook: Hook, state: StateId) -> &[MemberId] {
        self.hooks.get(&(hook, state)).map_or(&[], Vec::as_slice)
    }

    /// Whether a member is left out because of a row that a name in its pattern may keep from matching.
    pub fn trusts_a_name(&self) -> bool {
        let has_name = |&row: &usize| self.model.rows[row].lone_names().next().is_some();
        self.members.iter().any(|member| member.shadowed_by.iter().any(has_name))
    }

    /// Whether `timer` can come due and find no row that matches.
    pub fn may_miss(&self, timer: &TimerPlan) -> bool {
        timer.members.iter().map(|&id| self.member(id)).all(|member| {
            let row = self.row_of(member);
            row.guard.is_some() || !row.except.is_empty() || member.moves.iter().any(Move::checks_stack)
        })
    }

    /// The outermost of `source` and its ancestors that `movement` is sure to leave for good.
    pub fn left_for_good(&self, movement: &Move, source: StateId) -> Option<StateId> {
        match movement {
            Move::Go { outermost } if self.tree.is_region(outermost[0]) => {
                Some(outermost[0]).filter(|&region| self.tree.contains(region, source))
            }
            Move::Go { outermost } => self.tree.child_towards(self.tree.parent(outermost[0]), source),
            Move::Pop { parents } => self.tree.child_towards(parents[0], source),
            Move::Stay | Move::Push { .. } => None,
        }
    }

    /// Whether `force` or `back` can jump between states without a row.
    pub fn can_bypass_table(&self) -> bool {
        let options = &self.model.machine.options;
        options.force || options.history.is_some()
    }

    /// The state whose lanes, slots and storage are refilled when `entered` is the outermost
    /// state that a row enters.
    pub fn place_of(&self, entered: StateId) -> StateId {
        if self.tree.is_region(entered) { entered } else { self.tree.parent(entered) }
    }
}

impl Move {
    /// The states of which one is the outermost that is entered.
    pub fn outermost(&self) -> &[StateId] {
        match self {
            Self::Go { outermost } => outermost,
            Self::Push { child, .. } => std::slice::from_ref(child),
            Self::Stay | Self::Pop { .. } => &[],
        }
    }

    /// Whether a full or empty stack can keep the row from matching.
    pub fn checks_stack(&self) -> bool {
        matches!(self, Self::Push { .. } | Self::Pop { .. })
    }
}
