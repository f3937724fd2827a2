//! Expands each row into its members, and finds where each one moves.

use super::{Member, MemberId, Move, Plan, TimerPlan};
use crate::model::{Destination, Jump, ROOT, Row, Source, StateId, Trigger};
use crate::ordered::{Map, Set};
use crate::syntax::Hook;

/// Why a member has no meaning.
pub struct Fault {
    pub row: usize,
    pub source: Source,
    pub kind: FaultKind,
}

pub enum FaultKind {
    FromFinal,
    /// The index of the arm, and the parallel state between whose regions it would go.
    AcrossRegions(usize, StateId),
    PushOfRegion,
    PushFromOutside,
    NothingToPop,
    NeverDone,
}

impl Plan<'_> {
    pub(super) fn add_members(&mut self) {
        let (model, tree) = (self.model, self.tree);
        let pushed = model.rows.iter().flat_map(|row| row.target.jumps()).filter_map(|jump| match jump {
            Jump::Push(destination) => Some(tree.parent(destination.state.id)),
            _ => None,
        });
        let stacked: Set<StateId> = pushed.filter(|&parent| !tree[parent].is_parallel).collect();
        let mut timer_places = Map::new();

        for (index, row) in model.rows.iter().enumerate() {
            for &source in &row.sources {
                if self.budget.is_spent() {
                    return;
                }
                let timer = match &row.trigger {
                    Trigger::Timer(timer) => {
                        Some(*timer_places.get_or_insert_with((source.state, &row.written.trigger), || {
                            self.timers.push(TimerPlan { state: source.state, timer, members: Vec::new() });
                            self.timers.len() - 1
                        }))
                    }
                    _ => None,
                };
                let moves = if row.is_hook() {
                    Ok(vec![Move::Stay])
                } else if model.excludes(row, source.state) {
                    continue;
                } else {
                    self.moves(row, source.state, &stacked)
                };
                match moves {
                    Ok(moves) => {
                        self.enlist(row, source.state, timer);
                        self.members.push(Member {
                            row: index,
                            source: source.state,
                            moves,
                            is_live: false,
                            shadowed_by: Set::new(),
                        });
                    }
                    Err(kind) => self.faults.push(Fault { row: index, source, kind }),
                }
            }
        }
    }

    /// Lists the next member under each occasion that tries it.
    fn enlist(&mut self, row: &Row, source: StateId, timer: Option<usize>) {
        let id = MemberId(self.members.len());
        match (&row.trigger, timer) {
            (_, Some(timer)) => self.timers[timer].members.push(id),
            (Trigger::Tick, _) => self.on_tick.push(id),
            (Trigger::Done, _) => self.on_done.get_or_default(source).push(id),
            _ => row.events().into_iter().for_each(|event| self.on_event[event.0].push(id)),
        }
    }

    fn moves(&self, row: &Row, source: StateId, stacked: &Set<StateId>) -> Result<Vec<Move>, FaultKind> {
        let tree = self.tree;
        if tree[source].is_final {
            return Err(FaultKind::FromFinal);
        }
        if matches!(row.trigger, Trigger::Done) && (source == ROOT || !self.can_be_done(source, &|_| true)) {
            return Err(FaultKind::NeverDone);
        }
        let moves = row.target.jumps().into_iter().enumerate().map(|(arm, jump)| match jump {
            Jump::Stay => Ok(Move::Stay),
            Jump::Go(destination) => {
                self.go(source, &row.except, destination).map_err(|parallel| FaultKind::AcrossRegions(arm, parallel))
            }
            Jump::Push(destination) => {
                let (child, parent) = (destination.state.id, tree.parent(destination.state.id));
                match (tree.is_region(child), tree.contains(parent, source)) {
                    (true, _) => Err(FaultKind::PushOfRegion),
                    (_, false) => Err(FaultKind::PushFromOutside),
                    _ => Ok(Move::Push { child, restarts: source == parent && !row.except.contains(&child) }),
                }
            }
            Jump::Pop => {
                let parents: Vec<StateId> = tree.lineage(source).filter(|state| stacked.contains(state)).collect();
                if parents.is_empty() { Err(FaultKind::NothingToPop) } else { Ok(Move::Pop { parents }) }
            }
        });
        moves.collect()
    }

    /// A row enters its target afresh and leaves as little as it can.
    fn go(&self, source: StateId, except: &Set<StateId>, destination: &Destination) -> Result<Move, StateId> {
        let (tree, target) = (self.tree, destination.state.id);
        let common = tree.common_ancestor(source, target);
        self.budget.spend(tree[target].depth);
        let outermost = if common == target {
            vec![target]
        } else if common == source {
            self.ways_in(
                source,
                target,
                &|sibling| !tree.finishes_machine(sibling) && self.can_avoid(sibling, except),
                except,
            )
        } else if tree[common].is_parallel {
            return Err(common);
        } else {
            tree.child_towards(common, target).into_iter().collect()
        };
        Ok(Move::Go { outermost })
    }

    /// The states between `source` and `target` that can be the first inactive one.
    fn ways_in(
        &self,
        source: StateId,
        target: StateId,
        can_be_active: &dyn Fn(StateId) -> bool,
        except: &Set<StateId>,
    ) -> Vec<StateId> {
        let tree = self.tree;
        let mut ways = Vec::new();
        for state in tree.path(source, target) {
            let mut siblings = tree[tree.parent(state)].children.iter().filter(|&&sibling| sibling != state);
            let can_be_inactive = !tree.is_region(state) && siblings.any(|&sibling| can_be_active(sibling));
            if state == target || can_be_inactive {
                ways.push(state);
            }
            if can_be_inactive && !self.can_avoid(state, except) {
                break;
            }
        }
        ways
    }

    /// The `outermost` of a jump to `leaf` by `force` or `back`, which works from any state.
    pub fn forced_ways_in(&self, leaf: StateId) -> Vec<StateId> {
        self.ways_in(ROOT, leaf, &|_| true, &Set::new())
    }

    /// Hooks come last, because only the stacks tell which states can be saved.
    pub(super) fn add_hooks(&mut self) {
        let savable: Set<StateId> = self.stacks.values().flat_map(|stack| &stack.savable).copied().collect();
        for (index, member) in self.members.iter_mut().enumerate() {
            let row = &self.model.rows[member.row];
            let hooks = match &row.trigger {
                Trigger::Hooks(hooks) => &hooks[..],
                Trigger::Update(_) => &[Hook::Update],
                _ => continue,
            };
            let (is_excepted, can_be_saved) =
                (self.model.excludes(row, member.source), savable.contains(&member.source));
            for &hook in hooks {
                let can_run = match hook {
                    Hook::Enter => !is_excepted,
                    // A discarded state is not active, so `except` does not see it.
                    Hook::Exit => !is_excepted || can_be_saved,
                    Hook::Suspend | Hook::Resume => !is_excepted && can_be_saved,
                    Hook::Update => !is_excepted && !self.tree.finishes_machine(member.source),
                };
                if can_run {
                    member.is_live = true;
                    self.hooks.get_or_default((hook, member.source)).push(MemberId(index));
                }
            }
        }
    }
}
