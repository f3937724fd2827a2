//! The packed form of a table, which `fsm-macros/compiler/src/emit/common/table.rs` writes.
//!
//! Two literals cost the compiler almost nothing, where a struct expression per row is slow to
//! check and takes more flash. A record is a run of little-endian `u32` fields. A field is a
//! number, or the place of a list: its length, then its items. A text is a list of two byte
//! offsets. The first word is the place of the table's own record, which comes last.

use super::Table;

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub(super) table: &'static Table,
    at: usize,
}

fn word(table: &Table, at: usize) -> usize {
    u32::from_le_bytes(table.words.as_chunks().0[at]) as usize
}

fn text(table: &Table, list: usize) -> &'static str {
    &table.text[word(table, list + 1)..word(table, list + 2)]
}

pub(super) fn machine_name(table: &Table) -> &'static str {
    text(table, word(table, word(table, 0)))
}

impl Record {
    pub(super) fn root(table: &'static Table) -> Self {
        Self { table, at: word(table, 0) }
    }

    /// For the table's own record, whose last fields may be left out.
    pub(super) fn has(self, field: usize) -> bool {
        (self.at + field) * 4 < self.table.words.len()
    }

    pub(super) fn number(self, field: usize) -> usize {
        word(self.table, self.at + field)
    }

    pub(super) fn text(self, field: usize) -> &'static str {
        text(self.table, self.number(field))
    }

    pub(super) fn optional_text(self, field: usize) -> Option<&'static str> {
        Some(self.text(field)).filter(|text| !text.is_empty())
    }

    pub(super) fn numbers(self, field: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        let list = self.number(field);
        (0..word(self.table, list)).map(move |index| word(self.table, list + 1 + index))
    }

    pub(super) fn number_at(self, field: usize, index: usize) -> usize {
        word(self.table, self.number(field) + 1 + index)
    }

    /// Those of a rising list that are `least` or more.
    pub(super) fn sorted_numbers_from(self, field: usize, least: usize) -> impl Iterator<Item = usize> {
        let list = self.number(field);
        let words = &self.table.words.as_chunks().0[list + 1..][..word(self.table, list)];
        let number = |word: &[u8; 4]| u32::from_le_bytes(*word) as usize;
        words[words.partition_point(|word| number(word) < least)..].iter().map(number)
    }

    pub(super) fn texts(self, field: usize) -> impl ExactSizeIterator<Item = &'static str> + Clone {
        self.numbers(field).map(move |list| text(self.table, list))
    }

    pub(super) fn records(self, field: usize) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.numbers(field).map(move |at| Self { at, ..self })
    }

    pub(super) fn record_at(self, field: usize, index: usize) -> Self {
        Self { at: self.number_at(field, index), ..self }
    }
}
