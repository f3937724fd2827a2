//! What a host does to a part that the part has not allowed for.

use crate::analyse::Plan;
use crate::findings::{Finding, Findings, Lint, Result};
use crate::lean::Lean;
use crate::lower::{Member, Move, Need};
use crate::model::{Jump, Row, StateId};
use crate::ordered::Map;
use crate::spelling;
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

/// A part's `pop` owns the data that it leaves. With a stack that the part does not know of, it may leave less.
pub fn check_popped_data(plan: &Plan) -> Result<()> {
    let (model, tree) = (plan.model, plan.tree);
    let mut pushes = Map::<StateId, Vec<&Row>>::new();
    for row in model.rows.iter().filter(|_| !model.included.is_empty()) {
        for jump in row.target.jumps() {
            if let Jump::Push(to) = jump {
                pushes.get_or_default(tree.parent(to.state.id)).push(row);
            }
        }
    }
    for (member, movement) in plan.live_members().concat_map(|it| it.moves.iter().map(move |movement| (it, movement))) {
        let (Some(Need::Saved(stacks)), Some(hop)) = (&movement.need, member.row.origin.outermost()) else { continue };
        let pushes_in = |state: StateId| pushes.get(&state).into_iter().concat_map(|rows| rows.iter());
        let is_left_in_part = |&state: &StateId| {
            model.use_that_brings(state).is_some_and(|it| it.number == hop.included.number)
                && !pushes_in(state).any(|row| is_from(row, &hop.included))
        };
        let mut data = tree.lineage(stacks[0]).take_while(is_left_in_part).concat_map(|state| &tree[state].data);
        let Some(datum) = data.find(|it| acts_name(member.row, movement, &spelling::text(&it.name))) else { continue };
        let Some(push) = pushes_in(stacks[0]).next() else { continue };
        let message = format!(
            "this part's `pop` takes `{}`, but after `{} => {}` it would stay in `{}`",
            datum.name,
            push.head(),
            push.written.target,
            tree[stacks[0]].name
        );
        let finding = Finding::new(hop.included.written.place, message).help("move that `push` into the part");
        return Err(with_origin(finding, member.row));
    }
    Ok(())
}

/// Whether the acts of a part's move name the datum that the table calls `name`.
fn acts_name(row: &Row, movement: &Move, name: &str) -> bool {
    movement.acts().filter_map(|act| act.code()).concat_map(|code| code.mentions.iter()).any(|mention| {
        let in_table = row.origin.0.iter().try_fold(mention.clone(), |name, hop| {
            hop.included.data.contains(&name).then(|| hop.included.written.datum_name(&name))
        });
        in_table.is_some_and(|it| it == name) && !row.binders().iter().any(|pattern| pattern.binds(mention))
    })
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
