//! Which shape the generated machine takes, so that a table pays only for what it uses.

use crate::analyse::cells::{Cells, cells};
use crate::analyse::retries::can_owe_done;
use crate::analyse::{Plan, TimerPlan, keeping};
use crate::lower::{Member, Response, response};
use crate::model::{Model, ROOT, StateId, Target};
use crate::ordered::Map;
use crate::spelling;
use crate::syntax::{Delay, Parameter};

pub struct Form<'a> {
    /// The table has errors, so the generated types accept any call.
    pub is_broken: bool,
    pub cells: Option<Cells<'a>>,
    pub lookup: Option<Lookup>,
    /// Whether a lookup would do but for lone names, so that the rest of a pattern is not compiled.
    pub tests_only_names: bool,
    /// Whether a panic can leave the machine's parts at odds with each other.
    pub can_be_poisoned: bool,
    /// Whether the scrutinee of some `match` target may borrow from what an `exit` hook would be given.
    pub has_borrowing_match: bool,
    /// Whether the core's `time` is a `LeafTime`, which is smaller and faster than a `Time`.
    pub has_leaf_time: bool,
    /// Whether the core has `owed`.
    pub can_owe_done: bool,
    /// Whether the machine can hold values of the user's types, which decide what it can derive.
    pub holds_values: bool,
    /// The regions that a kept event can be closed to.
    pub regions: Vec<StateId>,
    /// Those whose moves give no reason to offer it again.
    pub bystanders: Vec<StateId>,
}

impl<'a> Form<'a> {
    pub fn choose(plan: &Plan<'a>, has_queue: bool, is_broken: bool) -> Self {
        let cells = if is_broken { None } else { cells(plan) };
        let suited = cells.as_ref().filter(|_| Lookup::suits(plan, has_queue));
        let has_lone_names = plan.model.rows.iter().any(|row| row.lone_names().next().is_some());
        Self {
            is_broken,
            lookup: suited.filter(|_| !has_lone_names).and_then(|cells| Lookup::choose(plan, cells)),
            tests_only_names: suited.is_some() && has_lone_names,
            cells,
            can_be_poisoned: can_be_poisoned(plan),
            has_borrowing_match: plan.live_members().any(|member| scrutinee_borrows(plan.model, member)),
            has_leaf_time: has_leaf_time(plan),
            can_owe_done: can_owe_done(plan),
            holds_values: !plan.stored_types().is_empty(),
            regions: keeping::regions(plan),
            bystanders: keeping::bystanders(plan),
        }
    }

    pub fn is_packed(&self) -> bool {
        self.lookup == Some(Lookup::Packed)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    /// One `u64` for each event. The machine stores the offset of its leaf's field, so a step is one shift.
    Packed,
    /// One array for each event, indexed by the leaf.
    Grid,
}

impl Lookup {
    /// A lookup serves a machine that is nothing but its leaf, and whose rows use no binding.
    fn suits(plan: &Plan, has_queue: bool) -> bool {
        let machine = &plan.model.machine;
        let is_only_a_leaf = !plan.slots.keeps_time && !plan.slots.stores(ROOT) && !plan.model.can_bypass_table();
        let can_refuse = machine.error.is_some() || plan.model.rows.iter().any(|row| response(row) == Response::Reject);
        let is_observed = machine.options.trace || machine.options.inspect || machine.options.explore;
        let is_watched = is_observed || plan.model.has_transition_hook();
        let is_plain = !has_queue && !can_refuse && !machine.is_async && !is_watched;
        is_only_a_leaf && is_plain && !plan.model.rows.iter().any(|row| row.takes_payload)
    }

    /// For a table that a lookup suits, and whose cells are all unconditional.
    fn choose(plan: &Plan, cells: &Cells) -> Option<Self> {
        let (machine, leaves) = (&plan.model.machine, plan.tree.leaves.len());
        let (size, filled) = (cells.len() * leaves, cells.iter().map(Map::len).sum::<usize>());
        (filled > 0 && size <= SMALL_GRID.max(filled * SPARSEST)).then_some(())?;

        // A packed row has room for 62 kinds of work, and a cell has at most one.
        let has_work = plan.model.rows.iter().any(|row| !row.effect.is_empty());
        let has_room = leaves * FIELD <= 64 && (!has_work || filled < (1 << FIELD) - 1);
        let stores_only_that = !machine.options.serde && machine.generics.parameters.is_empty();
        Some(if has_room && stores_only_that { Self::Packed } else { Self::Grid })
    }
}

/// A leaf's field in a packed row is this many bits wide, enough to hold any field's offset.
pub const FIELD: usize = 6;

/// A grid may always have this many cells. A larger one must be at least this full.
const SMALL_GRID: usize = 4_096;

const SPARSEST: usize = 16;

/// It holds the first leaf's clock and one timer of that leaf, which can be neither set aside nor started partway.
fn has_leaf_time(plan: &Plan) -> bool {
    let (slots, options) = (&plan.slots, &plan.model.machine.options);
    let fits = |TimerPlan { state, timer, .. }: &TimerPlan| {
        let is_short = matches!(timer.delay, Delay::Time(time) if time.as_secs() <= u16::MAX.into());
        is_short && !timer.repeats && plan.tree[*state].is_leaf() && slots.lanes.of(*state).start == 0
    };
    let has_one_of_each = slots.clocks.total() == 1 && slots.timers.total() <= 1;
    let shows_slots = options.serde || options.status || options.inspect || options.explore;
    let has_more_time = !plan.stacks.is_empty() || plan.model.rows.iter().any(|row| row.deadline().is_some());
    slots.keeps_time && has_one_of_each && !shows_slots && !has_more_time && plan.schedule.timers.iter().all(fits)
}

/// Active leaves alone are valid at any moment, and without user code nothing panics.
fn can_be_poisoned(plan: &Plan) -> bool {
    let has_timer_code = plan.schedule.timers.iter().any(|timer| timer.timer.delay.code().is_some());
    let has_code =
        has_timer_code || plan.model.rows.iter().any(|row| row.firing_code().next().is_some() || row.is_hook());
    plan.tree.has_data() || has_code && (plan.slots.keeps_time || plan.slots.stores(ROOT))
}

/// Whether `member` has a `match` target whose scrutinee mentions data or a `&mut` parameter.
pub fn scrutinee_borrows(model: &Model, member: &Member) -> bool {
    // A part's `match` has ended before any hook runs.
    let (Target::Match { scrutinee, .. }, true) = (&member.row.target, member.row.origin.is_own()) else {
        return false;
    };
    let is_exclusive =
        |it: &Parameter| it.ty.is_mutable_reference() && scrutinee.mentions.contains(&spelling::text(&it.name));
    model.machine.parameters.iter().any(is_exclusive)
        || scrutinee.mentions.iter().any(|name| model.tree.datum_in_scope(member.source, name).is_some())
}
