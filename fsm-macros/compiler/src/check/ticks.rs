//! `tick` rows that do not do what they seem to.

use super::parts;
use crate::analyse::Plan;
use crate::findings::{Finding, Findings, Lint};
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Known, Member, Route, always_matches};
use crate::model::{Jump, Row, Trigger};

/// Whether it neither moves nor raises.
pub fn only_acts(row: &Row) -> bool {
    row.target.jumps().iter().all(|jump| matches!(jump, Jump::Stay)) && row.raised().next().is_none()
}

pub fn check(
    plan: &Plan,
    row: &Row,
    members: &[Member],
    budget: &mut Budget,
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    let (tree, jumps, source) = (plan.tree, row.target.jumps(), &row.written.source);
    if only_acts(row) {
        let Some(hidden) = hidden_row(plan, members, budget)? else { return Ok(()) };
        if !row.origin.is_own() {
            let message = format!("this row is hidden by a part's `{}`, which changes no state", row.text());
            let help =
                parts::move_above(row, hidden).filter(|_| !plan.model.allows(Lint::Shadowed, &hidden.attributes));
            findings
                .list
                .extend(help.map(|help| Finding::new(hidden.written.head, message).help(help).lint(Lint::Shadowed)));
            return Ok(());
        }
        let finding = Finding::new(
            row.written.trigger_place,
            format!("this `tick` row changes no state, and would hide the later row `{}`", hidden.text()),
        );
        let guard = row.guard.as_ref().map_or("", |_| " if …");
        let each = if row.is_wildcard && tree.has_regions { "; on `*` it runs once for each active leaf" } else { "" };
        let help = format!("to run code on every tick, write a hook: `{source} + update(dt){guard} do …`{each}");
        findings.add(finding.help(help).help("or move it below the other `tick` rows, to run when none of them fires"));
        return Ok(());
    }
    // A guard that looks at the machine can tell that the row has just fired.
    let is_self_aware =
        row.guard.iter().chain(&row.attempt).chain(row.target.code()).any(|code| code.self_span.is_some());
    if is_self_aware || plan.model.allows(Lint::Reenter, &row.attributes) {
        return Ok(());
    }
    let live: Vec<&Member> = members.iter().filter(|member| plan.is_live(member)).gather();
    for (arm, destination) in jumps.iter().enumerate().filter_map(|(arm, jump)| Some((arm, jump.destination()?))) {
        let entered = Route::of(destination).entered(tree, destination.state.id);
        budget.spend(entered.len())?;
        let is_active_after =
            |state| tree.contains(state, destination.state.id) || entered.binary_search(&state).is_ok();
        let is_deliberate = live.len() == 1
            && live[0].source == destination.state.id
            && (row.guard.is_some() || row.attempt.is_some() || jumps.len() > 1);
        let fires_again = live.iter().any(|member| is_active_after(member.source) && !member.moves[arm].stays());
        // An earlier `tick` row from the target takes its turn first.
        let on_tick = &plan.schedule.on_tick;
        let earlier = &on_tick[..on_tick.partition_point(|member| member.row.index < row.index)];
        let known = Known { stack_allows: true, ..Known::default() };
        let preempts = |member: &&Member| is_active_after(member.source) && always_matches(member.row, known);
        if fires_again
            && !is_deliberate
            && !tree.finishes_machine(destination.state.id)
            && !row.except.iter().any(|&state| is_active_after(state))
            && budget.spend(earlier.len()).map(|()| !earlier.iter().any(preempts))?
        {
            let target = &destination.state.ident;
            // The `except` would uncover later `tick` rows that apply in the target, so the help mentions them.
            let mut later = plan.model.rows[row.index + 1..].iter();
            budget.spend(later.len())?;
            let has_rival = later.any(|later| {
                matches!(later.trigger, Trigger::Tick(_))
                    && later.sources.iter().any(|source| is_active_after(source.state))
                    && !later.except.iter().any(|&state| is_active_after(state))
            });
            let fix = match (live[0].source == destination.state.id && live.len() == 1, has_rival) {
                (true, _) => "give it a guard".to_owned(),
                (_, false) => format!("write `{}`", row.source_excepting(target)),
                (_, true) => format!(
                    "write `{}`, and the same in each `tick` row below that must not leave `{target}`",
                    row.source_excepting(target)
                ),
            };
            let finding = Finding::new(
                target,
                format!("this row also applies in `{target}`, so it can enter `{target}` afresh on every tick"),
            );
            findings.add(
                finding
                    .help(format!("{fix}; if this is meant, put `#[fsm(allow(reenter))]` on the row"))
                    .warning(Lint::Reenter),
            );
            break;
        }
    }
    Ok(())
}

/// The first later `tick` row that is not tried when one of `members` fires.
pub fn hidden_row<'a>(plan: &Plan<'a>, members: &[Member], budget: &mut Budget) -> Result<Option<&'a Row>, OverBudget> {
    let (model, row, on_tick) = (plan.model, members[0].row, &plan.schedule.on_tick);
    for later in &on_tick[on_tick.partition_point(|member| member.row.index <= row.index)..] {
        let overlaps = |member: &Member| {
            let inner = member.source.max(later.source);
            plan.tree.contains(member.source.min(later.source), inner)
                && !model.excludes(row, inner)
                && !model.excludes(later.row, inner)
        };
        budget.spend(members.len())?;
        if members.iter().any(overlaps) {
            return Ok(Some(later.row));
        }
    }
    Ok(None)
}
