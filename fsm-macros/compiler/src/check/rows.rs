//! Rows that have no meaning, can never fire, or do not do what they seem to.

use crate::findings::{Finding, Findings, Lint, listed};
use crate::model::{Jump, ROOT, Row, StateId, Trigger};
use crate::ordered::Set;
use crate::plan::{Fault, FaultKind, Member, Move, Plan, Route};
use crate::syntax::Hook;

pub fn check(plan: &Plan, findings: &mut Findings) {
    let (mut members, mut faults) = (&plan.members[..], &plan.faults[..]);
    for (index, row) in plan.model.rows.iter().enumerate() {
        let members = members.split_off(..members.partition_point(|member| member.row == index)).unwrap_or_default();
        let faults = faults.split_off(..faults.partition_point(|fault| fault.row == index)).unwrap_or_default();
        if let Some(span) =
            row.code().find_map(|code| code.reads_previous).filter(|_| plan.model.machine.options.history.is_none())
        {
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
            findings.list.extend(explain(plan, row, fault));
        } else if row.is_hook() && !row.written.target.is_empty() {
            let finding = Finding::new(
                row.written.target_place,
                format!("`{}` is a hook, and a hook has no target", row.written.trigger),
            );
            let help = match &row.trigger {
                Trigger::Hooks(hooks) if hooks.iter().any(|hook| matches!(hook, Hook::Exit | Hook::Suspend)) => {
                    "a row is already under way when it runs; give that row the target"
                }
                Trigger::Hooks(_) => "write `raise SomeEvent` here, and change state in a row for that event",
                _ => "keep the `do` here, and change state in a row of its own: `tick if condition => Target`",
            };
            findings.add(finding.help(help));
        } else if !members.iter().any(|member| member.is_live) {
            never_fires(plan, index, members, findings);
        } else if matches!(row.trigger, Trigger::Tick) {
            tick_row(plan, row, members, findings);
        }
    }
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
                (Some(_), _) => format!("write `{}`", excepting(row, name)),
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
                || plan.faults.iter().take(100).any(|fault| matches!(fault.kind, FaultKind::PushOfRegion)) =>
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
            let help = match (source.state, tree[source.state].is_leaf()) {
                (ROOT, _) => "name the parent that has a `final` child; \
                    for the whole machine, call `is_finished()`"
                    .to_owned(),
                (_, true) => "`done` is for a parent whose child is `final`; \
                    to move on from this state, use an event, `after(…)` or `tick`"
                    .to_owned(),
                _ if tree[source.state].is_parallel => format!("give every region of `{name}` a `final` state"),
                _ => format!("declare a child of `{name}` as `final`"),
            };
            Finding::new(written.trigger_place, format!("{subject} can never be done")).help(help)
        }
    })
}

fn never_fires(plan: &Plan, index: usize, members: &[Member], findings: &mut Findings) {
    let (model, row) = (plan.model, &plan.model.rows[index]);
    if model.allows(Lint::Shadowed, &row.attributes) {
        return;
    }
    let shadows: Set<usize> = members.iter().flat_map(|member| &member.shadowed_by).copied().collect();
    let head = |row: &Row| format!("{} + {}", row.written.source, row.written.trigger);
    let is_saving = |hook: &Hook| matches!(hook, Hook::Suspend | Hook::Resume);
    let is_saving_hook = matches!(&row.trigger, Trigger::Hooks(hooks) if hooks.iter().all(is_saving));
    let is_excepted = !row.except.is_empty() && row.sources.iter().all(|source| model.excludes(row, source.state));
    let (reason, help) = if let Some(&first) = shadows.first() {
        let earlier = listed(shadows.iter().map(|&earlier| head(&model.rows[earlier])), "and");
        let is_duplicate = head(&model.rows[first]) == head(row) && row.guard.is_none();
        let help = if is_duplicate || would_hide(plan, row, &model.rows[first]) {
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
        if model.excused.contains("push") || !plan.faults.is_empty() {
            return;
        }
        (
            format!("no `push` ever saves `{}`", row.written.source),
            "`suspend` and `resume` run on the state that a `push` interrupts; \
            for the pushed state, use `enter` and `exit`",
        )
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
            Finding::new(model.rows[earlier].written.head, format!("this row hides the later `{}`", head(row)))
                .lint(Lint::Shadowed),
        );
    }
}

/// Whether moving `row` above `earlier` would only turn the finding round.
fn would_hide(plan: &Plan, row: &Row, earlier: &Row) -> bool {
    let leaves = |row: &Row| -> Set<StateId> {
        let sources = row.sources.iter().inspect(|source| plan.budget.spend(plan.tree.leaves_of(source.state).len()));
        sources.flat_map(|source| plan.leaves_served(row, source.state)).collect()
    };
    row.guard.is_none()
        && earlier.events().into_iter().all(|event| row.events().contains(&event) && row.takes_any_payload(event))
        && leaves(earlier).without(&leaves(row)).is_empty()
}

/// The row's source with `state` added to its `except`.
fn excepting(row: &Row, state: &dyn std::fmt::Display) -> String {
    format!("{} {} {state}", row.written.source, if row.except.is_empty() { "except" } else { "|" })
}

fn tick_row(plan: &Plan, row: &Row, members: &[Member], findings: &mut Findings) {
    let (tree, jumps, source) = (plan.tree, row.target.jumps(), &row.written.source);
    if jumps.iter().all(|jump| matches!(jump, Jump::Stay)) && row.raised().next().is_none() {
        let finding = Finding::new(
            row.written.trigger_place,
            "this `tick` row changes no state, and would hide the `tick` rows below it",
        );
        let guard = row.guard.as_ref().map_or("", |_| " if …");
        let each = if row.is_wildcard && tree.has_regions { "; on `*` it runs once for each active leaf" } else { "" };
        let help = format!("to run code on every tick, write a hook: `{source} + update(dt){guard} do …`{each}");
        findings.add(finding.help(help));
        return;
    }
    // A guard that looks at the machine can tell that the row has just fired.
    let is_self_aware = row.guard.iter().chain(row.target.code()).any(|code| code.self_span.is_some());
    if is_self_aware || plan.model.allows(Lint::Reenter, &row.attributes) {
        return;
    }
    let live: Vec<&Member> = members.iter().filter(|member| member.is_live).collect();
    for (arm, destination) in jumps.iter().enumerate().filter_map(|(arm, jump)| Some((arm, jump.destination()?))) {
        let entered = plan.entered(destination.state.id, &Route::of(destination).without_history());
        let is_active_after =
            |state| tree.contains(state, destination.state.id) || entered.binary_search(&state).is_ok();
        let is_deliberate =
            live.len() == 1 && live[0].source == destination.state.id && (row.guard.is_some() || jumps.len() > 1);
        let fires_again = live.iter().any(|member| is_active_after(member.source) && member.moves[arm] != Move::Stay);
        // An earlier `tick` row from the target takes its turn first.
        let is_preempted = || {
            let earlier = plan
                .on_tick
                .iter()
                .map(|&id| plan.member(id))
                .take_while(|member| member.row < live[0].row)
                .inspect(|_| plan.budget.spend(1));
            earlier.into_iter().any(|member| {
                plan.row_of(member).guard.is_none()
                    && plan.row_of(member).except.is_empty()
                    && is_active_after(member.source)
            })
        };
        if fires_again
            && !is_deliberate
            && !tree.finishes_machine(destination.state.id)
            && !row.except.iter().any(|&state| is_active_after(state))
            && !is_preempted()
        {
            let target = &destination.state.ident;
            // This row has been hiding those in its target.
            let mut later = plan.model.rows[live[0].row + 1..].iter().inspect(|_| plan.budget.spend(1));
            let has_rival = later.any(|later| {
                matches!(later.trigger, Trigger::Tick)
                    && later.sources.iter().any(|source| is_active_after(source.state))
                    && !later.except.iter().any(|&state| is_active_after(state))
            });
            let fix = match (live[0].source == destination.state.id && live.len() == 1, has_rival) {
                (true, _) => "give it a guard".to_owned(),
                (_, false) => format!("write `{}`", excepting(row, target)),
                (_, true) => format!(
                    "write `{}`, and the same in each `tick` row below that must not leave `{target}`",
                    excepting(row, target)
                ),
            };
            let finding = Finding::new(
                target,
                format!("this row also applies in `{target}`, so it can enter `{target}` afresh on every tick"),
            );
            findings.add(
                finding
                    .help(format!("{fix}; if this is meant, put `#[fsm(allow(reenter))]` on the row"))
                    .lint(Lint::Reenter),
            );
            return;
        }
    }
}
