//! One situation while it is played on, and what is noted about that.

use super::choices::{Answer, Chooser, Question};
use super::situation::{Frame, Frames, Situation};
use super::slice::{Slice, Trial};
use crate::analyse::Plan;
use crate::lower::{Act, Done, Member};
use crate::model::{EventId, Row, StateId, Tree};
use crate::rust::Code;
use crate::syntax::Hook;

pub struct Play<'a, 'p> {
    pub plan: &'a Plan<'a>,
    pub tree: &'a Tree,
    pub slice: &'p Slice<'a>,
    pub frames: &'p mut Frames,
    pub chooser: &'p mut dyn Chooser,
    pub now: Situation,
    pub passage: Passage,
    /// Whether the table has left something open since the play began.
    pub has_branched: bool,
    /// For the budget.
    pub work: usize,
    /// Only for a run that will be shown.
    pub notes: Option<Vec<Note<'a>>>,
}

/// What lies between two situations.
#[derive(Default)]
pub struct Passage {
    /// Calls, and timers or deadlines after the first of their tick. A run is as long as it has of these.
    pub steps: usize,
    /// Guards, errors and kept events. Of two runs of one length, the one with fewer reads better.
    pub detours: usize,
    /// Entered or resumed, in the order of their hooks.
    pub entered: Vec<StateId>,
    /// Whether it depends on kept events that the slice does not list.
    pub is_assumed: bool,
}

#[derive(Clone, Copy)]
pub enum Note<'a> {
    /// The caller or time has done this.
    Began(Answer),
    Raised(EventId),
    Offered(EventId),
    /// The member's pattern, guard and attempt have said this, or its scrutinee has failed.
    Asked(&'a Member<'a>, Answer),
    /// With its arm.
    Fired(&'a Member<'a>, usize),
    Failed(&'a Member<'a>, &'a Code),
    /// A `return` in this scrutinee or payload has skipped the rest of the row.
    Returned(&'a Member<'a>, &'a Code),
    Entered(StateId),
    Kept(&'a Member<'a>),
    NoRoom(EventId),
    Expired(EventId),
    Detail(#[cfg_attr(not(feature = "tool"), expect(dead_code))] Detail<'a>),
}

/// What has no say in any rule.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "tool"), expect(dead_code))]
pub enum Detail<'a> {
    /// The user's code is asked something, while the machine has these marks.
    Asking(Frame),
    /// The state has its turn in a step that runs this kind of hook.
    Visiting(Hook, StateId),
    Acting(&'a Member<'a>, Act<'a>),
    /// A `reject` row has matched.
    Rejecting(&'a Member<'a>),
    /// No row has taken or kept the event.
    Untaken(EventId),
    /// The same for one that was kept.
    Dropped(EventId),
    /// It takes the place of a kept one of its name.
    Replacing(EventId),
    /// It is kept behind one of its name that an error has held up.
    HeldUp(EventId),
}

/// Whether `code`, which is the row's attempt, its scrutinee or an action, is taken to fail now and then.
pub fn gives_errors(row: &Row, code: &Code) -> bool {
    code.exits.with_error && row.can_fail_in(code)
}

impl<'a, 'p> Play<'a, 'p> {
    pub fn new(
        plan: &'a Plan<'a>,
        slice: &'p Slice<'a>,
        frames: &'p mut Frames,
        chooser: &'p mut dyn Chooser,
        now: Situation,
    ) -> Self {
        let (tree, passage) = (plan.tree, Passage::default());
        Self { plan, tree, slice, frames, chooser, now, passage, has_branched: false, work: 0, notes: None }
    }

    pub fn note(&mut self, note: Note<'a>) {
        if let Some(notes) = &mut self.notes {
            notes.push(note);
        }
    }

    pub fn detail(&mut self, detail: Detail<'a>) {
        if self.slice.is_detailed {
            self.note(Note::Detail(detail));
        }
    }

    /// For what the user's code decides.
    pub fn branch(&mut self, question: Question, options: &[Answer]) -> Answer {
        if self.slice.is_detailed {
            let marks = self.frames.of(&self.now.marks);
            self.detail(Detail::Asking(marks));
        }
        let answer = self.chooser.choose(question, options);
        self.has_branched = true;
        self.passage.detours += 1;
        if matches!(answer, Answer::Error | Answer::Return) {
            self.passage.detours += 2;
        }
        if matches!(answer, Answer::Error) {
            self.now.progress.has_failed |= self.now.progress.round.is_some();
        }
        answer
    }

    /// Any one of `options`, for what a rough slice does not know.
    pub fn unknown(&mut self, options: &[usize]) -> usize {
        let mut answers = Vec::new();
        for &option in options {
            answers.push(Answer::Number(option));
        }
        if let Answer::Number(number) = self.branch(Question::Unknown, &answers) { number } else { options[0] }
    }

    /// What the pattern, the guard and the attempt say. The attempt runs only if the row `would_fire`.
    pub fn ask(&mut self, trial: Trial<'a>, would_fire: bool) -> Answer {
        let (member, can_miss) = (trial.member, if would_fire { trial.can_miss } else { trial.can_miss_unattempted });
        if !can_miss {
            return Answer::Yes;
        }
        let (row, all) = (member.row, [Answer::No, Answer::Yes, Answer::Error]);
        let options = &all[..2 + usize::from(would_fire && row.attempt.iter().any(|code| gives_errors(row, code)))];
        let answer = self.branch(Question::Matches(member.id), options);
        self.note(Note::Asked(member, answer));
        answer
    }

    pub fn is_excepted(&mut self, row: &Row) -> bool {
        self.work += row.except.len();
        !row.except.is_empty() && row.except.iter().any(|&state| self.now.is_active(state))
    }

    pub fn is_done(&mut self, state: StateId) -> bool {
        self.work += self.tree[state].leaves.len();
        Done::of(self.tree, state).holds(&|leaf| Some(self.now.is_active(leaf))) == Some(true)
    }
}
