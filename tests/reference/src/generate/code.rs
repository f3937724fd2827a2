//! Random guards, attempts and actions. Each takes its row as far as that has been made.

use super::{Feature, Generator};
use crate::chart::*;

impl Generator {
    pub(super) fn guard(&mut self, row: &Row, data: &[String]) -> Option<Guard> {
        let has_guard = self.maybe(Feature::Guards, if row.trigger == Trigger::Tick { 90 } else { 40 });
        has_guard.then(|| Guard { code: self.code(row, data), binds: self.maybe(Feature::Bindings, 40) })
    }

    pub(super) fn attempt(&mut self, row: &Row, data: &[String]) -> Option<Attempt> {
        let gains = [Gain::Bool, Gain::Bool, Gain::Unit, Gain::Number, Gain::Number];
        self.maybe(Feature::Attempts, 30)
            .then(|| Attempt { code: self.code_that_acts(row, data), gives: gains[self.rng.usize(..gains.len())] })
    }

    pub(super) fn code_that_acts(&mut self, row: &Row, data: &[String]) -> Code {
        let can_fail = self.maybe(Feature::Errors, 60);
        let failure = can_fail.then(|| if self.chance(20) { Failure::Return } else { Failure::QuestionMark });
        Code { failure, ..self.code(row, data) }
    }

    pub(super) fn code(&mut self, row: &Row, data: &[String]) -> Code {
        let is_hook = |hook| row.trigger == Trigger::Hooks(vec![hook]);
        let offers = [
            (Sight::State, true),
            (Sight::Active, true),
            (Sight::Elapsed, self.chart.clock),
            (Sight::Ticks, self.has(Feature::TickCounts)),
            (Sight::Previous, self.chart.history.is_some()),
            (Sight::Alive, self.has(Feature::Data) && is_hook(Hook::Enter)),
        ];
        let mut sights: Vec<Sight> = offers
            .into_iter()
            .filter(|(_, is_offered)| *is_offered && self.chance(35))
            .map(|(sight, _)| sight)
            .collect();
        sights.extend(data.iter().filter(|_| self.chance(60)).cloned().map(Sight::Datum));
        let bindings = [
            (Sight::Payload, matches!(row.trigger, Trigger::Events(_, Pattern::Binding))),
            (Sight::Dt, self.has(Feature::Dt) && (row.trigger == Trigger::Tick || is_hook(Hook::Update))),
            (Sight::Found, row.guard.as_ref().is_some_and(|guard| guard.binds)),
            (Sight::Won, row.attempt.as_ref().is_some_and(|attempt| attempt.gives == Gain::Number)),
            (Sight::Transition, is_hook(Hook::Transition)),
        ];
        sights.extend(bindings.into_iter().filter(|(_, is_bound)| *is_bound).map(|(sight, _)| sight));
        self.codes_made += 1;
        Code { id: self.codes_made, sights, failure: None }
    }
}
