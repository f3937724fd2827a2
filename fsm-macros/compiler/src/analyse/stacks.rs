//! What each parent's stack can hold.

use super::obstacle::Obstacle;
use super::occupants::{active_under, occupants};
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Keep, Lowered, Member, MemberId, Move, Need, Step};
use crate::model::{Model, ROOT, StateId, Tree};
use crate::ordered::{Map, Set};

const DEFAULT_CAPACITY: usize = 8;

/// `savable` and the values of `beneath` hold states at any depth. The other sets hold only the parent's children.
#[derive(Default)]
pub struct Stack {
    /// The room that is reserved: the stack's capacity, or less where less is enough.
    pub room: usize,
    pub is_never_full: bool,
    /// Those that can be active with nothing saved, and so be recorded as history.
    pub bottom: Set<StateId>,
    /// Those that a row pushes.
    pub pushed: Set<StateId>,
    /// Those to which every way leads through a `push`.
    pub only_pushed: Set<StateId>,
    /// The states, at any depth, that can be saved.
    pub savable: Vec<StateId>,
    /// The states, at any depth, that can be on top of the stack while a child is active.
    pub beneath: Map<StateId, Set<StateId>>,
}

/// The parents whose stack always has room.
pub fn never_full(stacks: &Map<StateId, Stack>) -> Set<StateId> {
    stacks.iter().filter(|(_, stack)| stack.is_never_full).map(|(&parent, _)| parent).gather()
}

/// What a move between two children does to a stack that it does not empty.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    /// It has a `Step::Save`.
    Push,
    /// It has a `Step::Discard`, so the child that it enters is not left beneath itself.
    Unwind,
    Keep,
}

/// The moves among one parent's children. `force` and `back` get from any child to another through `ROOT`.
#[derive(Default)]
struct Graph {
    edges: Map<StateId, Set<(StateId, Edge)>>,
    /// Children that are entered with an empty stack.
    starts: Set<StateId>,
    /// For each pushed child, the states at any depth that its `push` can save.
    saved_by: Map<StateId, Set<StateId>>,
}

impl Stack {
    /// Whether a `Step::Discard` with these fields can take anything off it.
    pub fn can_lose(&self, entered: StateId, keep: Keep) -> bool {
        keep == Keep::Nothing || self.savable.binary_search(&entered).is_ok()
    }
}

/// The stack of each parent that a member needs one of, if only the `live` members fire.
pub fn analyse(
    model: &Model,
    lowered: &Lowered,
    live: &Set<MemberId>,
    budget: &mut Budget,
) -> Result<Map<StateId, Stack>, OverBudget> {
    let (tree, mut graphs) = (&model.tree, Map::<StateId, Graph>::new());
    for need in lowered.members.iter().concat_map(|member| &member.moves).concat_map(|movement| &movement.need) {
        match need {
            Need::Room { child, .. } => _ = graphs.get_or_default(tree.parent(*child)),
            Need::Saved(parents) => parents.iter().for_each(|&parent| _ = graphs.get_or_default(parent)),
        }
    }
    let mut stacks = Map::new();
    if !graphs.is_empty() {
        for member in live.iter().map(|id| &lowered.members[id.0]) {
            member.moves.iter().try_for_each(|movement| add_move(tree, member, movement, &mut graphs, budget))?;
        }
    }
    for (parent, graph) in graphs {
        stacks.insert(parent, solve(model, parent, &lowered.can_pop[&parent], graph, budget)?);
    }
    Ok(stacks)
}

fn add_move(
    tree: &Tree,
    member: &Member,
    movement: &Move,
    graphs: &mut Map<StateId, Graph>,
    budget: &mut Budget,
) -> Result<(), OverBudget> {
    for course in &movement.courses {
        let (Some(position), Some(entered)) = (course.position(), course.entered()) else { continue };
        let Some(graph) = graphs.get_mut(&tree.parent(entered)) else { continue };
        if course.steps.contains(&Step::Discard { entered, keep: Keep::Nothing }) {
            graph.starts.insert(entered);
            continue;
        }
        let saves = course.steps.contains(&Step::Save(tree.parent(entered)));
        let mut left = occupants(tree, Some(member), position, budget)?;
        left.retain(|&child| course.admits(child) && (saves || child != entered));
        budget.spend(left.len() * 8)?;
        let unwinds = course.steps.contains(&Step::Discard { entered, keep: Keep::Older });
        let edge = if saves {
            Edge::Push
        } else if unwinds {
            Edge::Unwind
        } else {
            Edge::Keep
        };
        for &child in &left {
            graph.edges.get_or_default(child).insert((entered, edge));
        }
        if saves {
            graph.saved_by.get_or_default(entered).extend(active_under(tree, Some(member), &left, budget)?);
        }
    }
    // A parent that is entered has an empty stack.
    let Some(top) = movement.entered() else { return Ok(()) };
    for &(named, _) in &movement.route.0 {
        for inner in tree.lineage(named).take_while(|&state| tree.encloses(top, state)) {
            if let Some(graph) = graphs.get_mut(&tree.parent(inner)) {
                graph.starts.insert(inner);
            }
        }
    }
    Ok(())
}

fn solve(
    model: &Model,
    parent: StateId,
    can_pop: &Set<StateId>,
    mut graph: Graph,
    budget: &mut Budget,
) -> Result<Stack, OverBudget> {
    let mut stack = Stack { beneath: std::mem::take(&mut graph.saved_by), ..Stack::default() };
    let (children, options) = (&model.tree[parent].children, &model.machine.options);
    graph.starts.extend(children.first().copied());
    stack.only_pushed = graph.reach(true).without(&graph.reach(false));

    if model.can_bypass_table() {
        let only_pushed = options.history.is_none().then_some(&stack.only_pushed);
        let can_land = |child: &&StateId| Obstacle::at(&model.tree, **child, only_pushed).is_none();
        for &child in children.iter().filter(can_land) {
            graph.starts.insert(child);
            if can_pop.contains(&child) {
                graph.edges.get_or_default(ROOT).insert((child, Edge::Unwind));
            }
        }
        for &child in children {
            graph.edges.get_or_default(child).insert((ROOT, Edge::Keep));
        }
    }
    if options.status {
        graph.starts.extend(children.iter().copied().filter(|child| !stack.only_pushed.contains(child)));
    }
    stack.bottom = graph.reach(false);
    stack.savable = stack.beneath.values().flatten().copied().gather::<Set<_>>().into_iter().gather();
    let capacity = options.stack.unwrap_or(DEFAULT_CAPACITY.max(children.len()));
    stack.room = graph.depth(capacity, budget)?;
    stack.is_never_full = stack.room < capacity;
    stack.pushed = stack.beneath.keys().copied().gather();
    graph.spread(&mut stack.beneath, &model.tree, budget)?;
    Ok(stack)
}

impl Graph {
    fn from(&self, child: StateId) -> impl Iterator<Item = (StateId, Edge)> {
        self.edges.get(&child).into_iter().flatten().copied()
    }

    fn reach(&self, through_push: bool) -> Set<StateId> {
        let mut reached = self.starts.clone();
        let mut pending: Vec<StateId> = reached.iter().copied().gather();
        while let Some(child) = pending.pop() {
            pending.extend(
                self.from(child)
                    .filter(|&(next, edge)| (through_push || edge != Edge::Push) && reached.insert(next))
                    .map(|(next, _)| next),
            );
        }
        reached
    }

    /// The most pushes on any path, up to `capacity`.
    fn depth(&self, capacity: usize, budget: &mut Budget) -> Result<usize, OverBudget> {
        let mut depths: Map<StateId, usize> = Map::new();
        let mut pending: Vec<StateId> = self.edges.keys().copied().gather();
        pending.reverse();
        while let Some(child) = pending.pop() {
            let depth = depths.get(&child).copied().unwrap_or(0);
            for (next, edge) in self.from(child) {
                budget.spend(4)?;
                let (known, reached) = (depths.get_or_default(next), depth + usize::from(edge == Edge::Push));
                if reached >= capacity {
                    return Ok(capacity);
                }
                if reached > *known {
                    *known = reached;
                    pending.push(next);
                }
            }
        }
        Ok(depths.into_values().max().unwrap_or(0).max(1))
    }

    /// A move that neither pushes nor empties the stack passes what is beneath its source on to its target.
    fn spread(
        &self,
        beneath: &mut Map<StateId, Set<StateId>>,
        tree: &Tree,
        budget: &mut Budget,
    ) -> Result<(), OverBudget> {
        let mut pending: Set<StateId> = beneath.keys().copied().gather();
        while let Some(child) = pending.pop_first() {
            let saved = beneath[&child].clone();
            for (next, edge) in self.from(child).filter(|&(_, edge)| edge != Edge::Push) {
                budget.spend(saved.len() * 2)?;
                let known = beneath.get_or_default(next);
                let before = known.len();
                known.extend(saved.iter().copied().filter(|&state| edge == Edge::Keep || !tree.contains(next, state)));
                if known.len() > before {
                    pending.insert(next);
                }
            }
        }
        Ok(())
    }
}

/// How many saved states there is room for in and under `state`.
pub fn saved_states(tree: &Tree, stacks: &Map<StateId, Stack>, state: StateId) -> u64 {
    let children = tree[state].children.iter().map(|&child| saved_states(tree, stacks, child));
    let inner =
        if tree[state].is_parallel { children.fold(0, u64::saturating_add) } else { children.max().unwrap_or(0) };
    let room = stacks.get(&state).map_or(0, |stack| stack.room as u64);
    inner.saturating_add(room.saturating_mul(inner.saturating_add(1)))
}
