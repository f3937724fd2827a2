//! What each parent's stack can hold.

use super::{Move, Plan};
use crate::model::{Jump, ROOT, Row, StateId};
use crate::ordered::{Map, Set};

const DEFAULT_CAPACITY: usize = 8;

/// All of its sets but `savable` and the values of `beneath` hold children of the parent.
#[derive(Default)]
pub struct Stack {
    /// The room that is reserved: the stack's capacity, or less where less is enough.
    pub room: usize,
    pub is_never_full: bool,
    /// Going to any other child discards the whole stack.
    pub can_pop: Set<StateId>,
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

/// How rows move among one parent's children. `ROOT` is a hub that stands for `force` and `back`.
#[derive(Default)]
struct Graph {
    /// Moves that keep the stack, and whether they add to it.
    edges: Map<StateId, Set<(StateId, bool)>>,
    /// Children that are entered with an empty stack.
    starts: Set<StateId>,
}

pub fn analyse(plan: &Plan) -> Map<StateId, Stack> {
    let tree = plan.tree;
    let used = plan.members.iter().flat_map(|member| &member.moves).flat_map(|movement| match movement {
        Move::Push { child, .. } => vec![tree.parent(*child)],
        Move::Pop { parents } => parents.clone(),
        _ => Vec::new(),
    });
    let mut stacks: Map<StateId, (Stack, Graph)> = used.map(|parent| (parent, Default::default())).collect();
    if !stacks.is_empty() {
        find_who_can_pop(plan, &mut stacks);
        add_moves(plan, &mut stacks);
    }
    stacks.into_iter().map(|(parent, (stack, graph))| (parent, solve(plan, parent, stack, graph))).collect()
}

/// This is a rule of the language, read from the rows as written: triggers, guards and order do
/// not count.
fn find_who_can_pop(plan: &Plan, stacks: &mut Map<StateId, (Stack, Graph)>) {
    let tree = plan.tree;
    let applying = |row: &Row, source: StateId, parent: StateId| -> Vec<StateId> {
        let mut children = if tree.contains(source, parent) {
            tree[parent].children.clone()
        } else {
            tree.child_towards(parent, source).into_iter().collect()
        };
        plan.budget.spend(children.len() * 4);
        children.retain(|&child| !plan.model.excludes(row, child) && !tree.finishes_machine(child));
        children
    };
    let mut leading_to: Map<StateId, Vec<(&Row, StateId)>> = Map::new();
    let mut found = Vec::new();
    for row in &plan.model.rows {
        for (source, jump) in
            row.sources.iter().flat_map(|source| row.target.jumps().into_iter().map(|jump| (source.state, jump)))
        {
            if plan.budget.is_spent() {
                return;
            }
            match jump {
                Jump::Pop => found.extend(
                    tree.lineage(source)
                        .filter(|parent| stacks.contains_key(parent))
                        .flat_map(|parent| applying(row, source, parent)),
                ),
                Jump::Go(destination) => {
                    let siblings = tree
                        .lineage(destination.state.id)
                        .filter(|&state| state != ROOT && stacks.contains_key(&tree.parent(state)));
                    siblings.for_each(|sibling| leading_to.get_or_default(sibling).push((row, source)));
                }
                Jump::Stay | Jump::Push(_) => {}
            }
        }
    }
    while let Some(child) = found.pop().filter(|_| !plan.budget.is_spent()) {
        let parent = tree.parent(child);
        if stacks.get_mut(&parent).is_some_and(|(stack, _)| stack.can_pop.insert(child)) {
            found.extend(
                leading_to.get(&child).into_iter().flatten().flat_map(|&(row, source)| applying(row, source, parent)),
            );
        }
    }
}

fn add_moves(plan: &Plan, stacks: &mut Map<StateId, (Stack, Graph)>) {
    let tree = plan.tree;
    for member in plan.live_members().take_while(|_| !plan.budget.is_spent()) {
        for (movement, jump) in member.moves.iter().zip(plan.row_of(member).target.jumps()) {
            let (outermost, is_push) = (movement.outermost(), matches!(movement, Move::Push { .. }));
            for &entered in outermost {
                let Some((stack, graph)) = stacks.get_mut(&tree.parent(entered)) else { continue };
                if !is_push && !stack.can_pop.contains(&entered) {
                    graph.starts.insert(entered);
                    continue;
                }
                let mut children = plan.active_children(member, tree.parent(entered));
                children.retain(|&child| child != entered || matches!(movement, Move::Push { restarts: false, .. }));
                plan.budget.spend(children.len() * 8);
                for &child in &children {
                    graph.edges.get_or_default(child).insert((entered, is_push));
                }
                if is_push {
                    stack.beneath.get_or_default(entered).extend(plan.active_under(member, &children));
                }
            }
            // A parent that is entered has an empty stack.
            let Some(&top) = outermost.first() else { continue };
            for inner in jump
                .destinations()
                .into_iter()
                .flat_map(|named| tree.lineage(named.state.id).take_while(|&state| tree.encloses(top, state)))
            {
                if let Some((_, graph)) = stacks.get_mut(&tree.parent(inner)) {
                    graph.starts.insert(inner);
                }
            }
        }
    }
}

fn solve(plan: &Plan, parent: StateId, mut stack: Stack, mut graph: Graph) -> Stack {
    let (children, options) = (&plan.tree[parent].children, &plan.model.machine.options);
    graph.starts.extend(children.first().copied());
    stack.only_pushed = graph.reach(true).without(&graph.reach(false));

    if plan.can_bypass_table() {
        let can_land = |child: &&StateId| {
            let has_defaults = plan.tree[**child].data.iter().all(|datum| datum.default.is_some());
            has_defaults && (options.history.is_some() || !stack.only_pushed.contains(child))
        };
        for &child in children.iter().filter(can_land) {
            graph.starts.insert(child);
            if stack.can_pop.contains(&child) {
                graph.edges.get_or_default(ROOT).insert((child, false));
            }
        }
        for &child in children {
            graph.edges.get_or_default(child).insert((ROOT, false));
        }
    }
    stack.bottom = graph.reach(false);
    stack.savable = stack.beneath.values().flatten().copied().collect::<Set<_>>().into_iter().collect();
    let capacity = options.stack.unwrap_or(DEFAULT_CAPACITY.max(children.len()));
    stack.room = graph.depth(capacity, plan);
    stack.is_never_full = stack.room < capacity;
    stack.pushed = stack.beneath.keys().copied().collect();
    graph.spread(&mut stack.beneath, plan);
    stack
}

impl Graph {
    fn from(&self, child: StateId) -> impl Iterator<Item = (StateId, bool)> {
        self.edges.get(&child).into_iter().flatten().copied()
    }

    fn reach(&self, through_push: bool) -> Set<StateId> {
        let mut reached = self.starts.clone();
        let mut pending: Vec<StateId> = reached.iter().copied().collect();
        while let Some(child) = pending.pop() {
            pending.extend(
                self.from(child)
                    .filter(|&(next, is_push)| (through_push || !is_push) && reached.insert(next))
                    .map(|(next, _)| next),
            );
        }
        reached
    }

    /// The most pushes on any path, up to `capacity`.
    fn depth(&self, capacity: usize, plan: &Plan) -> usize {
        let mut depths: Map<StateId, usize> = Map::new();
        let mut pending: Vec<StateId> = self.edges.keys().copied().collect();
        pending.reverse();
        while let Some(child) = pending.pop() {
            let depth = depths.get(&child).copied().unwrap_or(0);
            for (next, is_push) in self.from(child) {
                plan.budget.spend(4);
                let (known, reached) = (depths.get_or_default(next), depth + usize::from(is_push));
                if reached >= capacity || plan.budget.is_spent() {
                    return capacity;
                }
                if reached > *known {
                    *known = reached;
                    pending.push(next);
                }
            }
        }
        depths.into_values().max().unwrap_or(0).max(1)
    }

    /// A move that keeps the stack takes what is beneath along.
    fn spread(&self, beneath: &mut Map<StateId, Set<StateId>>, plan: &Plan) {
        let mut pending: Set<StateId> = beneath.keys().copied().collect();
        while let Some(child) = pending.pop_first().filter(|_| !plan.budget.is_spent()) {
            let saved = beneath[&child].clone();
            for (next, _) in self.from(child).filter(|&(_, is_push)| !is_push) {
                plan.budget.spend(saved.len() * 2);
                let known = beneath.get_or_default(next);
                let before = known.len();
                // Going to a saved state discards it, so it is not left beneath itself.
                known.extend(saved.iter().copied().filter(|&state| next == ROOT || !plan.tree.contains(next, state)));
                if known.len() > before {
                    pending.insert(next);
                }
            }
        }
    }
}
