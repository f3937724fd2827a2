//! What a host does to a part that the part has not allowed for.

use crate::analyse::Plan;
use crate::findings::{Finding, Findings, Lint};
use crate::lean::Lean;
use crate::lower::{Member, Need};
use crate::model::{Row, StateId};
use crate::syntax::{Hook, Included};

/// A state that undoes on `exit` what it did on `enter` stays as it is while it is saved.
pub fn check(plan: &Plan, findings: &mut Findings) {
    let (model, tree) = (plan.model, plan.tree);
    let pushes = plan.live_members().filter_map(|member| match member.moves[0].need {
        Some(Need::Room { child, .. }) => Some((member, child)),
        _ => None,
    });
    let pushes: Vec<(&Member, StateId)> = pushes.filter(|_| !model.included.is_empty()).gather();
    for state in tree.ids().filter(|&state| !pushes.is_empty() && !model.state_allows(Lint::NoSuspend, state)) {
        let Some(included) = model.use_that_brings(state) else { continue };
        let has = |hook| plan.schedule.hooks_of(hook, state).iter().any(|it| is_from(it.row, included));
        if !has(Hook::Enter) || !has(Hook::Exit) || !plan.schedule.hooks_of(Hook::Suspend, state).is_empty() {
            continue;
        }
        let can_save = |&&(member, child): &&(&Member, StateId)| {
            let parent = tree.parent(child);
            !is_from(member.row, included)
                && !tree.contains(child, state)
                && tree.can_be_active_together(member.source, state)
                && !model.excludes(member.row, state)
                && plan.stacks.get(&parent).is_some_and(|stack| stack.savable.contains(&state))
        };
        let Some((push, _)) = pushes.iter().find(can_save) else { continue };
        let (name, part) = (&tree[state].name, &included.written.name);
        let message = format!(
            "`{} => {}` can save `{name}`, which has `enter` and `exit` hooks in the part `{part}` but no `suspend`",
            push.row.head(),
            push.row.written.target
        );
        let finding = Finding::new(included.written.place, message)
            .help("a saved state runs no `exit`; in the part, write `enter | resume` and `exit | suspend`")
            .help("if this is meant, put `#[fsm(allow(no_suspend))]` on the `use`, or on the state in the part");
        findings.add(finding.warning(Lint::NoSuspend));
    }
}

fn is_from(row: &Row, included: &Included) -> bool {
    row.origin.outermost().is_some_and(|hop| hop.included.number == included.number)
}

/// `finding`, which is about `row`. If a part has written that, all that it can point to is the `use`.
pub fn with_origin(finding: Finding, row: &Row) -> Finding {
    let Some(hop) = row.origin.outermost() else { return finding };
    let mut finding = Finding { place: hop.included.written.place, ..finding };
    let note = format!("\nnote: the row is `{}`, of the part `{}`", row.text(), hop.included.written.name);
    finding.message.insert_str(finding.message.find('\n').unwrap_or(finding.message.len()), &note);
    finding
}

/// The fix, if `earlier` is a part's and hides `later`, which is not from the same `use`.
pub fn move_above(earlier: &Row, later: &Row) -> Option<String> {
    let included = &earlier.origin.outermost()?.included;
    (!is_from(later, included)).then(|| {
        format!(
            "the part's rows stand where its `use` does, so move `{}` above `{}`",
            later.head(),
            included.written.text()
        )
    })
}
