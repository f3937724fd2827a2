//! Targets whose form does not fit the state tree, and data that would have no value.

use super::parts;
use crate::analyse::{Plan, may_enter};
use crate::findings::{Finding, Findings};
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::model::{Destination, PLAIN, StateId};
use crate::ordered::Set;
use crate::syntax::Datum;

pub fn check(plan: &Plan, budget: &mut Budget, findings: &mut Findings) -> Result<(), OverBudget> {
    let tree = plan.tree;
    let mut malformed = Set::new();
    for (index, row) in plan.model.rows.iter().enumerate() {
        for destination in row.target.jumps().into_iter().filter_map(|jump| jump.destination()) {
            budget.spend(destination.all().iter().map(|named| named.inner.len().pow(2) / 2).sum())?;
            if let Some(finding) = destination.all().into_iter().find_map(|named| form(plan, named)) {
                findings.add(finding);
                malformed.insert(index);
            }
        }
    }
    for datum in tree.ids().concat_map(|state| &tree[state].data) {
        if let Some(span) = datum.default.as_ref().and_then(|default| default.self_span) {
            findings.add(
                Finding::new(span, "a default cannot use `self`")
                    .help("it sees the machine's parameters and the data of the state's ancestors, by their names"),
            );
        }
    }
    if tree.ids().all(|state| tree[state].datum_without_default().is_none()) {
        return Ok(());
    }
    let mut reported = Set::new();
    for member in plan.lowered.members.iter().filter(|member| !malformed.contains(&member.row.index)) {
        for (arm, (movement, jump)) in member.moves.iter().zip(member.row.target.jumps()).enumerate() {
            let (Some(destination), Some(outermost)) = (jump.destination(), movement.entered()) else {
                continue;
            };
            let entered = may_enter(tree, &plan.stacks, outermost, &movement.route);
            budget.spend(entered.len() * movement.route.0.len())?;
            if let Some(finding) = missing_data(plan, &entered, destination)
                && reported.insert((member.row.index, arm))
            {
                findings.add(parts::with_origin(finding, member.row));
            }
        }
    }
    Ok(())
}

fn form(plan: &Plan, destination: &Destination) -> Option<Finding> {
    let (tree, ident) = (plan.tree, &destination.state.ident);
    let state = &tree[destination.state.id];
    let name = &state.name;
    if let Some(extra) = destination.arguments.get(state.data.len()) {
        return Some(match state.data.len() {
            0 => Finding::new(extra.place, format!("`{name}` has no data"))
                .help(format!("remove the brackets, or declare the data in `states`, as in `{name}(value: u32)`")),
            _ => Finding::new(extra.place, format!("too many values for `{name}`"))
                .help(format!("write `{}`", call(name, &state.data))),
        });
    }
    if destination.recall.is_some() && state.is_leaf() {
        let help = match tree[tree.parent(destination.state.id)].parent {
            Some(_) => format!("name its parent: `history {}`", tree[tree.parent(destination.state.id)].name),
            None => "`history` takes a parent; to return to whichever state was interrupted, use `push` and `pop`"
                .to_owned(),
        };
        return Some(Finding::new(ident, format!("`{name}` has no children, so it has no history")).help(help));
    }
    for (index, inner) in destination.inner.iter().map(|inner| &inner.state).enumerate() {
        if !tree.encloses(destination.state.id, inner.id) {
            return Some(
                Finding::new(&inner.ident, format!("`{}` is not inside `{name}`", inner.ident))
                    .help(format!("the braces choose where `{name}` starts, so they name one of its own states")),
            );
        }
        if let Some(other) =
            destination.inner[..index].iter().find(|other| !tree.are_orthogonal(other.state.id, inner.id))
        {
            let finding = Finding::new(
                &inner.ident,
                format!("`{}` and `{}` are not in different regions", other.state.ident, inner.ident),
            );
            return Some(finding.help("name at most one state for each region"));
        }
    }
    None
}

/// `Name(/* a */, /* b */)`.
fn call(name: &str, data: &[Datum]) -> String {
    format!("{name}({})", data.iter().map(|datum| format!("/* {} */", datum.name)).gather::<Vec<_>>().join(", "))
}

/// `destination` as it is written. `added` is a state inside it to name as well, and the text for that.
fn text(plan: &Plan, destination: &Destination, added: Option<(StateId, &str)>) -> String {
    let (tree, mut unplaced) = (plan.tree, added);
    let mut inner: Vec<String> = Vec::new();
    for named in &destination.inner {
        let inside = unplaced.take_if(|(state, _)| tree.contains(named.state.id, *state));
        let written = text(plan, named, inside);
        match added.filter(|&(state, _)| tree.contains(state, named.state.id)) {
            Some((_, given)) if unplaced.take().is_some() => inner.push(format!("{given} {{ {written} }}")),
            _ => inner.push(written),
        }
    }
    inner.extend(unplaced.map(|(_, given)| given.to_owned()));
    PLAIN.destination_with(destination, inner)
}

fn missing_data(plan: &Plan, entered: &[StateId], destination: &Destination) -> Option<Finding> {
    let (tree, named) = (plan.tree, destination.all());
    let (state, index) = entered.iter().find_map(|&state| {
        let given = named.iter().find(|named| named.state.id == state).map_or(0, |named| named.arguments.len());
        Some((state, (given..tree[state].data.len()).rfind(|&index| tree[state].data[index].default.is_none())?))
    })?;
    let (name, datum, target) = (&tree[state].name, &tree[state].data[index], &destination.state);
    let given = call(name, &tree[state].data[..=index]);
    let default = format!("declare a default, as in `{}: {} = …`", datum.name, datum.ty.text);
    let own = named.iter().find(|named| named.state.id == state);
    let recalled = named.iter().find(|named| named.recall.is_some() && tree.encloses(named.state.id, state));
    let (ident, message, help) = match (own, recalled) {
        (Some(own), _) => (
            &own.state.ident,
            format!("`{name}` needs a value for `{}`", datum.name),
            format!("write `{given}`, or {default}"),
        ),
        (_, Some(recalled)) => (
            &recalled.state.ident,
            format!("this history can enter `{name}`, which needs a value for `{}`", datum.name),
            format!("history starts with fresh data, so {default}; `push` and `pop` keep data"),
        ),
        _ => {
            let around = tree.common_ancestor(state, target.id);
            let (fix, caveat) = if around == state {
                let caveat = format!(", which enters `{name}` afresh even from inside it");
                (format!("{given} {{ {} }}", text(plan, destination, None)), caveat)
            } else if around == target.id {
                (text(plan, destination, Some((state, &given))), String::new())
            } else {
                (format!("{} {{ {}, {given} }}", tree[around].name, text(plan, destination, None)), String::new())
            };
            (
                &target.ident,
                format!("going to `{}` also enters `{name}`, which needs a value for `{}`", target.ident, datum.name),
                format!("write `{fix}`{caveat}, or {default}"),
            )
        }
    };
    Some(Finding::new(ident, message).help(help))
}
