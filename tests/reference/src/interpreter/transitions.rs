//! What the `transition` hook is told.

use super::code::Scene;
use super::{Id, Interpreter, Name, names};
use crate::chart::*;

#[derive(Default)]
pub struct Transition {
    /// The state whose region `from` and `to` are taken from.
    pub anchor: usize,
    pub from: Option<usize>,
    pub left: Vec<usize>,
    pub entered: Vec<usize>,
    /// The row's index, and the name of its trigger.
    pub row: Option<(usize, String)>,
}

impl Interpreter<'_> {
    /// All that is known before a row from `source` leaves or saves `old`.
    pub(super) fn departure(&self, source: Id, old: Option<Id>) -> Transition {
        let anchor = self.visits[old.filter(|&old| self.lineage(old).contains(&source)).unwrap_or(source)].state;
        let left = old.map_or(Vec::new(), |old| self.states_in(old).into_iter().rev().collect());
        Transition { anchor, from: Some(self.leaf_near(anchor)), left, ..Transition::default() }
    }

    /// Runs the `transition` hooks.
    pub(super) fn announce(&mut self, Transition { anchor, from, left, entered, row }: &Transition) {
        let (index, trigger) = row.clone().unzip();
        let (from, to) = (from.map(Name), Name(self.leaf_near(*anchor)));
        let [leaves, enters] = [left, entered].map(|states| self.places_of(states));
        let [left, entered] = [left, entered].map(|states| format!("{:?}", names(states.iter().copied())));
        let transition = &format!("{:?}", (from, to, left, entered, leaves, enters, trigger, index));
        self.run_hooks(Hook::Transition, Scene { transition, ..Scene::new(0, &self.active_states()) });
    }

    /// Among all states and then all tags, counted from 1, those that `leaves` or `enters` holds for.
    fn places_of(&self, listed: &[usize]) -> Vec<usize> {
        let sets = (1..self.chart.states.len()).map(|state| vec![state]).chain(self.chart.tags.iter().cloned());
        let places = (1..).zip(sets);
        places.filter(|(_, set)| set.iter().any(|state| listed.contains(state))).map(|(place, _)| place).collect()
    }
}
