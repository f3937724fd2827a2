//! Checks that each event comes to exactly one end, or is still kept.

use super::deferral::Kept;

#[derive(Clone, Default)]
pub struct Ledger {
    /// By the event's number.
    fates: Vec<Option<&'static str>>,
}

impl Ledger {
    /// Gives a new event its number.
    pub fn open(&mut self) -> usize {
        self.fates.push(None);
        self.fates.len() - 1
    }

    pub fn close(&mut self, number: usize, fate: &'static str) {
        assert_eq!(self.fates[number].replace(fate), None, "event {number} has a second end, {fate}");
    }

    fn open_numbers(&self) -> Vec<usize> {
        (0..self.fates.len()).filter(|&number| self.fates[number].is_none()).collect()
    }

    /// Between calls, each event that has not ended must be kept, and only once.
    pub fn assert_only_open(&self, kept: &[Kept]) {
        let mut kept: Vec<usize> = kept.iter().map(|kept| kept.message.number).collect();
        kept.sort_unstable();
        assert_eq!(self.open_numbers(), kept, "the events without an end are on the left, and the kept ones right");
    }

    /// A call that is cut short loses the events that it was handling.
    pub fn lose_all_but(&mut self, kept: &[Kept]) {
        for number in self.open_numbers() {
            if kept.iter().all(|kept| kept.message.number != number) {
                self.close(number, "lost");
            }
        }
    }
}
