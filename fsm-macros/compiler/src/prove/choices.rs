//! What a table leaves open, and who decides it.

use crate::lower::MemberId;
use crate::model::EventId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Call,
    Event,
    /// What comes next while time passes.
    Moment,
    /// Whether the deadline in ticks falls, of the kept event in this place.
    Expires(usize),
    /// Whether the member's pattern, guard and attempt say yes.
    Matches(MemberId),
    Arm(MemberId),
    /// Whether the member's next action ends in an error.
    Fails(MemberId),
    /// Whether a `return` gets out of the payload that the member raises next.
    Returns(MemberId),
    /// Whether a region is open to a kept event that a rough slice does not follow.
    IsOpen,
    /// What is on a stack that a rough slice only counts. The past has decided this, so a run cannot choose.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    No,
    Yes,
    Error,
    Return,
    Number(usize),
    Start,
    Handle,
    Tick,
    ClearDeferred,
    Event(EventId),
    /// One of the plan's timers is due.
    Timer(usize),
    /// The deadline in time falls, of the kept event in this place.
    Expiry(usize),
    /// In a rough slice: an event that may have been kept is offered.
    Offer(EventId),
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub question: Question,
    pub answer: Answer,
}

pub trait Chooser {
    /// The first of `options` is the one that does the least.
    fn choose(&mut self, question: Question, options: &[Answer]) -> Answer;
}

/// Gives each series of answers in turn, if the same play is repeated after each `turn`.
#[derive(Default)]
pub struct Odometer {
    /// For each question: the place of its answer, and the number of options.
    wheels: Vec<(usize, usize)>,
    made: Vec<Choice>,
}

impl Odometer {
    /// The choices of the play that has ended, and whether another is left.
    pub fn turn(&mut self) -> (Vec<Choice>, bool) {
        while let Some((place, count)) = self.wheels.pop() {
            if place + 1 < count {
                self.wheels.push((place + 1, count));
                break;
            }
        }
        (std::mem::take(&mut self.made), !self.wheels.is_empty())
    }
}

impl Chooser for Odometer {
    fn choose(&mut self, question: Question, options: &[Answer]) -> Answer {
        if self.wheels.len() == self.made.len() {
            self.wheels.push((0, options.len()));
        }
        let answer = options[self.wheels[self.made.len()].0];
        self.made.push(Choice { question, answer });
        answer
    }
}

/// Repeats the choices of a run in a slice. What the slice has left out does the least that it can.
pub struct Script<'a> {
    pub left: &'a [Choice],
}

impl Chooser for Script<'_> {
    fn choose(&mut self, question: Question, options: &[Answer]) -> Answer {
        match self.left {
            [next, rest @ ..] if next.question == question && options.contains(&next.answer) => {
                self.left = rest;
                next.answer
            }
            _ => options[0],
        }
    }
}
