//! The leaves in which an event can find no row, for `exhaustive`.

use super::keeping::innermost_region;
use super::plan::Plan;
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Known, Member, Need, always_matches};
use crate::model::{EventId, ROOT, StateId, Tree};
use crate::ordered::{Map, Set};

/// A row that matches whenever its source is active and none of `except` is.
#[derive(Clone, Copy)]
struct Cover<'a> {
    source: StateId,
    except: Option<&'a Set<StateId>>,
}

/// Whether a row with the trigger `*` counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    Any,
    ThatNameIt,
}

/// Those of `leaves` that can be active while `event` meets no row that always matches, in any region.
///
/// With regions, it leaves out the leaves that rows for the others would cover too.
pub fn gaps(
    plan: &Plan,
    event: EventId,
    leaves: &[StateId],
    rows: Rows,
    budget: &mut Budget,
) -> Result<Vec<StateId>, OverBudget> {
    let (tree, members) = (plan.tree, &plan.schedule.on_event[event.0]);
    let sure: Vec<&Member> = members.iter().copied().filter(|member| is_sure(plan, member, event)).gather();
    let counted = sure.iter().filter(|member| rows == Rows::Any || member.row.written.any_event.is_none());
    let mut covers: Vec<Cover> = counted
        .map(|it| Cover { source: it.source, except: Some(&it.row.except).filter(|it| !it.is_empty()) })
        .gather();
    let mut found = Set::new();
    if rows == Rows::ThatNameIt {
        found.extend(taken_by_wildcards(plan, &sure, leaves, budget)?);
    }
    let mut open = uncovered(tree, &covers, leaves, budget)?;
    // A region that has rows for the event is where the others belong.
    let homes: Set<Option<StateId>> = members.iter().map(|member| innermost_region(tree, member.source)).gather();
    while let Some(&first) = open.first() {
        let mut regions = open.iter().map(|&leaf| innermost_region(tree, leaf));
        let region = regions.find(|region| homes.contains(region)).unwrap_or(innermost_region(tree, first));
        for leaf in open.extract_if(.., |leaf| innermost_region(tree, *leaf) == region) {
            covers.push(Cover { source: leaf, except: None });
            found.insert(leaf);
        }
        open = uncovered(tree, &covers, &open, budget)?;
    }
    Ok(found.into_iter().gather())
}

fn is_sure(plan: &Plan, member: &Member, event: EventId) -> bool {
    let tree = plan.tree;
    let stack_allows = match &member.moves[0].need {
        None => true,
        Some(Need::Room { child, .. }) => plan.stacks[&tree.parent(*child)].is_never_full,
        Some(Need::Saved(parents)) => parents.iter().any(|&parent| {
            tree.child_towards(parent, member.source).is_some_and(|child| !plan.stacks[&parent].bottom.contains(&child))
        }),
    };
    always_matches(member.row, Known { stack_allows, ..Known::all_but_code(Some(event)) })
}

/// The leaves in which a row with the trigger `*` comes before any that names the event.
fn taken_by_wildcards(
    plan: &Plan,
    sure: &[&Member],
    leaves: &[StateId],
    budget: &mut Budget,
) -> Result<Vec<StateId>, OverBudget> {
    let last_named = sure.iter().rposition(|member| member.row.written.any_event.is_none()).unwrap_or(0);
    if sure[..last_named].iter().all(|member| member.row.written.any_event.is_none()) {
        return Ok(Vec::new());
    }
    budget.spend(sure.len() * leaves.len())?;
    let is_taken = |&leaf: &StateId| {
        let mut tried =
            sure.iter().filter(|it| plan.tree.contains(it.source, leaf) && !plan.model.excludes(it.row, leaf));
        tried.next().is_some_and(|first| first.row.written.any_event.is_some())
            && tried.any(|later| later.row.written.any_event.is_none())
    };
    Ok(leaves.iter().copied().filter(is_taken).gather())
}

fn uncovered(
    tree: &Tree,
    covers: &[Cover],
    leaves: &[StateId],
    budget: &mut Budget,
) -> Result<Vec<StateId>, OverBudget> {
    if leaves.is_empty() || covers.iter().any(|cover| cover.source == ROOT && cover.except.is_none()) {
        return Ok(Vec::new());
    }
    budget.spend(tree.states.len() + covers.len())?;
    let mut is_covered = vec![false; tree.states.len()];
    covers.iter().filter(|cover| cover.except.is_none()).for_each(|cover| is_covered[cover.source.0] = true);
    for state in tree.subtree(ROOT).rev().filter(|&state| !tree[state].is_leaf()) {
        let mut children = tree[state].children.iter().map(|child| is_covered[child.0]);
        is_covered[state.0] |= if tree[state].is_parallel { children.any(|it| it) } else { children.all(|it| it) };
    }
    // Those with an `except` come first, since only they can cover what is left.
    let mut covers: Vec<Cover> = covers.iter().rev().copied().gather();
    let plain: Vec<Cover> = covers.extract_if(.., |cover| cover.except.is_none()).gather();
    covers.extend(plain.into_iter().filter(|_| tree.has_regions).take(if covers.is_empty() { 0 } else { usize::MAX }));
    let mut open = Vec::new();
    for &leaf in leaves.iter().filter(|&&leaf| !tree.lineage(leaf).any(|state| is_covered[state.0])) {
        let mut chosen = tree.path(ROOT, leaf).into_iter().map(|state| (tree.parent(state), state)).gather();
        open.extend(can_avoid(tree, &covers, &mut chosen, budget)?.then_some(leaf));
    }
    Ok(open)
}

/// Whether the parents that have no `chosen` child can get one, so that no cover matches.
fn can_avoid(
    tree: &Tree,
    covers: &[Cover],
    chosen: &mut Map<StateId, StateId>,
    budget: &mut Budget,
) -> Result<bool, OverBudget> {
    // `Err` has the parent whose child would tell.
    let is_active = |state: StateId| {
        for inner in tree.path(ROOT, state).into_iter().filter(|&inner| !tree.is_region(inner)) {
            if *chosen.get(&tree.parent(inner)).ok_or(tree.parent(inner))? != inner {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let mut undecided = None;
    for Cover { source, except } in covers {
        let except = except.iter().concat_map(|except| except.iter()).map(|&state| is_active(state).map(|it| !it));
        let needs: Vec<Result<bool, StateId>> = except.chain([is_active(*source)]).gather();
        budget.spend(4 * needs.len())?;
        match needs.iter().find_map(|need| need.err()) {
            _ if needs.contains(&Ok(false)) => {}
            None => return Ok(false),
            parent => undecided = undecided.or(parent),
        }
    }
    let Some(parent) = undecided else { return Ok(true) };
    for &child in &tree[parent].children {
        chosen.insert(parent, child);
        if can_avoid(tree, covers, chosen, budget)? {
            return Ok(true);
        }
    }
    chosen.remove(&parent);
    Ok(false)
}
