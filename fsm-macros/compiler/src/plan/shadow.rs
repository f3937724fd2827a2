//! Finds the members that earlier rows never let fire.
//!
//! A state is *covered* if, whenever it is active, an earlier row matches whose source is that
//! state, lies within it or contains it. No later row from there or from above is then tried.

use super::{Member, MemberId, Move, Plan};
use crate::model::{EventId, StateId};
use crate::ordered::{Map, Set};

/// What a row without a guard still depends on. It covers only rows that depend on the same.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Condition<'a> {
    pattern: Option<String>,
    stack: Option<&'a Move>,
    /// An `except` that looks into other regions.
    except: Option<&'a Set<StateId>>,
}

/// The row that covers each state.
type Covered = Map<StateId, usize>;

struct Search<'a> {
    plan: &'a Plan<'a>,
    event: Option<EventId>,
    always: Covered,
    sometimes: Map<Condition<'a>, Covered>,
    earlier_sources: Set<StateId>,
}

/// A member, and the rows that shadow it if any do.
type Verdict = (MemberId, Option<Set<usize>>);

impl Plan<'_> {
    pub(super) fn drop_shadowed(&mut self) {
        self.members.iter_mut().for_each(|member| member.is_live = false);
        for event in self.model.event_ids() {
            let verdicts = verdicts(self, &self.on_event[event.0], Some(event));
            self.on_event[event.0] = self.keep_live(verdicts);
        }
        self.on_tick = self.keep_live(verdicts(self, &self.on_tick, None));
        for (state, members) in std::mem::take(&mut self.on_done) {
            let live = self.keep_live(verdicts(self, &members, None));
            self.on_done.extend((!live.is_empty()).then_some((state, live)));
        }
        for index in 0..self.timers.len() {
            self.timers[index].members = self.keep_live(verdicts(self, &self.timers[index].members, None));
        }
        self.timers.retain(|timer| !timer.members.is_empty());
    }

    fn stack_can_refuse(&self, movement: &Move) -> bool {
        match movement {
            Move::Push { child, .. } => !self.stacks.get(&self.tree.parent(*child)).is_some_and(|it| it.is_never_full),
            other => other.checks_stack(),
        }
    }

    fn keep_live(&mut self, verdicts: Vec<Verdict>) -> Vec<MemberId> {
        let mut live = Vec::new();
        for (id, shadows) in verdicts {
            let member = &mut self.members[id.0];
            match shadows {
                Some(rows) => member.shadowed_by.extend(rows),
                None => {
                    member.is_live = true;
                    live.push(id);
                }
            }
        }
        live
    }
}

fn verdicts<'a>(plan: &'a Plan<'a>, members: &[MemberId], event: Option<EventId>) -> Vec<Verdict> {
    let mut search = Search { plan, event, always: Covered::new(), sometimes: Map::new(), earlier_sources: Set::new() };
    let mut verdicts = Vec::new();
    for same_row in members.chunk_by(|&a, &b| plan.member(a).row == plan.member(b).row) {
        for (index, &id) in same_row.iter().enumerate() {
            if plan.budget.is_spent() {
                return verdicts;
            }
            let member = plan.member(id);
            // A written row fires once, so a member in another region can take this one's turn.
            let may_be_skipped = plan.tree.has_regions && {
                plan.budget.spend(index);
                same_row[..index]
                    .iter()
                    .any(|&other| plan.tree.are_orthogonal(plan.member(other).source, member.source))
            };
            verdicts.push((id, search.try_member(member, may_be_skipped)));
        }
    }
    verdicts
}

impl<'a> Search<'a> {
    fn try_member(&mut self, member: &'a Member, may_be_skipped: bool) -> Option<Set<usize>> {
        let (tree, row) = (self.plan.tree, self.plan.row_of(member));
        let patterns = self.event.and_then(|event| row.refutable_patterns(event, self.plan.reading));
        let condition = Condition {
            pattern: patterns.map(|patterns| patterns.iter().map(|pattern| pattern.text()).collect()),
            stack: member.moves.first().filter(|only| self.plan.stack_can_refuse(only)),
            except: Some(&row.except).filter(|except| tree.has_regions && !except.is_empty()),
        };

        let mut covers = vec![&self.always];
        if !self.sometimes.is_empty() {
            covers.extend(condition.and_weaker().filter_map(|weaker| self.sometimes.get(&weaker)));
        }
        let mut rows = Set::new();
        if self.is_covered(member.source, &row.except, &covers, &mut rows) {
            return Some(rows);
        }

        if row.guard.is_none() && !may_be_skipped {
            self.plan.budget.spend(row.except.len());
            if !row.except.iter().any(|&other| tree.are_orthogonal(other, member.source)) {
                self.cover(member, Condition { except: None, ..condition.clone() });
            }
            if condition.except.is_some() {
                self.cover(member, condition);
            }
        }
        if tree.has_regions {
            self.earlier_sources.insert(member.source);
        }
        None
    }

    fn is_covered(&self, state: StateId, except: &Set<StateId>, covers: &[&Covered], rows: &mut Set<usize>) -> bool {
        let tree = self.plan.tree;
        self.plan.budget.spend(4);
        if except.contains(&state) || tree.finishes_machine(state) {
            return true;
        }
        if let Some(&row) = covers.iter().find_map(|covered| covered.get(&state)) {
            rows.insert(row);
            return true;
        }
        let mut children = tree[state].children.iter();
        if !tree[state].is_parallel {
            return !tree[state].is_leaf() && children.all(|&child| self.is_covered(child, except, covers, rows));
        }
        children.any(|&region| {
            let mut found = Set::new();
            self.is_covered(region, except, covers, &mut found) && {
                rows.extend(found);
                true
            }
        })
    }

    fn cover(&mut self, member: &Member, condition: Condition<'a>) {
        let (tree, except) = (self.plan.tree, &self.plan.row_of(member).except);
        let is_blind_to_except = condition.except.is_some();
        let covered =
            if condition == Condition::default() { &mut self.always } else { self.sometimes.get_or_default(condition) };
        let mut pending = vec![member.source];
        while let Some(state) = pending.pop() {
            self.plan.budget.spend(8);
            if except.contains(&state) {
                continue;
            }
            if except.range(tree.span(state)).next().is_none() {
                covered.get_or_insert_with(state, || member.row);
            }
            // A row from one region keeps this one from being tried, but not those of the others.
            let is_beside = |set: &Set<StateId>, region: StateId| {
                set.range(StateId(state.0 + 1)..region)
                    .chain(set.range(tree[region].end..tree[state].end))
                    .next()
                    .is_some()
            };
            let is_undisturbed = |&&child: &&StateId| {
                !tree[state].is_parallel
                    || !is_beside(&self.earlier_sources, child) && (is_blind_to_except || !is_beside(except, child))
            };
            pending.extend(tree[state].children.iter().filter(is_undisturbed));
        }
    }
}

impl Condition<'_> {
    /// Every condition that holds whenever this one does.
    fn and_weaker(&self) -> impl Iterator<Item = Self> {
        (1..8).map(|kept| Self {
            pattern: self.pattern.clone().filter(|_| kept & 1 != 0),
            stack: self.stack.filter(|_| kept & 2 != 0),
            except: self.except.filter(|_| kept & 4 != 0),
        })
    }
}
