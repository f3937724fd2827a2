//! `#[fsm(exhaustive)]` on the machine, on a state and on an event.

use proc_macro2::Span;

use crate::analyse::Plan;
use crate::analyse::gaps::{Rows, gaps};
use crate::findings::Finding;
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Member, Reading, refutable_patterns};
use crate::model::{EventId, ROOT, StateId, Tree};

/// A longer list of events or of states is cut short.
const SHOWN: usize = 12;

pub fn check(plan: &Plan) -> Vec<Finding> {
    let (model, tree, budget) = (plan.model, plan.tree, &mut Budget::default());
    let mark_of = |state: StateId| match state {
        ROOT => model.machine.attributes.exhaustive,
        _ => tree[state].attributes.exhaustive,
    };
    let (marked, others): (Vec<EventId>, Vec<EventId>) =
        model.event_ids().partition(|&event| model.event(event).declared.attributes.exhaustive.is_some());
    let mut demands = Vec::new();
    for event in marked {
        demands.extend(
            model.event(event).declared.attributes.exhaustive.map(|it| (it, ROOT, vec![event], Rows::ThatNameIt)),
        );
    }
    for state in tree.subtree(ROOT).filter(|&state| tree.lineage(state).skip(1).all(|outer| mark_of(outer).is_none())) {
        demands.extend(mark_of(state).map(|mark| (mark, state, others.clone(), Rows::Any)));
    }
    let mut findings = Vec::new();
    for (mark, scope, events, rows) in demands {
        match missing(plan, scope, &events, rows, budget) {
            Ok(missing) => findings.extend((!missing.is_empty()).then(|| report(plan, mark, scope, &missing, rows))),
            Err(OverBudget) => {
                let finding = Finding::new(mark, "this table is too large to check that it is exhaustive");
                return vec![finding.help("mark single states or events, use fewer `except`s, or split the machine")];
            }
        }
    }
    findings
}

/// Each event that lacks a row, with the leaves in which it does.
fn missing(
    plan: &Plan,
    scope: StateId,
    events: &[EventId],
    rows: Rows,
    budget: &mut Budget,
) -> Result<Vec<(EventId, Vec<StateId>)>, OverBudget> {
    let leaves: Vec<StateId> =
        plan.tree.leaves_of(scope).iter().copied().filter(|&it| !plan.tree[it].is_final).gather();
    let mut missing = Vec::new();
    for &event in events {
        missing.extend(Some((event, gaps(plan, event, &leaves, rows, budget)?)).filter(|(_, gaps)| !gaps.is_empty()));
    }
    Ok(missing)
}

fn report(plan: &Plan, mark: Span, scope: StateId, missing: &[(EventId, Vec<StateId>)], rows: Rows) -> Finding {
    let (tree, name_of) = (plan.tree, |event: EventId| &plan.model.event(event).name);
    let count: usize = missing.iter().map(|(_, leaves)| leaves.len()).sum();
    let mut message = match (rows, count) {
        (Rows::ThatNameIt, _) => {
            format!("`{}` needs a row that names it and always matches in every state", name_of(missing[0].0))
        }
        (Rows::Any, 1) => "1 pair of state and event has no row that always matches".to_owned(),
        (Rows::Any, _) => format!("{count} pairs of state and event have no row that always matches"),
    };
    for (event, leaves) in missing.iter().take(SHOWN) {
        let more = if leaves.len() > SHOWN { format!(" and {} more", leaves.len() - SHOWN) } else { String::new() };
        let names = leaves.iter().take(SHOWN).map(|&leaf| format!("`{}`", tree[leaf].name)).gather::<Vec<_>>();
        message += &format!("\n  `{}` is missing in {}{more}", name_of(*event), names.join(", "));
    }
    if missing.len() > SHOWN {
        message += &format!("\n  and so are {} more events", missing.len() - SHOWN);
    }
    let (event, leaves) = &missing[0];
    let row = format!("{} + {} => reject;", source_for(tree, leaves), name_of(*event));
    let finding = Finding::new(mark, message);
    let is_in_the_way = |member: &&&Member| {
        member.row.written.any_event.is_some() && leaves.iter().any(|&leaf| tree.contains(member.source, leaf))
    };
    if let Some(member) =
        plan.schedule.on_event[event.0].iter().filter(|_| rows == Rows::ThatNameIt).find(is_in_the_way)
    {
        return finding.help(format!("`{}` does not count; above it, add a row such as `{row}`", member.row.head()));
    }
    let has_pattern = |member: &&Member| {
        leaves.iter().any(|&leaf| tree.contains(member.source, leaf))
            && refutable_patterns(member.row, *event, Reading::NamesBind).is_some()
    };
    let finding = if plan.schedule.on_event[event.0].iter().any(has_pattern) {
        finding.help("the patterns of several rows are not added up; if they cover all, give the last row no pattern")
    } else {
        finding
    };
    let finding = finding.help(format!("below the other rows, add one such as `{row}`"));
    if missing.len() == 1 {
        return finding;
    }
    finding.help(format!("or cover them all with a last row `{} + * => reject;`", tree[scope].name))
}

/// A source for `leaves`, with each parent in place of its leaves if it has no others but final ones.
fn source_for(tree: &Tree, leaves: &[StateId]) -> String {
    let is_whole =
        |state: StateId| tree.leaves_of(state).iter().all(|it| tree[*it].is_final || leaves.binary_search(it).is_ok());
    let (mut names, mut rest) = (Vec::new(), leaves);
    while let [leaf, ..] = *rest {
        let wholes = tree.lineage(leaf).take_while(|&state| is_whole(state));
        let outermost = wholes.filter(|&it| it == leaf || tree[it].leaves.len() > 1).last().unwrap_or(leaf);
        names.push(tree[outermost].name.as_str());
        rest = &rest[rest.partition_point(|&it| it < tree[outermost].end)..];
    }
    if names.len() > 4 * SHOWN { "*".to_owned() } else { names.join(" | ") }
}
