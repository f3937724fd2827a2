//! A table in which the active leaf and the event's name decide everything, as a grid.

use super::plan::Plan;
use crate::lean::Lean;
use crate::lower::{Course, Known, Member, Reading, Response, Step, always_matches, response, visit_order};
use crate::model::{EventId, Model, Row, StateId, Target, Tree, Trigger};
use crate::ordered::Map;
use crate::syntax::Hook;

/// What one event does in one leaf.
pub struct Cell<'a> {
    pub member: &'a Member<'a>,
    pub work: Vec<Work>,
    pub next: StateId,
}

/// A step of a cell, now that its states are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Hooks(Hook, StateId),
    Act,
    /// The cell's `next` becomes the active leaf.
    Activate,
}

/// For each event, the leaves that accept it.
pub type Cells<'a> = Vec<Map<StateId, Cell<'a>>>;

/// Callers leave out the leaves that the row's `except` names.
fn in_a_leaf(event: EventId, reading: Reading) -> Known {
    Known { event: Some(event), reading, is_not_excepted: true, stack_allows: false }
}

fn fits_in_a_cell(row: &Row) -> bool {
    let Target::Plain(jump) = &row.target else { return false };
    matches!(row.trigger, Trigger::Events(_))
        && response(row) != Response::Defer
        && jump.destinations().iter().all(|named| named.recall.is_none() && named.arguments.is_empty())
        && row.events().into_iter().all(|event| always_matches(row, in_a_leaf(event, Reading::NamesBind)))
}

fn can_have_cells(model: &Model) -> bool {
    // A cell that a `reject` leaves empty would look open to a later row with a lone name.
    let rejects = model.rows.iter().any(|row| response(row) == Response::Reject);
    !model.tree.has_regions
        && model
            .rows
            .iter()
            .all(|row| row.is_hook() || fits_in_a_cell(row) && !(rejects && row.lone_names().next().is_some()))
}

/// Whether the table has only events and plain targets.
pub fn is_bare(model: &Model) -> bool {
    can_have_cells(model) && model.rows.iter().all(|row| !row.is_hook() && row.effect.is_empty())
}

/// `None` if guards, payloads, stacks, history or regions have a say. Rows with a lone name in their pattern
/// are left to `tested_cells`.
pub fn cells<'a>(plan: &Plan<'a>) -> Option<Cells<'a>> {
    let model = plan.model;
    can_have_cells(model).then_some(())?;
    let columns = model.event_ids().map(|event| {
        let mut column = Map::new();
        for member in plan.schedule.on_event[event.0].iter().filter(|member| !tests_a_name(member, event)) {
            for leaf in model.leaves_served(member.row, member.source) {
                column.get_or_insert_with(leaf, || cell(plan.tree, member, leaf));
            }
        }
        column.into_iter().filter(|(_, cell): &(_, Cell)| response(cell.member.row) == Response::Fire).gather()
    });
    Some(columns.gather())
}

/// The cells that come before those in `cells` if the payload fits: by event and member, in table order.
pub fn tested_cells<'a>(plan: &Plan<'a>, cells: &Cells) -> Vec<(EventId, Vec<(StateId, Cell<'a>)>)> {
    let mut tested = Vec::new();
    for event in plan.model.event_ids() {
        for member in plan.schedule.on_event[event.0].iter().filter(|member| tests_a_name(member, event)) {
            let is_later = |sure: &Cell| sure.member.row.index > member.row.index;
            let leaves = plan.model.leaves_served(member.row, member.source);
            let first_in = leaves.filter(|leaf| cells[event.0].get(leaf).is_none_or(is_later));
            tested.push((event, first_in.map(|leaf| (leaf, cell(plan.tree, member, leaf))).gather()));
        }
    }
    tested
}

fn tests_a_name(member: &Member, event: EventId) -> bool {
    !always_matches(member.row, in_a_leaf(event, Reading::NamesMayBeConstants))
}

fn cell<'a>(tree: &Tree, member: &'a Member<'a>, leaf: StateId) -> Cell<'a> {
    let (movement, mut cell) = (&member.moves[0], Cell { member, work: Vec::new(), next: leaf });
    let is_taken = |course: &&Course| course.when.holds(&|state| Some(tree.contains(state, leaf))) == Some(true);
    let hooks = |hook, set: &[StateId]| visit_order(tree, hook, set).into_iter().map(move |it| Work::Hooks(hook, it));
    for &step in movement.courses.iter().find(is_taken).into_iter().concat_map(|course| &course.steps) {
        match step {
            Step::Exit(position) => {
                let left = position.occupant(tree, leaf).unwrap_or(leaf);
                cell.work.extend(hooks(Hook::Exit, &tree.path(tree.parent(left), leaf)));
            }
            Step::Act => cell.work.push(Work::Act),
            Step::Activate(state) => {
                cell.next = movement.route.entered(tree, state).pop().unwrap_or(state);
                cell.work.push(Work::Activate);
            }
            Step::Enter(state) => cell.work.extend(hooks(Hook::Enter, &movement.route.entered(tree, state))),
            // A table with cells has no stack, no history and no `done` row.
            Step::Remember(_) | Step::Recall(..) | Step::ResetIfDone(_) | Step::BecomeDone | Step::RaiseDone => {}
            Step::Suspend(_) | Step::Discard { .. } | Step::Save(_) | Step::Restore(_) | Step::Resume(_) => {}
            // A lookup is used only by a machine that stores nothing but its leaf.
            Step::Clear(_) | Step::Record { .. } | Step::NoteChange(_) => {}
        }
    }
    cell
}
