//! The search for rows, on a world.
//!
//! A source is on the path or beside it. Rows on the path are followed exactly. Those beside it
//! matter through the depth of the parallel state at which they branch off, called their *level*.

use super::replay::{Replay, Way};
use super::world::World;
use crate::analyse::keeping::innermost_region;
use crate::analyse::plan::Plan;
use crate::analyse::schedule::Signal;
use crate::lean::Lean;
use crate::limits::OverBudget;
use crate::lower::{Course, Known, Member, MemberId, Move, Need, Response, always_matches, response};
use crate::model::{EventId, Model, StateId, Tree};
use crate::ordered::{Map, Set};

/// One way in which the search can have gone so far. All numbers are depths.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Branch {
    world: World,
    /// The source of the row on the path that has matched.
    matched: Option<usize>,
    /// The deepest level at which a row beside the path has matched.
    matched_beside: Option<usize>,
    /// The outermost state on the path that a row counts as leaving.
    left: Option<usize>,
    /// The deepest level at which a row beside the path leaves something.
    left_beside: Option<usize>,
    /// Whether a row has matched that is no `reject`, and whether one has that is a `defer`.
    is_taken: bool,
    is_deferred: bool,
}

impl Branch {
    fn with_match_of(&self, member: &Member) -> Self {
        let response = response(member.row);
        Self {
            is_taken: self.is_taken || response != Response::Reject,
            is_deferred: self.is_deferred || response == Response::Defer,
            ..self.clone()
        }
    }

    /// Whether a row on the path has ended the search at `level`.
    fn has_ended(&self, level: usize) -> bool {
        self.matched.is_some_and(|depth| depth <= level)
    }

    /// Whether no more rows can fire at `level`.
    fn is_closed(&self, level: usize) -> bool {
        self.has_ended(level) || self.left.is_some_and(|depth| depth <= level)
    }

    /// Whether a row that would leave the path's state at `depth` may no longer fire.
    fn blocks(&self, depth: usize) -> bool {
        self.left.is_some() || self.left_beside >= Some(depth)
    }
}

/// What the earlier rows beside the path have shown.
#[derive(Default)]
struct Beside {
    /// Regions in which a row has been tried.
    tried: Set<StateId>,
    /// States in which a row is sure to match whenever they are active.
    covered: Set<StateId>,
}

pub struct Searched {
    /// The worlds in which a row has fired or kept the event.
    pub fired: Vec<World>,
    /// Whether it is possible that none does.
    pub may_miss: bool,
    pub may_defer: bool,
}

impl Searched {
    pub const NOTHING: Self = Self { fired: Vec::new(), may_miss: true, may_defer: false };
}

/// By state: the members that start from it.
pub struct Sources<'a>(Vec<Map<Signal, Vec<&'a Member<'a>>>>);

impl<'a> Sources<'a> {
    pub fn new(plan: &Plan<'a>) -> Self {
        let mut by_source: Vec<Map<Signal, Vec<&Member>>> = vec![Map::new(); plan.tree.states.len()];
        for signal in plan.schedule.signals() {
            for member in plan.schedule.members_on(signal) {
                by_source[member.source.0].get_or_default(signal).push(member);
            }
        }
        Self(by_source)
    }

    /// The events that have a row from `leaf`, other than a `reject`.
    pub fn events_in(&self, model: &Model, leaf: StateId) -> Set<EventId> {
        let lists = model.tree.lineage(leaf).concat_map(|state| &self.0[state.0]);
        let applying = lists.filter(|(_, members)| {
            members.iter().any(|it| model.can_apply_in(it.row, leaf) && response(it.row) != Response::Reject)
        });
        applying.filter_map(|(signal, _)| signal.event()).gather()
    }

    /// Whether `event` has a `reject` row from `leaf`.
    pub fn may_reject(&self, model: &Model, leaf: StateId, event: EventId) -> bool {
        let members = model.tree.lineage(leaf).filter_map(|state| self.0[state.0].get(&Signal::Event(event)));
        members.flatten().any(|it| model.can_apply_in(it.row, leaf) && response(it.row) == Response::Reject)
    }

    /// The members whose source may be active, in table order.
    pub fn candidates(&self, replay: &mut Replay, world: &World, signal: Signal) -> Result<Vec<MemberId>, OverBudget> {
        let (tree, all) = (replay.tree, replay.plan.schedule.members_on(signal));
        if !tree.has_regions || !tree.lineage(world.leaf).any(|state| tree[state].is_parallel) {
            return Ok(self.on_path(tree, world, signal));
        }
        replay.budget.spend(2 * all.len())?;
        Ok(all.iter().filter(|member| world.is_active(tree, member.source) != Some(false)).map(|it| it.id).gather())
    }

    pub fn on_path(&self, tree: &Tree, world: &World, signal: Signal) -> Vec<MemberId> {
        let on_path = tree.lineage(world.leaf).filter_map(|state| self.0[state.0].get(&signal));
        Set::from_iter(on_path.flatten().map(|member| member.id)).into_iter().gather()
    }
}

/// If the event `is_kept`, any region may be closed to it.
pub fn search(
    replay: &mut Replay,
    before: &World,
    signal: Signal,
    candidates: &[MemberId],
    is_kept: bool,
) -> Result<Searched, OverBudget> {
    let (tree, members) = (replay.tree, &replay.plan.lowered.members);
    let mut branches = vec![Branch {
        world: before.clone(),
        matched: None,
        matched_beside: None,
        left: None,
        left_beside: None,
        is_taken: false,
        is_deferred: false,
    }];
    let (mut beside, mut previous_row) = (Beside::default(), None);
    for member in candidates.iter().map(|id| &members[id.0]) {
        replay.budget.spend(member.row.except.len())?;
        let is_excepted = before.is_excepted(tree, member.row);
        if is_excepted == Some(true) {
            continue;
        }
        replay.budget.spend(branches.len() * 8)?;
        // A written row fires once, so its member in another region may have taken this one's turn.
        let may_be_skipped = previous_row.replace(member.row.index) == Some(member.row.index) && tree.has_regions
            || is_kept && innermost_region(tree, member.source).is_some();
        let known = Known { event: signal.event(), is_not_excepted: is_excepted.is_some(), ..Known::default() };
        let cannot_miss = !may_be_skipped && always_matches(member.row, known);
        branches = if tree.contains(member.source, before.leaf) {
            try_on_path(replay, branches, member, cannot_miss)?
        } else {
            try_beside(replay, branches, before, member, cannot_miss, &mut beside)?
        };
        if branches.len() > 1 {
            branches = Set::from_iter(branches).into_iter().gather();
        }
    }
    let count = branches.len();
    branches.retain(|branch| branch.is_taken);
    let may_defer = branches.iter().any(|branch| branch.is_deferred);
    for branch in branches.iter_mut().filter(|branch| branch.is_deferred) {
        branch.world.kept.extend(signal.event());
    }
    // There may be no room to keep it.
    Ok(Searched {
        may_miss: branches.len() < count || may_defer,
        may_defer,
        fired: branches.into_iter().map(|branch| branch.world).gather(),
    })
}

/// Each way for `member` to fire, with the depth of the outermost state that it counts as leaving.
fn ways<'a>(tree: &Tree, member: &'a Member<'a>) -> Vec<(Way<'a>, Option<usize>)> {
    let depth = |course: &Course| course.position().map(|position| position.depth(tree));
    let way = |movement, courses| Way { member: Some(member), movement, courses };
    match &member.moves[..] {
        // The search knows which stack a `pop` will use, but not which arm or course another row will take.
        [pop @ Move { need: Some(Need::Saved(_)), .. }] => {
            pop.courses.chunks(1).map(|course| (way(pop, course), depth(&course[0]))).gather()
        }
        moves => {
            let reach = moves.iter().filter_map(|movement| depth(&movement.courses[0])).min();
            moves.iter().map(|movement| (way(movement, &movement.courses), reach)).gather()
        }
    }
}

fn try_on_path(
    replay: &mut Replay,
    branches: Vec<Branch>,
    member: &Member,
    cannot_miss: bool,
) -> Result<Vec<Branch>, OverBudget> {
    let (depth, ways, mut next) = (replay.tree[member.source].depth, ways(replay.tree, member), Vec::new());
    for branch in branches {
        if branch.matched.is_some() || branch.matched_beside >= Some(depth) {
            next.push(branch);
            continue;
        }
        for (way, reach) in &ways {
            let matched = Branch { matched: Some(depth), ..branch.with_match_of(member) };
            if branch.left.is_some() || reach.is_some_and(|reach| branch.blocks(reach)) {
                next.push(matched);
            } else {
                let worlds = replay.fire(&branch.world, way, true)?;
                next.extend(worlds.into_iter().map(|world| Branch { world, left: *reach, ..matched.clone() }));
            }
        }
        if !cannot_miss {
            next.push(branch);
        }
    }
    Ok(next)
}

fn try_beside(
    replay: &mut Replay,
    branches: Vec<Branch>,
    before: &World,
    member: &Member,
    cannot_miss: bool,
    beside: &mut Beside,
) -> Result<Vec<Branch>, OverBudget> {
    let (tree, region) = (replay.tree, region_beside(replay.tree, before, member.source));
    let (level, is_first) = (tree[region].depth - 1, beside.tried.insert(region));
    let is_sure = cannot_miss && is_first && before.is_active(tree, member.source) == Some(true);
    let escapes = |reach: &Option<usize>| reach.is_some_and(|reach| reach <= level);
    let (ways, mut next) = (ways(tree, member), Vec::new());
    // Many branches share a world, and a row that may fire does the same to each.
    let mut merged: Map<World, World> = Map::new();
    for mut branch in branches {
        if branch.is_closed(level) {
            // A `defer` need not fire, so it keeps the event even in a region that is being left.
            if response(member.row) == Response::Defer && !branch.has_ended(level) {
                next.push(branch.with_match_of(member));
            }
            next.push(branch);
            continue;
        }
        let unchanged = branch.world.clone();
        if let Some(world) = merged.get(&unchanged) {
            branch.world = world.clone();
        } else if !is_sure {
            for (way, _) in ways.iter().filter(|(_, reach)| !escapes(reach)) {
                branch.world = replay.fire(&branch.world, way, false)?.pop().unwrap_or(branch.world);
            }
            merged.insert(unchanged.clone(), branch.world.clone());
        }
        for (way, reach) in &ways {
            let mut matched =
                Branch { matched_beside: branch.matched_beside.max(Some(level)), ..branch.with_match_of(member) };
            if !escapes(reach) {
                matched.left_beside = matched.left_beside.max(reach.map(|_| level));
            } else if reach.is_some_and(|reach| branch.blocks(reach)) {
                next.push(matched);
                continue;
            } else {
                matched.left = *reach;
            }
            if is_sure || escapes(reach) {
                next.extend(
                    replay.fire(&unchanged, way, true)?.into_iter().map(|world| Branch { world, ..matched.clone() }),
                );
            } else {
                next.push(matched);
            }
        }
        if !is_sure {
            next.push(branch);
        }
    }
    if cannot_miss && cover(replay, before, member.source, &mut beside.covered)? {
        next.retain(|branch| branch.matched_beside >= Some(level) || branch.is_closed(level));
    }
    Ok(next)
}

/// The region around `state` that branches off the path.
fn region_beside(tree: &Tree, world: &World, state: StateId) -> StateId {
    tree.child_towards(tree.common_ancestor(state, world.leaf), state).unwrap_or(state)
}

/// Notes that `source`, which is beside the path, is covered. Tells whether all of its region now is.
pub fn cover(
    replay: &mut Replay,
    world: &World,
    source: StateId,
    covered: &mut Set<StateId>,
) -> Result<bool, OverBudget> {
    let (tree, region) = (replay.tree, region_beside(replay.tree, world, source));
    for state in tree.lineage(source).take_while(|&state| state != region) {
        covered.insert(state);
        for sibling in tree[tree.parent(state)].children.iter().filter(|_| !tree.is_region(state)) {
            replay.budget.spend(1)?;
            if !covered.contains(sibling) && !world.absent.contains(sibling) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
