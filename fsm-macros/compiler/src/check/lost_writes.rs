//! An action that changes data which its own row drops.

use crate::rust::Use;
use std::ops::Range;

use crate::analyse::Plan;
use crate::findings::{Finding, Findings, Lint};
use crate::lower::{Act, Member, Move};
use crate::model::{Effect, Trigger};
use crate::ordered::Set;
use crate::rust::{Type, Usage};

/// Types through which a write can reach something that outlives them.
const POINTERS: [&str; 8] = ["Rc", "Arc", "Pin", "RefMut", "MutexGuard", "RwLockWriteGuard", "Mut", "ResMut"];

pub fn check(plan: &Plan, findings: &mut Findings) {
    for members in plan.lowered.members.chunk_by(|a, b| a.row.index == b.row.index) {
        let row = members[0].row;
        if row.is_hook() || plan.model.allows(Lint::Unused, &row.attributes) {
            continue;
        }
        for (index, arm) in row.target.arms().iter().enumerate() {
            findings.list.extend(lost_write(plan, members, index..index + 1, &arm.effect));
        }
        findings.list.extend(lost_write(plan, members, 0..members[0].moves.len(), &row.effect));
    }
}

/// The last write in the action of `effect` that all the moves with these indices lose.
fn lost_write(plan: &Plan, members: &[Member], moves: Range<usize>, effect: &Effect) -> Option<Finding> {
    let (tree, row, action) = (plan.tree, members[0].row, effect.action.as_ref()?);
    let dropped = |member: &Member, name: &str| {
        let (owner, datum) = tree.datum_in_scope(member.source, name)?;
        let is_dropped = |movement: &Move| {
            // A target's datum of the same name is what the action sees, and that is kept.
            let is_given =
                |act| matches!(act, Act::Give { state, index, .. } if tree[state].data[index].name == datum.name);
            movement.left_for_good(tree, member.source).is_some_and(|left| tree.contains(left, owner))
                && !movement.acts().any(is_given)
        };
        member.moves[moves.clone()].iter().all(is_dropped).then_some(datum)
    };
    let mut seen = Set::new();
    let lost = action.plain_uses().filter_map(|(first, used)| {
        let name = &used.name;
        let datum = dropped(&members[0], name).filter(|_| seen.insert(name))?;
        // Reading it, other than to work out its own first change, may be the point.
        let until = write_end(used, &datum.ty)?;
        let mut others = action
            .facts
            .uses
            .iter()
            .enumerate()
            .filter(|&(index, it)| it.name == *name && !(first..until).contains(&index));
        let mut later_code = effect.code().chain(row.effect.code()).filter(|&code| !std::ptr::eq(code, action));
        let is_meant = others.any(|(_, other)| write_end(other, &datum.ty).is_none())
            || action.gives_to_a_macro(name)
            || later_code.any(|code| code.mentions.contains(name))
            || row.may_bind(name);
        (!is_meant && members.iter().all(|member| dropped(member, name).is_some())).then_some(used)
    });
    let Use { name, span, usage, .. } = lost.last()?;
    let stay = match &row.trigger {
        Trigger::Timer(timer) if !timer.repeats => "drop the target, turn `after` into `every`",
        _ => "drop the target",
    };
    let is_whole = matches!(usage, Usage::Assigned { is_whole: true, .. });
    let star = if is_whole { format!(" and write `*{name}`") } else { String::new() };
    let help = format!("give the new value to the target; or {stay}{star}; or move the data to a parent");
    let message = format!("this change is lost, because the row leaves the state that holds `{name}`");
    Some(Finding::new(*span, message).help(help).warning(Lint::Unused))
}

/// If `used` only changes an owned value of type `ty`, gives the index in `facts.uses` just past its right-hand side or
/// its arguments.
fn write_end(used: &Use, ty: &Type) -> Option<usize> {
    let is_pointer =
        !ty.lifetimes.is_empty() || ty.is_reference() || ty.name().is_some_and(|it| POINTERS.contains(&it.as_str()));
    match used.usage {
        _ if used.derefs > 0 || used.is_local => None,
        Usage::Assigned { until, is_whole } => (is_whole || !is_pointer).then_some(until),
        Usage::Called { is_discarded: true, until, .. } if !ty.is_reference() && ty.is_changed_by(used) => Some(until),
        _ => None,
    }
}
