//! States that nothing leads to or out of, and events that nothing uses.

use crate::findings::{Finding, Findings, Lint};
use crate::model::{EventId, ROOT, StateId, Trigger};
use crate::ordered::{Map, Set};
use crate::plan::{Member, Move, Plan, Route};
use crate::syntax::Recall;

pub fn check(plan: &Plan, findings: &mut Findings) {
    // A state in a row that has been reported is not reported as well.
    let model = plan.model;
    let mut troubled: Set<usize> = plan.faults.iter().map(|fault| fault.row).collect();
    let live: Set<usize> = plan.live_members().map(|member| member.row).collect();
    troubled.extend((0..model.rows.len()).filter(|&index| {
        let row = &model.rows[index];
        if row.is_hook() {
            !row.written.target.is_empty()
        } else {
            !live.contains(&index) && !model.allows(Lint::Shadowed, &row.attributes)
        }
    }));
    let named = |name: &String| model.excused.contains(name);
    let tagged = model.tags.iter().filter(|tag| named(&tag.name)).flat_map(|tag| tag.members.iter().copied());
    let excused: Set<StateId> = plan.tree.ids().filter(|&state| named(&plan.tree[state].name)).chain(tagged).collect();

    let targets = troubled.iter().flat_map(|&row| model.rows[row].target.jumps()).flat_map(|jump| jump.destinations());
    let reached = unreachable(plan, targets.map(|named| named.state.id).chain(excused.iter().copied()), findings);
    // A row that was left out may have been any state's way out.
    if model.excused.is_empty() && troubled.is_empty() {
        dead_ends(plan, &reached, findings);
    }
    unused_events(plan, findings);
}

struct Reach<'a> {
    plan: &'a Plan<'a>,
    from: Map<StateId, Vec<&'a Member>>,
    /// Parents that a plain `history` leads to.
    recalled: Set<StateId>,
    reached: Vec<bool>,
}

impl Reach<'_> {
    /// The states that can be entered once `state` has been active.
    fn next(&self, state: StateId) -> impl Iterator<Item = StateId> {
        let members = self.from.get(&state).into_iter().flatten().take_while(|_| !self.plan.budget.is_spent());
        let moves = members.flat_map(|member| member.moves.iter().zip(self.plan.row_of(member).target.jumps()));
        let entered = moves.filter_map(|(movement, jump)| {
            Some(self.plan.entered(*movement.outermost().first()?, &Route::of(jump.destination()?).without_history()))
        });
        // `history` and `back` return to a state, but may enter its children or its fellow regions at their start.
        let (plan, is_leaf) = (self.plan, self.plan.tree[state].is_leaf());
        let is_recalled = state != ROOT && self.recalled.contains(&plan.tree.parent(state));
        let recalled = is_recalled.then(|| plan.entered(state, &Route::default()));
        let goes_back = is_leaf && plan.tree.has_regions && plan.model.machine.options.history.is_some();
        entered.chain(recalled).chain(goes_back.then(|| plan.entered(ROOT, &Route::to(state)))).flatten()
    }

    /// Marks all that follows from jumping to `start`.
    fn explore(&mut self, start: StateId) {
        let mut pending = self.plan.entered(ROOT, &Route::to(start));
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut self.reached[state.0], true) {
                pending.extend(self.next(state));
            }
        }
    }
}

/// Returns which states are reached without help.
fn unreachable<'a>(plan: &'a Plan<'a>, excused: impl Iterator<Item = StateId>, findings: &mut Findings) -> Vec<bool> {
    let (model, tree) = (plan.model, plan.tree);
    let targets = model.rows.iter().flat_map(|row| row.target.jumps()).flat_map(|jump| jump.destinations());
    let recalled = targets.filter(|named| named.recall == Some(Recall::Shallow)).map(|named| named.state.id).collect();
    let mut reach = Reach { plan, from: Map::new(), recalled, reached: vec![false; tree.states.len()] };
    plan.live_members().for_each(|member| reach.from.get_or_default(member.source).push(member));
    reach.explore(ROOT);
    let can_be_forced =
        |state: StateId| model.machine.options.force && tree[state].data.iter().all(|datum| datum.default.is_some());
    tree.ids().filter(|&state| can_be_forced(state)).for_each(|state| reach.explore(state));
    let reached = reach.reached.clone();
    excused
        .chain(tree.ids().filter(|&state| model.state_allows(Lint::Unreachable, state)))
        .for_each(|state| reach.explore(state));

    // One missing row can cut off many states. Only the first of each group is reported.
    let cut_off: Vec<StateId> = tree.ids().filter(|state| !reach.reached[state.0]).collect();
    let led_to: Set<StateId> =
        cut_off.iter().flat_map(|&state| reach.next(state).filter(move |&next| next != state)).collect();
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
            let finding = Finding::new(&tree[state].ident, format!("`{name}` can never be reached: {reason}"));
            findings.add(
                finding
                    .help(format!(
                        "add a row that ends in `=> {name}`, or put `#[fsm(allow(unreachable))]` on the state for now"
                    ))
                    .lint(Lint::Unreachable),
            );
            reach.explore(state);
        }
    }
    reached
}

fn dead_ends(plan: &Plan, reached: &[bool], findings: &mut Findings) {
    let (model, tree) = (plan.model, plan.tree);
    if model.machine.options.history.is_some() {
        // `back` is a way out of any state.
        return;
    }
    let is_suspect =
        |&leaf: &StateId| reached[leaf.0] && !tree[leaf].is_final && !model.state_allows(Lint::DeadEnd, leaf);
    let mut stuck: Set<StateId> = tree.leaves.iter().copied().filter(is_suspect).collect();
    for member in plan.live_members().take_while(|_| !plan.budget.is_spent()) {
        let row = plan.row_of(member);
        for (movement, jump) in member.moves.iter().zip(row.target.jumps()) {
            let place = match movement {
                Move::Pop { parents } => parents.last().copied(),
                _ => movement.outermost().first().map(|&entered| plan.place_of(entered)),
            };
            let Some(place) = place.filter(|_| !stuck.is_empty()) else { continue };
            let scope = if tree.has_regions || tree.contains(member.source, place) { place } else { member.source };
            // A leaf that the row enters again, or that is beside its target, has not got out.
            let after = jump.destination().map(|destination| {
                (destination.state.id, plan.entered(place, &Route::of(destination).without_history()))
            });
            let remains = |leaf: StateId| {
                after.as_ref().is_some_and(|(target, entered)| {
                    entered.binary_search(&leaf).is_ok() || tree.are_orthogonal(*target, leaf)
                })
            };
            let gets_out = |&leaf: &StateId| {
                plan.budget.spend(1);
                // The source is not done while a leaf in it is not final.
                let is_too_early = matches!(row.trigger, Trigger::Done) && tree.contains(member.source, leaf);
                !is_too_early
                    && tree.can_be_active_together(leaf, member.source)
                    && !model.excludes(row, leaf)
                    && !remains(leaf)
            };
            for state in Vec::from_iter(stuck.range(tree.span(scope)).copied().filter(gets_out)) {
                stuck.remove(&state);
            }
        }
    }
    for leaf in stuck {
        let name = &tree[leaf].name;
        let finding = Finding::new(&tree[leaf].ident, format!("`{name}` has no way out"));
        let effect = match tree.parent(leaf) {
            ROOT => "the machine then ignores all events and ticks".to_owned(),
            parent => format!("`{}` can then be done", tree[parent].name),
        };
        let help =
            format!("add a row from it; or write `final {name}`, and {effect}; or put `#[fsm(allow(dead_end))]` on it");
        findings.add(finding.help(help).lint(Lint::DeadEnd));
    }
}

fn unused_events(plan: &Plan, findings: &mut Findings) {
    let model = plan.model;
    let Some(list_attributes) = &model.event_attributes else { return };
    let used: Set<EventId> = model.rows.iter().flat_map(|row| row.events()).collect();
    for event in model.event_ids().filter(|event| !used.contains(event)).map(|event| model.event(event)) {
        let is_allowed = [list_attributes, &event.declared.attributes]
            .iter()
            .any(|attributes| model.allows(Lint::Unused, attributes));
        if !is_allowed && !model.excused.contains(&event.name) {
            let finding = Finding::new(&event.declared.name, format!("no row reacts to the event `{}`", event.name));
            findings.add(
                finding.help("add a row for it, remove it, or put `#[fsm(allow(unused))]` on it").lint(Lint::Unused),
            );
        }
    }
}
