//! The search for rows, on a world.
//!
//! A source is on the path or beside it. Rows on the path are followed exactly. Those beside it
//! matter through the depth of the parallel state at which they branch off, called their *level*.

use super::Call;
use super::moves::Way;
use super::world::World;
use crate::model::StateId;
use crate::ordered::{Map, Set};
use crate::plan::raises::Signal;
use crate::plan::{Member, MemberId, Move};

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
}

impl Branch {
    /// Whether a row on the path has ended the search at `level`.
    fn is_closed(&self, level: usize) -> bool {
        self.matched.into_iter().chain(self.left).any(|depth| depth <= level)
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

impl Call<'_> {
    /// The worlds in which a row has fired, and whether it is possible that none does.
    pub fn dispatch(&self, before: &World, signal: Signal) -> (Vec<World>, bool) {
        self.dispatch_among(before, signal, self.candidates(before, signal))
    }

    pub fn dispatch_among(&self, before: &World, signal: Signal, candidates: Vec<MemberId>) -> (Vec<World>, bool) {
        let (plan, tree) = (self.plan, self.plan.tree);
        let mut branches =
            vec![Branch { world: before.clone(), matched: None, matched_beside: None, left: None, left_beside: None }];
        let mut beside = Beside::default();
        let mut previous_row = None;
        for id in candidates {
            let (member, row) = (plan.member(id), plan.row_of(plan.member(id)));
            let is_excepted = self.is_excepted(before, row);
            if is_excepted == Some(true) || plan.budget.is_spent() {
                continue;
            }
            plan.budget.spend(branches.len() * 8);
            let may_be_skipped = previous_row.replace(member.row) == Some(member.row) && tree.has_regions;
            let fits = !matches!(signal, Signal::Event(event) if !row.takes_any_payload(event));
            let always_matches = fits
                && row.guard.is_none()
                && is_excepted.is_some()
                && !may_be_skipped
                && !member.moves[0].checks_stack();
            branches = if tree.contains(member.source, before.leaf) {
                self.try_on_path(branches, member, always_matches)
            } else {
                self.try_beside(branches, before, member, always_matches, &mut beside)
            };
            if branches.len() > 1 {
                branches = Set::from_iter(branches).into_iter().collect();
            }
        }
        let (fired, idle): (Vec<Branch>, Vec<Branch>) =
            branches.into_iter().partition(|branch| branch.matched.or(branch.matched_beside).is_some());
        (fired.into_iter().map(|branch| branch.world).collect(), !idle.is_empty())
    }

    /// The members whose source may be active, in table order.
    fn candidates(&self, world: &World, signal: Signal) -> Vec<MemberId> {
        let (plan, tree) = (self.plan, self.plan.tree);
        if tree.has_regions && tree.lineage(world.leaf).any(|state| tree[state].is_parallel) {
            plan.budget.spend(plan.members_on(signal).len());
            return plan
                .members_on(signal)
                .iter()
                .copied()
                .filter(|&id| self.is_active(world, plan.member(id).source) != Some(false))
                .collect();
        }
        self.on_path(world, signal)
    }

    pub fn on_path(&self, world: &World, signal: Signal) -> Vec<MemberId> {
        let on_path = self.plan.tree.lineage(world.leaf).filter_map(|state| self.index.by_source[state.0].get(&signal));
        Set::from_iter(on_path.flatten().copied()).into_iter().collect()
    }

    /// Each way for `member` to fire, with the depth of the outermost state that it counts as leaving.
    fn ways<'m>(&self, member: &'m Member) -> Vec<(Way<'m>, Option<usize>)> {
        let depth = |state: &StateId| self.plan.tree[*state].depth;
        if let Move::Pop { parents } = &member.moves[0] {
            return parents
                .iter()
                .map(|parent| (Way { member, arm: 0, stack: Some(*parent) }, Some(depth(parent) + 1)))
                .collect();
        }
        let depths = member.moves.iter().filter_map(|movement| match movement {
            Move::Go { outermost } => outermost.first().map(depth),
            Move::Push { child, .. } => Some(depth(child)),
            Move::Stay | Move::Pop { .. } => None,
        });
        let reach = depths.min();
        (0..member.moves.len()).map(|arm| (Way { member, arm, stack: None }, reach)).collect()
    }

    fn try_on_path(&self, branches: Vec<Branch>, member: &Member, always_matches: bool) -> Vec<Branch> {
        let depth = self.plan.tree[member.source].depth;
        let mut next = Vec::new();
        for branch in branches {
            if branch.matched.is_some() || branch.matched_beside >= Some(depth) {
                next.push(branch);
                continue;
            }
            for (way, reach) in self.ways(member) {
                let matched = Branch { matched: Some(depth), ..branch.clone() };
                if branch.left.is_some() || reach.is_some_and(|reach| branch.blocks(reach)) {
                    next.push(matched);
                } else {
                    next.extend(self.fire(&branch.world, &way, true).into_iter().map(|world| Branch {
                        world,
                        left: reach,
                        ..matched.clone()
                    }));
                }
            }
            if !always_matches {
                next.push(branch);
            }
        }
        next
    }

    fn try_beside(
        &self,
        branches: Vec<Branch>,
        before: &World,
        member: &Member,
        always_matches: bool,
        beside: &mut Beside,
    ) -> Vec<Branch> {
        let tree = self.plan.tree;
        let parallel = tree.common_ancestor(member.source, before.leaf);
        let (level, region) =
            (tree[parallel].depth, tree.child_towards(parallel, member.source).unwrap_or(member.source));
        let is_first = beside.tried.insert(region);
        let is_sure = always_matches && is_first && self.is_active(before, member.source) == Some(true);
        let ways = self.ways(member);

        let mut next = Vec::new();
        // Many branches share a world, and a row that may fire does the same to each.
        let mut merged: Map<World, World> = Map::new();
        for mut branch in branches {
            if branch.is_closed(level) {
                next.push(branch);
                continue;
            }
            let escapes = |reach: &Option<usize>| reach.is_some_and(|reach| reach <= level);
            let unchanged = branch.world.clone();
            if !is_sure {
                let local = ways.iter().filter(|(_, reach)| !escapes(reach));
                let merge = || {
                    local
                        .fold(unchanged.clone(), |world, (way, _)| self.fire(&world, way, false).pop().unwrap_or(world))
                };
                branch.world = merged.get_or_insert_with(unchanged.clone(), merge).clone();
            }
            for (way, reach) in &ways {
                let mut matched = Branch { matched_beside: branch.matched_beside.max(Some(level)), ..branch.clone() };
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
                        self.fire(&unchanged, way, true).into_iter().map(|world| Branch { world, ..matched.clone() }),
                    );
                } else {
                    next.push(matched);
                }
            }
            if !is_sure {
                next.push(branch);
            }
        }
        if always_matches && self.cover(before, member.source, region, &mut beside.covered) {
            next.retain(|branch| branch.matched_beside >= Some(level) || branch.is_closed(level));
        }
        next
    }

    /// Notes that `source` is covered, and tells whether all of `region` now is.
    pub fn cover(&self, world: &World, mut source: StateId, region: StateId, covered: &mut Set<StateId>) -> bool {
        let tree = self.plan.tree;
        while source != region {
            covered.insert(source);
            let mut siblings = tree[tree.parent(source)].children.iter().inspect(|_| self.plan.budget.spend(1));
            if !tree.is_region(source)
                && !siblings.all(|sibling| covered.contains(sibling) || world.absent.contains(sibling))
            {
                return false;
            }
            source = tree.parent(source);
        }
        true
    }
}
