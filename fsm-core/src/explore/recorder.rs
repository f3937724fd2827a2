//! What the machine under test has done on this thread.

use core::cell::RefCell;
use std::vec;
use std::vec::Vec;

use super::description::Description;
use crate::__private::{Active, Leaf};

std::thread_local! {
    static RECORD: RefCell<Option<Record>> = const { RefCell::new(None) };
}

pub struct Record {
    description: &'static Description,
    pub rows: Vec<bool>,
    /// By leaf: whether it has been active, and whether `elapsed` or `ticks` has been asked while it was `state()`.
    pub leaves: Vec<bool>,
    pub read_clocks: Vec<bool>,
    pub has_new_read: bool,
    /// What an invariant does with a clone of the machine is no part of a run.
    is_checking: bool,
}

/// Records until it is dropped. An invariant may run an explorer of its own, so the outer record is put back then.
pub struct Recording(Option<Record>);

impl Recording {
    pub fn start(description: &'static Description) -> Self {
        let (rows, leaves) = (description.table.rows().len(), description.table.states().len());
        let [rows, leaves, read_clocks] = [rows, leaves, leaves].map(|count| vec![false; count]);
        Self(RECORD.replace(Some(Record {
            description,
            rows,
            leaves,
            read_clocks,
            has_new_read: false,
            is_checking: false,
        })))
    }

    pub fn with<T>(&self, read: impl FnOnce(&mut Record) -> T) -> T {
        RECORD.with_borrow_mut(|record| read(record.as_mut().expect("a recording has a record")))
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        RECORD.set(self.0.take());
    }
}

fn note(description: &'static Description, change: impl FnOnce(&mut Record)) {
    // A machine may be used while the thread's other locals are dropped.
    let _ = RECORD.try_with(|record| {
        record.borrow_mut().as_mut().filter(|record| core::ptr::eq(record.description, description)).map(change)
    });
}

/// `check` must not unwind.
pub(super) fn while_checking<T>(description: &'static Description, check: impl FnOnce() -> T) -> T {
    note(description, |record| record.is_checking = true);
    let result = check();
    note(description, |record| record.is_checking = false);
    result
}

pub fn row_is_used(description: &'static Description, row: usize) {
    note(description, |record| record.rows[row] |= !record.is_checking);
}

pub fn leaves_are_active<S: Leaf, const REST: usize>(description: &'static Description, active: Active<S, REST>) {
    note(description, |record| active.leaves().for_each(|leaf| record.leaves[leaf.index()] |= !record.is_checking));
}

pub fn clock_is_read(description: &'static Description, leaf: impl Leaf) {
    note(description, |record| record.has_new_read |= !core::mem::replace(&mut record.read_clocks[leaf.index()], true));
}
