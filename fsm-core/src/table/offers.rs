//! Which events have a row from the active states.
//!
//! Each state, and the table itself for `*`, lists its *offers*: an event's number above 16 bits of a row's, in
//! rising order. So the work does not grow with the rows of other states.

use core::iter::successors;

use super::record::Record;
use super::{StateInfo, Table};
use crate::__private::ActiveLeaves;

const ROW_BITS: usize = 16;

impl Record {
    /// Each event from number `first` on, with one of its rows.
    fn offers_from(self, field: usize, first: usize) -> impl Iterator<Item = (usize, usize)> {
        let offers = self.sorted_numbers_from(field, first << ROW_BITS);
        offers.map(|offer| (offer >> ROW_BITS, offer & ((1 << ROW_BITS) - 1)))
    }
}

impl Table {
    pub(crate) fn event_names<A: ActiveLeaves>(&'static self, active: A) -> impl Iterator<Item = &'static str> + Clone {
        let offers_from = move |first: usize| {
            let leaves = active.numbers().map(|leaf| self.leaf_at(leaf));
            let states = leaves.filter(|leaf| !leaf.finishes_machine()).flat_map(|leaf| {
                let lineage = successors(Some(leaf), |state| state.parent());
                lineage.map(|state| (state.0, 9)).chain([(self.root(), 6)])
            });
            states.map(move |(record, field)| record.offers_from(field, first))
        };
        let next_offered = move |first| offers_from(first).filter_map(|mut offers| Some(offers.next()?.0)).min();
        let is_active = move |state: StateInfo| active.any_among(state.leaves());
        let has_row = move |&event: &usize| {
            let mut rows = offers_from(event).flat_map(|offers| offers.take_while(move |&(other, _)| other == event));
            rows.any(|(_, row)| !self.row_at(row).excepted().any(is_active))
        };
        let events = successors(next_offered(0), move |event| next_offered(event + 1));
        events.filter(has_row).map(|event| self.event_at(event).name())
    }
}
