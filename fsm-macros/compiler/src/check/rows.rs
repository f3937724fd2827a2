//! Rows that have no meaning, can never fire, or do not do what they seem to.

use super::{parts, ticks};
use crate::analyse::Plan;
use crate::findings::{Finding, Findings, Lint, listed};
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Fault, FaultKind, Known, Member, always_matches};
use crate::model::{Model, ROOT, Row, Trigger};
use crate::ordered::Set;
use crate::syntax::Hook;

pub fn check(plan: &Plan, budget: &mut Budget, findings: &mut Findings) -> Result<(), OverBudget> {
    let (mut members, mut faults) = (&plan.lowered.members[..], &plan.lowered.faults[..]);
    for (index, row) in plan.model.rows.iter().enumerate() {
        let members =
            members.split_off(..members.partition_point(|member| member.row.index == index)).unwrap_or_default();
        let faults = faults.split_off(..faults.partition_point(|fault| fault.row == index)).unwrap_or_default();
        if let Some(span) = row.reads_previous().filter(|_| plan.model.machine.options.history.is_none()) {
            findings.add(
                Finding::new(span, "this machine does not record its previous state")
                    .help("put `#[fsm(history = 1)]` before its `machine` line"),
            );
        }
        if let Trigger::Timer(timer) = &row.trigger
            && let Some(span) = timer.delay.code().and_then(|code| code.self_span)
        {
            findings.add(
                Finding::new(span, "a timer's time cannot use `self`")
                    .help("it sees the machine's parameters and the state's data, by their names"),
            );
        }

        if let Some(fault) = faults.first() {
            findings.list.extend(explain(plan, row, fault).map(|finding| parts::with_origin(finding, row)));
        } else if row.is_hook() && !row.written.target.is_empty() {
            let finding = Finding::new(
                row.written.target_place,
                format!("`{}` is a hook, and a hook has no target", row.written.trigger),
            );
            let help = match &row.trigger {
                Trigger::Hooks(hooks) if hooks.iter().any(|hook| matches!(hook, Hook::Exit | Hook::Suspend)) => {
                    "a row is already under way when it runs; give that row the target"
                }
                Trigger::Hooks(_) => {
                    "to move on as soon as a leaf is entered, write `done` for `enter`; or `raise` an event here"
                }
                Trigger::Transition(_) => "it only watches; give the target to a row",
                _ => "write `tick(dt)` for `update(dt)`, which can have a guard, a `try` and a target",
            };
            findings.add(finding.help(help));
        } else if !members.iter().any(|member| plan.is_live(member)) {
            never_fires(plan, row, members, budget, findings)?;
        } else if matches!(row.trigger, Trigger::Tick(_)) {
            ticks::check(plan, row, members, budget, findings)?;
        }
    }
    Ok(())
}

fn explain(plan: &Plan, row: &Row, fault: &Fault) -> Option<Finding> {
    let (tree, source, written) = (plan.tree, fault.source, &row.written);
    let name = &tree[source.state].name;
    let subject = match source.tag {
        Some(tag) => format!("`{name}`, in the tag `{}`,", plan.model.tags[tag].name),
        None => format!("`{name}`"),
    };
    let target = |arm: usize| {
        row.target.jumps().get(arm).and_then(|jump| jump.destination()).map(|destination| &destination.state)
    };
    Some(match fault.kind {
        FaultKind::FromFinal => {
            let parent = tree.parent(source.state);
            let help = match (source.tag, parent) {
                (Some(_), _) => format!("write `{}`", row.source_excepting(name)),
                (_, ROOT) => "remove `final` from it, or call `restart` to start the machine again".to_owned(),
                _ => format!(
                    "remove `final` from it; or start the row from `{0}`, with the guard `self.is_in(…::{name})`; \
                    or to move on at once, write `{0} + done`",
                    tree[parent].name
                ),
            };
            Finding::new(source.span, format!("{subject} is final, so no row can start from it")).help(help)
        }
        FaultKind::AcrossRegions(arm, parallel) => {
            let target = target(arm)?;
            let region = |state| tree.child_towards(parallel, state).map_or("", |region| &tree[region].name);
            let message = format!(
                "this row goes from `{name}` in the region `{}` to `{}` in the region `{}`",
                region(source.state),
                target.ident,
                region(target.id)
            );
            Finding::new(&target.ident, message).help(format!(
                "regions move independently; `raise` an event here, and give `{}` a row for it",
                region(target.id)
            ))
        }
        FaultKind::PushOfRegion => {
            let target = &target(0)?.ident;
            Finding::new(
                target,
                format!("`{target}` is a region, which is active with its siblings and cannot be pushed"),
            )
            .help("push a state inside it, or the whole parallel state")
        }
        FaultKind::PushFromOutside => {
            let target = target(0)?;
            let parent = &tree[tree.parent(target.id)].name;
            let finding = Finding::new(
                &target.ident,
                format!(
                    "`push {}` saves the active child of `{parent}`, but {subject} is not inside `{parent}`",
                    target.ident
                ),
            );
            finding.help(format!(
                "start the row from `{parent} except {0}` or a state inside `{parent}`, \
                or move `{0}` out of `{parent}`",
                target.ident
            ))
        }
        FaultKind::NothingToPop
            if plan.model.excused.contains("push")
                || plan.lowered.faults.iter().take(100).any(|fault| matches!(fault.kind, FaultKind::PushOfRegion)) =>
        {
            return None;
        }
        FaultKind::NothingToPop => {
            let message = if source.state == ROOT {
                "nothing is ever saved for this `pop`: no row pushes a top-level state".to_owned()
            } else {
                format!("nothing is ever saved for {subject} to `pop` back to")
            };
            let example = if source.state == ROOT { "Pause" } else { name };
            Finding::new(written.target_place, message).help(format!(
                "`pop` undoes a `push`, so write `=> push {example}` in every row that leads there; \
                or name the state to go to"
            ))
        }
        FaultKind::NeverDone => {
            let help = match source.state {
                ROOT => "name a leaf, or a parent that has a `final` child; \
                 for the whole machine, call `is_finished()`"
                    .to_owned(),
                _ if tree[source.state].is_parallel => format!("give every region of `{name}` a `final` state"),
                _ => format!("declare a child of `{name}` as `final`"),
            };
            Finding::new(written.trigger_place, format!("{subject} can never be done")).help(help)
        }
    })
}

fn never_fires(
    plan: &Plan,
    row: &Row,
    members: &[Member],
    budget: &mut Budget,
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    let model = plan.model;
    if model.allows(Lint::Shadowed, &row.attributes) {
        return Ok(());
    }
    let shadows: Set<usize> =
        members.iter().concat_map(|member| plan.schedule.shadowed_by.get(&member.id)).flatten().copied().gather();

    let is_saving = |hook: &Hook| matches!(hook, Hook::Suspend | Hook::Resume);
    let is_saving_hook = matches!(&row.trigger, Trigger::Hooks(hooks) if hooks.iter().all(is_saving));
    let is_excepted = !row.except.is_empty() && row.sources.iter().all(|source| model.excludes(row, source.state));
    let (reason, help) = if let Some(&first) = shadows.first() {
        if let Some(help) = shadows.iter().find_map(|&earlier| parts::move_above(&model.rows[earlier], row)) {
            let earlier = listed(shadows.iter().map(|&earlier| model.rows[earlier].head()), "and");
            let message = format!("this row can never fire: a part above it always matches first, with {earlier}");
            findings.add(Finding::new(row.written.head, message).help(help).lint(Lint::Shadowed));
            return Ok(());
        }
        let earlier = listed(shadows.iter().map(|&earlier| model.rows[earlier].head()), "and");
        let is_duplicate = model.rows[first].head() == row.head() && row.guard.is_none() && row.attempt.is_none();
        let only_acts = matches!(row.trigger, Trigger::Tick(_)) && ticks::only_acts(&model.rows[first]);
        let help = if only_acts {
            "to run code on every tick, make the earlier row a hook, with `update` for `tick`"
        } else if is_duplicate || would_hide(model, row, &model.rows[first], budget)? {
            "remove one of them, or give the earlier row a guard"
        } else {
            "move this row up, since the first row that matches wins"
        };
        (
            format!(
                "{earlier} {} first",
                if shadows.len() == 1 { "above it always matches" } else { "above it always match" }
            ),
            help,
        )
    } else if is_saving_hook && !is_excepted {
        if model.machine.is_part || model.excused.contains("push") || !plan.lowered.faults.is_empty() {
            return Ok(());
        }
        (
            format!("no `push` ever saves `{}`", row.written.source),
            "`suspend` and `resume` run on the state that a `push` interrupts; \
            for the pushed state, use `enter` and `exit`",
        )
    } else if row.written.any_event.is_some() && model.events.is_empty() {
        ("the table has no events".to_owned(), "`*` stands for events, and not for timers, `tick` or `done`")
    } else if !row.except.is_empty() {
        ("its `except` rules out every state that it starts from".to_owned(), "take a state out of the `except`")
    } else {
        (
            "a machine in a top-level final state ignores events and ticks".to_owned(),
            "remove the row, or remove `final` from the state",
        )
    };
    let kind = if row.is_hook() { "hook" } else { "row" };
    findings.add(
        Finding::new(row.written.head, format!("this {kind} can never fire: {reason}")).help(help).lint(Lint::Shadowed),
    );
    for &earlier in shadows.iter().take(3) {
        findings.add(
            Finding::new(model.rows[earlier].written.head, format!("this row hides the later `{}`", row.head()))
                .lint(Lint::Shadowed),
        );
    }
    Ok(())
}

/// Whether `row`, moved above `earlier`, would hide all of that in turn.
fn would_hide(model: &Model, row: &Row, earlier: &Row, budget: &mut Budget) -> Result<bool, OverBudget> {
    let takes = |event| row.events().contains(&event) && always_matches(row, Known::all_but_code(Some(event)));
    if !always_matches(row, Known::all_but_code(None)) || !earlier.events().into_iter().all(takes) {
        return Ok(false);
    }
    let leaves =
        |row: &Row| Set::from_iter(row.sources.iter().concat_map(|source| model.leaves_served(row, source.state)));
    budget.spend(row.sources.iter().chain(&earlier.sources).map(|it| model.tree.leaves_of(it.state).len()).sum())?;
    Ok(leaves(earlier).is_subset(&leaves(row)))
}
