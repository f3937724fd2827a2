//! States that nothing leads to or out of, and events that nothing uses.

use crate::analyse::Plan;
use crate::analyse::reach::{Reach, without_way_out};
use crate::findings::{Finding, Findings, Lint, Place};
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::lower::{Response, response};
use crate::model::{EventId, Model, ROOT, StateId};
use crate::ordered::Set;

pub fn check(plan: &Plan, budget: &mut Budget, findings: &mut Findings) -> Result<(), OverBudget> {
    // A state in a row that has been reported is not reported as well.
    let model = plan.model;
    let mut troubled: Set<usize> = plan.lowered.faults.iter().map(|fault| fault.row).gather();
    let live: Set<usize> = plan.live_members().map(|member| member.row.index).gather();
    troubled.extend((0..model.rows.len()).filter(|&index| {
        let row = &model.rows[index];
        if row.is_hook() {
            !row.written.target.is_empty()
        } else {
            !live.contains(&index) && !model.allows(Lint::Shadowed, &row.attributes)
        }
    }));
    let named = |name: &String| model.excused.contains(name);
    let tagged = model.tags.iter().filter(|tag| named(&tag.name)).concat_map(|tag| tag.members.iter().copied());
    let excused: Set<StateId> = plan.tree.ids().filter(|&state| named(&plan.tree[state].name)).chain(tagged).gather();

    let overridden = model.rows.iter().filter(|row| !row.origin.is_own() && !live.contains(&row.index));
    let rows = troubled.iter().map(|&row| &model.rows[row]).chain(overridden);
    let targets = rows.concat_map(|row| row.target.jumps()).concat_map(|jump| jump.destinations());
    let reached =
        unreachable(plan, targets.map(|named| named.state.id).chain(excused.iter().copied()), budget, findings)?;
    // A row that was left out may have been any state's way out.
    if model.excused.is_empty() && troubled.is_empty() {
        dead_ends(plan, &reached, budget, findings)?;
    }
    unused_events(model, findings);
    kept_in_vain(model, findings);
    Ok(())
}

/// Returns what is reached from the start or by `force`, before excused and allowed states are counted as reached.
fn unreachable<'a>(
    plan: &'a Plan<'a>,
    excused: impl Iterator<Item = StateId>,
    budget: &mut Budget,
    findings: &mut Findings,
) -> Result<Vec<bool>, OverBudget> {
    let (model, tree) = (plan.model, plan.tree);
    let mut reach = Reach::new(plan, budget)?;
    let reached = reach.reached.clone();
    for state in excused.chain(tree.ids().filter(|&state| model.state_allows(Lint::Unreachable, state))) {
        reach.explore(state, budget)?;
    }

    // One missing row can cut off many states. Only the first of each group is reported.
    let cut_off: Vec<StateId> = tree.ids().filter(|state| !reach.reached[state.0]).gather();
    let mut led_to = Set::new();
    for &state in &cut_off {
        led_to.extend(reach.next(state, budget)?.into_iter().filter(|&next| next != state));
    }
    let (later, first): (Vec<StateId>, Vec<StateId>) = cut_off
        .into_iter()
        .partition(|&state| tree.lineage(state).any(|state| led_to.contains(&state) && !reach.reached[state.0]));
    for state in first.into_iter().chain(later) {
        if !reach.reached[state.0] {
            let name = &tree[state].name;
            let reason = if led_to.contains(&state) {
                "only rows from other unreachable states lead to it"
            } else {
                "no row leads to it"
            };
            let (place, subject, owner) = described(model, state);
            let finding = Finding::new(place, format!("{subject} can never be reached: {reason}"));
            findings.add(
                finding
                    .help(format!(
                        "add a row that ends in `=> {name}`, or put `#[fsm(allow(unreachable))]` on {owner} for now"
                    ))
                    .lint(Lint::Unreachable),
            );
            reach.explore(state, budget)?;
        }
    }
    Ok(reached)
}

fn dead_ends(plan: &Plan, reached: &[bool], budget: &mut Budget, findings: &mut Findings) -> Result<(), OverBudget> {
    let (model, tree) = (plan.model, plan.tree);
    if model.machine.options.history.is_some() {
        // `back` is a way out of any state.
        return Ok(());
    }
    let is_suspect =
        |&leaf: &StateId| reached[leaf.0] && !tree[leaf].is_final && !model.state_allows(Lint::DeadEnd, leaf);
    for leaf in without_way_out(plan, tree.leaves.iter().copied().filter(is_suspect).gather(), budget)? {
        let name = &tree[leaf].name;
        let (place, subject, _) = described(model, leaf);
        let finding = Finding::new(place, format!("{subject} has no way out"));
        let effect = match tree.parent(leaf) {
            ROOT => "the machine then ignores all events and ticks".to_owned(),
            parent => format!("`{}` can then be done", tree[parent].name),
        };
        let help = match model.use_that_brings(leaf) {
            Some(_) => {
                "add a row from it, here or in the part; or put `#[fsm(allow(dead_end))]` on the `use`".to_owned()
            }
            None => format!(
                "add a row from it; or write `final {name}`, and {effect}; or put `#[fsm(allow(dead_end))]` on it"
            ),
        };
        findings.add(finding.help(help).warning(Lint::DeadEnd));
    }
    Ok(())
}

/// Where a finding about `state` goes, what it calls the state, and what takes an `allow`.
fn described(model: &Model, state: StateId) -> (Place, String, &'static str) {
    let (ident, name) = (&model.tree[state].ident, &model.tree[state].name);
    match model.use_that_brings(state).map(|included| &included.written) {
        Some(written) => (written.place, format!("`{name}`, of the part `{}`,", written.name), "the `use`"),
        None => (ident.into(), format!("`{name}`"), "the state"),
    }
}

fn unused_events(model: &Model, findings: &mut Findings) {
    if model.event_attributes.is_none() {
        return;
    }
    let used: Set<EventId> = model.rows.iter().concat_map(|row| row.events()).gather();
    for event in model.event_ids().filter(|event| !used.contains(event) && !may_go_unused(model, *event)) {
        let event = model.event(event);
        let finding = Finding::new(&event.declared.name, format!("no row reacts to the event `{}`", event.name));
        findings.add(
            finding.help("add a row for it, remove it, or put `#[fsm(allow(unused))]` on it").warning(Lint::Unused),
        );
    }
}

/// Without an `events` line, a misspelt name in a `defer` row is a new event, and the one that was meant is lost.
fn kept_in_vain(model: &Model, findings: &mut Findings) {
    let rows_that = |wanted: Response| model.rows.iter().filter(move |row| response(row) == wanted);
    let taken: Set<EventId> = rows_that(Response::Fire).concat_map(|row| row.events()).gather();
    let mut reported = Set::new();
    for row in rows_that(Response::Defer) {
        if row.written.any_event.is_some() || model.allows(Lint::Unused, &row.attributes) {
            continue;
        }
        for event in row.alternatives().iter().map(|pattern| &pattern.event) {
            if !taken.contains(&event.id) && !may_go_unused(model, event.id) && reported.insert(event.id) {
                let finding = Finding::new(&event.ident, format!("`{event}` is deferred, but no row ever takes it"));
                let help = "check its spelling, or add a row for it; to turn it away, write `=> reject`\n\
                            help: if this is meant, put `#[fsm(allow(unused))]` on the row";
                findings.add(finding.help(help).warning(Lint::Unused));
            }
        }
    }
}

fn may_go_unused(model: &Model, event: EventId) -> bool {
    let event = model.event(event);
    let mut attributes = model.event_attributes.iter().chain([&event.declared.attributes]);
    model.excused.contains(&event.name) || attributes.any(|attributes| model.allows(Lint::Unused, attributes))
}
