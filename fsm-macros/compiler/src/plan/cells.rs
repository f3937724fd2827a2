//! A table in which the active leaf and the event's name decide everything, as a grid.

use super::{Member, Move, Plan, Route};
use crate::model::{EventId, Jump, Reading, Row, StateId, Target, Trigger};
use crate::ordered::Map;

/// What one event does in one leaf.
pub struct Cell<'a> {
    pub member: &'a Member,
    /// Both in the order of their hooks.
    pub left: Vec<StateId>,
    pub entered: Vec<StateId>,
    pub next: StateId,
}

/// For each event, the leaves that accept it.
pub type Cells<'a> = Vec<Map<StateId, Cell<'a>>>;

fn is_unconditional(row: &Row) -> bool {
    let is_plain = match &row.target {
        Target::Plain(Jump::Stay) => true,
        Target::Plain(Jump::Go(to)) => {
            to.all().iter().all(|named| named.recall.is_none() && named.arguments.is_empty())
        }
        _ => false,
    };
    matches!(row.trigger, Trigger::Events(_))
        && is_plain
        && row.guard.is_none()
        && row.events().into_iter().all(|event| row.takes_any_payload(event))
}

impl Plan<'_> {
    /// Whether the table has only events and plain targets.
    pub fn is_bare(&self) -> bool {
        !self.tree.has_regions && self.model.rows.iter().all(|row| is_unconditional(row) && row.effect.is_empty())
    }

    /// `None` if guards, payloads, stacks, history or regions have a say. Rows with a lone name in their pattern
    /// are left to `tested_cells`.
    pub fn cells(&self) -> Option<Cells<'_>> {
        let tree = self.tree;
        (!tree.has_regions && self.model.rows.iter().all(|row| row.is_hook() || is_unconditional(row))).then_some(())?;
        let columns = self.model.event_ids().map(|event| {
            let mut column = Map::new();
            for member in self.members_that(false, event) {
                for leaf in self.leaves_served(self.row_of(member), member.source) {
                    column.get_or_insert_with(leaf, || self.cell(member, leaf));
                }
            }
            column
        });
        Some(columns.collect())
    }

    /// The cells that come before those in `cells` if the payload fits: by event and member, in table order.
    pub fn tested_cells<'c>(&'c self, cells: &Cells) -> Vec<(EventId, Vec<(StateId, Cell<'c>)>)> {
        let members =
            self.model.event_ids().flat_map(|event| self.members_that(true, event).map(move |it| (event, it)));
        let tested = members.map(|(event, member)| {
            let comes_first = |leaf: &StateId| cells[event.0].get(leaf).is_none_or(|sure| sure.member.row > member.row);
            let leaves = self.leaves_served(self.row_of(member), member.source).filter(comes_first);
            (event, leaves.map(|leaf| (leaf, self.cell(member, leaf))).collect())
        });
        tested.collect()
    }

    fn members_that(&self, test_the_payload: bool, event: EventId) -> impl Iterator<Item = &Member> {
        self.on_event[event.0].iter().map(|&id| self.member(id)).filter(move |member| {
            self.row_of(member).refutable_patterns(event, Reading::NamesMayBeConstants).is_some() == test_the_payload
        })
    }

    /// The leaves in `source` in which `row` applies.
    pub fn leaves_served(&self, row: &Row, source: StateId) -> impl Iterator<Item = StateId> {
        let leaves = self.tree.leaves_of(source).iter().copied();
        leaves.filter(|&leaf| !self.tree.finishes_machine(leaf) && !self.model.excludes(row, leaf))
    }

    fn cell<'m>(&self, member: &'m Member, leaf: StateId) -> Cell<'m> {
        let tree = self.tree;
        let (Move::Go { outermost }, Target::Plain(Jump::Go(to))) = (&member.moves[0], &self.row_of(member).target)
        else {
            return Cell { member, left: Vec::new(), entered: Vec::new(), next: leaf };
        };
        let top = outermost.iter().copied().find(|&state| !tree.contains(state, leaf)).unwrap_or(to.state.id);
        let entered = self.entered(top, &Route::of(to));
        let left = tree.lineage(leaf).take_while(|&state| state != tree.parent(top)).collect();
        Cell { member, left, next: entered.last().copied().unwrap_or(top), entered }
    }
}
