//! Finds the members that earlier rows never let fire.
//!
//! A state is *covered* if, whenever it is active, an earlier row matches whose source is that
//! state, lies within it or contains it. No later row from there or from above is then tried.

use super::schedule::Schedule;
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{
    Condition, Known, Member, MemberId, Need, Reading, Response, conditions, refutable_patterns, response,
};
use crate::model::{EventId, StateId, Tree};
use crate::ordered::{Map, Set};

/// The conditions that a row without a guard still depends on. It covers only rows that depend on the same.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Proviso<'a> {
    pattern: Option<String>,
    stack: Option<&'a Need>,
    /// An `except` that looks into other regions.
    except: Option<&'a Set<StateId>>,
}

/// The row that covers each state.
type Covered = Map<StateId, usize>;

/// The search of one occasion.
pub struct Search<'a, 'b> {
    tree: &'b Tree,
    known: Known,
    never_full: &'b Set<StateId>,
    /// Whether the event can be kept, and then offered without some regions.
    may_skip_regions: bool,
    always: Covered,
    sometimes: Map<Proviso<'a>, Covered>,
    earlier_sources: Set<StateId>,
}

/// Sees each member just before it has its turn.
type Watcher<'w, 'a> = dyn FnMut(&Search<'a, '_>, &'a Member<'a>, &mut Budget) -> Result<(), OverBudget> + 'w;

/// `never_full` are the parents whose stack always has room.
pub fn drop_shadowed<'a>(
    schedule: &mut Schedule<'a>,
    tree: &Tree,
    reading: Reading,
    never_full: &Set<StateId>,
    budget: &mut Budget,
    watch: &mut Watcher<'_, 'a>,
) -> Result<(), OverBudget> {
    let Schedule { on_event, on_tick, on_done, timers, shadowed_by, .. } = schedule;
    let mut filter = |members: &mut Vec<_>, event| {
        // Without regions, the states that a row covers already leave out its `except`.
        let known = Known { event, reading, is_not_excepted: !tree.has_regions, stack_allows: false };
        let (always, sometimes, earlier_sources) = Default::default();
        let may_skip_regions = members.iter().any(|member: &&Member| response(member.row) == Response::Defer);
        Search { tree, known, never_full, may_skip_regions, always, sometimes, earlier_sources }.keep_live(
            members,
            shadowed_by,
            budget,
            watch,
        )
    };
    for (event, members) in on_event.iter_mut().enumerate() {
        filter(members, Some(EventId(event)))?;
    }
    filter(on_tick, None)?;
    for (state, mut members) in std::mem::take(on_done) {
        filter(&mut members, None)?;
        on_done.extend((!members.is_empty()).then_some((state, members)));
    }
    for timer in timers.iter_mut() {
        filter(&mut timer.members, None)?;
    }
    timers.retain(|timer| !timer.members.is_empty());
    Ok(())
}

impl<'a> Search<'a, '_> {
    fn keep_live(
        &mut self,
        members: &mut Vec<&'a Member<'a>>,
        shadowed_by: &mut Map<MemberId, Set<usize>>,
        budget: &mut Budget,
        watch: &mut Watcher<'_, 'a>,
    ) -> Result<(), OverBudget> {
        let tree = self.tree;
        for same_row in std::mem::take(members).chunk_by(|a, b| a.row.index == b.row.index) {
            for (index, &member) in same_row.iter().enumerate() {
                // A written row fires once, so a member in another region can take this one's turn.
                let rivals = if tree.has_regions { &same_row[..index] } else { &[] };
                budget.spend(rivals.len())?;
                let may_be_skipped = rivals.iter().any(|other| tree.are_orthogonal(other.source, member.source));
                watch(self, member, budget)?;
                match self.shadows(member, may_be_skipped, budget)? {
                    Some(rows) => shadowed_by.get_or_default(member.id).extend(rows),
                    None => members.push(member),
                }
            }
        }
        Ok(())
    }

    /// What `member` depends on, and whether that includes a guard.
    fn proviso(&self, member: &'a Member<'a>) -> (Proviso<'a>, bool) {
        let (row, need) = (member.row, member.moves[0].need.as_ref());
        let has_room =
            matches!(need, Some(&Need::Room { child, .. }) if self.never_full.contains(&self.tree.parent(child)));
        let (known, mut proviso, mut is_guarded) =
            (Known { stack_allows: has_room, ..self.known }, Proviso::default(), false);
        for condition in conditions(row).into_iter().filter(|condition| !condition.is_sure(row, known)) {
            match condition {
                Condition::Except => proviso.except = Some(&row.except),
                Condition::Stack => proviso.stack = need,
                Condition::Payload => {
                    let patterns = known.event.and_then(|event| refutable_patterns(row, event, known.reading));
                    proviso.pattern =
                        patterns.map(|patterns| patterns.iter().map(|pattern| pattern.text.as_str()).gather());
                }
                Condition::Guard | Condition::Attempt => is_guarded = true,
            }
        }
        (proviso, is_guarded)
    }

    pub fn event(&self) -> Option<EventId> {
        self.known.event
    }

    /// The earlier rows that match whenever `member` would while `state` is active, if there are such.
    pub fn rows_covering(
        &self,
        member: &'a Member<'a>,
        state: StateId,
        budget: &mut Budget,
    ) -> Result<Option<Set<usize>>, OverBudget> {
        let (mut covers, mut rows) = (vec![&self.always], Set::new());
        if !self.sometimes.is_empty() {
            covers.extend(self.proviso(member).0.and_weaker().filter_map(|weaker| self.sometimes.get(&weaker)));
        }
        Ok(self.is_covered(state, &member.row.except, &covers, &mut rows, budget)?.then_some(rows))
    }

    /// The rows that shadow `member`, if any do. Otherwise notes what it covers.
    fn shadows(
        &mut self,
        member: &'a Member<'a>,
        may_be_skipped: bool,
        budget: &mut Budget,
    ) -> Result<Option<Set<usize>>, OverBudget> {
        if let Some(rows) = self.rows_covering(member, member.source, budget)? {
            return Ok(Some(rows));
        }
        let (tree, except, (proviso, is_guarded)) = (self.tree, &member.row.except, self.proviso(member));
        if !is_guarded && !may_be_skipped {
            budget.spend(except.len())?;
            if !except.iter().any(|&other| tree.are_orthogonal(other, member.source)) {
                self.cover(member, Proviso { except: None, ..proviso.clone() }, budget)?;
            }
            if proviso.except.is_some() {
                self.cover(member, proviso, budget)?;
            }
        }
        if tree.has_regions {
            self.earlier_sources.insert(member.source);
        }
        Ok(None)
    }

    fn cover(&mut self, member: &Member, proviso: Proviso<'a>, budget: &mut Budget) -> Result<(), OverBudget> {
        let (tree, except) = (self.tree, &member.row.except);
        let is_blind_to_except = proviso.except.is_some();
        let covered =
            if proviso == Proviso::default() { &mut self.always } else { self.sometimes.get_or_default(proviso) };
        let mut pending = vec![member.source];
        while let Some(state) = pending.pop() {
            budget.spend(8)?;
            if except.contains(&state) {
                continue;
            }
            if except.range(tree.span(state)).next().is_none() {
                covered.get_or_insert_with(state, || member.row.index);
            }
            // An earlier row or an `except` in another region can stop this row, while later rows in this region are
            // still tried.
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
        Ok(())
    }

    /// Whether `state` is covered wherever none of `except` is active. Adds the rows that cover it to `rows`.
    fn is_covered(
        &self,
        state: StateId,
        except: &Set<StateId>,
        covers: &[&Covered],
        rows: &mut Set<usize>,
        budget: &mut Budget,
    ) -> Result<bool, OverBudget> {
        let tree = self.tree;
        budget.spend(4)?;
        if except.contains(&state) || tree.finishes_machine(state) {
            return Ok(true);
        }
        if let Some(&row) = covers.iter().find_map(|covered| covered.get(&state)) {
            rows.insert(row);
            return Ok(true);
        }
        // One covered region is enough, but other children must all be covered.
        let one_will_do = tree[state].is_parallel && !self.may_skip_regions;
        for &child in &tree[state].children {
            let mut found = Set::new();
            let is_child_covered = self.is_covered(child, except, covers, &mut found, budget)?;
            if is_child_covered {
                rows.extend(found);
            }
            if is_child_covered == one_will_do {
                return Ok(one_will_do);
            }
        }
        Ok(!one_will_do && !tree[state].is_leaf())
    }
}

impl Proviso<'_> {
    /// Every proviso that holds whenever this one does.
    fn and_weaker(&self) -> impl Iterator<Item = Self> {
        (1..8).map(|kept| Self {
            pattern: self.pattern.clone().filter(|_| kept & 1 != 0),
            stack: self.stack.filter(|_| kept & 2 != 0),
            except: self.except.filter(|_| kept & 4 != 0),
        })
    }
}
