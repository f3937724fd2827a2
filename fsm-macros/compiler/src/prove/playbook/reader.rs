//! Answers the prover's questions as a reader of the handbook would.

use crate::prove::choices::{Answer, Chooser, Odometer, Question};

/// Makes the call that a button stands for, and gives each series of answers about the user's code in turn.
pub struct Reader<'o> {
    /// What is left of the call. A timer or a deadline becomes a plain `Tick` once it has had its moment.
    pub call: Answer,
    pub odometer: &'o mut Odometer,
}

impl Chooser for Reader<'_> {
    fn choose(&mut self, question: Question, options: &[Answer]) -> Answer {
        match (question, self.call) {
            (Question::Call, Answer::Event(_)) => Answer::Handle,
            (Question::Call, Answer::Timer(_) | Answer::Expiry(_)) => Answer::Tick,
            (Question::Call | Question::Event, call) => call,
            // What an `update` hook raises may have left the timer's state.
            (Question::Moment, call) => {
                self.call = Answer::Tick;
                if options.contains(&call) { call } else { Answer::No }
            }
            _ => self.odometer.choose(question, options),
        }
    }
}
