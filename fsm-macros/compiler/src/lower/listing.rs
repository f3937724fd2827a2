//! The lowered form as text, for people who work on the compiler.

use super::conditions::{Condition, Response, conditions, response};
use super::members::{Lowered, Member};
use super::steps::{Act, Keep, Move, Need, Position, Step, When};
use crate::findings::listed;
use crate::lean::Lean;
use crate::model::{Model, PLAIN, ROOT, StateId, Tree};
use crate::syntax::Recall;

pub fn listing(model: &Model, lowered: &Lowered) -> String {
    let mut page = Page { tree: &model.tree, text: String::new() };
    page.titled("start", &lowered.start);
    lowered.members.iter().for_each(|member| page.member(member));
    for (&leaf, jump) in model.tree.leaves.iter().zip(&lowered.jumps) {
        page.titled(&format!("force or back to {}", page.name(leaf)), jump);
    }
    page.titled("stop", &lowered.stop);
    page.text
}

struct Page<'a> {
    tree: &'a Tree,
    text: String,
}

impl<'a> Page<'a> {
    fn line(&mut self, depth: usize, text: &str) {
        self.text += &format!("{}{text}\n", "    ".repeat(depth));
    }

    fn name(&self, state: StateId) -> &'a str {
        if state == ROOT { "the machine" } else { &self.tree[state].name }
    }

    fn titled(&mut self, title: &str, movement: &Move) {
        self.line(0, title);
        self.movement(1, movement);
    }

    fn member(&mut self, member: &Member) {
        let row = member.row;
        self.line(0, &format!("{}  (row {}, from {})", row.text(), row.index + 1, self.name(member.source)));
        for condition in conditions(row) {
            let text = match (condition, &member.moves[0].need) {
                (Condition::Except, _) => {
                    format!("not in {}", listed(row.except.iter().map(|&it| self.name(it)), "or"))
                }
                (Condition::Stack, Some(Need::Saved(_))) => "a state is saved".to_owned(),
                (Condition::Stack, Some(Need::Room { child, restarts: true })) => {
                    format!("the stack has room, or {} is active", self.name(*child))
                }
                (Condition::Stack, _) => "the stack has room".to_owned(),
                (Condition::Payload, _) => "the payload fits".to_owned(),
                (Condition::Guard, _) => "the guard holds".to_owned(),
                (Condition::Attempt, _) => "the attempt passes".to_owned(),
            };
            self.line(1, &format!("only if {text}"));
        }
        match response(row) {
            Response::Fire => {}
            Response::Reject => self.line(1, "reject the event"),
            Response::Defer => self.line(1, "keep the event"),
        }
        for (index, movement) in member.moves.iter().enumerate() {
            let arm = row.target.arms().get(index).inspect(|arm| self.line(1, &format!("arm {}", arm.pattern.text)));
            self.movement(1 + usize::from(arm.is_some()), movement);
        }
    }

    fn movement(&mut self, depth: usize, movement: &Move) {
        let has_choice = movement.courses.len() > 1;
        for course in &movement.courses {
            let when = match course.when {
                When::Always => "otherwise".to_owned(),
                When::Active(state) => format!("when {} is active", self.name(state)),
                When::Inactive(state) => format!("when {} is not active", self.name(state)),
                When::HasSaved(parent) => format!("when {} has a saved state", self.name(parent)),
            };
            if has_choice {
                self.line(depth, &when);
            }
            for &step in &course.steps {
                self.step(step, movement).iter().for_each(|line| self.line(depth + usize::from(has_choice), line));
            }
        }
    }

    fn step(&self, step: Step, movement: &Move) -> Vec<String> {
        let at = |position| match position {
            Position::Own(state) => self.name(state).to_owned(),
            Position::ChildOf(parent) => format!("the child of {}", self.name(parent)),
        };
        vec![match step {
            Step::Remember(position) => format!("remember the history in {}", at(position)),
            Step::Exit(position) => format!("exit {}", at(position)),
            Step::Suspend(position) => format!("suspend {}", at(position)),
            Step::Discard { entered, keep: Keep::Nothing } => {
                format!("discard all that {} has saved", self.name(self.tree.parent(entered)))
            }
            Step::Discard { entered, keep: Keep::Older } => {
                format!("discard a saved {} and all that is newer", self.name(entered))
            }
            Step::Act => return movement.acts().map(|act| self.act(act)).gather(),
            Step::Clear(position) => format!("clear {}", at(position)),
            Step::Save(parent) => format!("save {}", at(Position::ChildOf(parent))),
            Step::Restore(parent) => format!("restore {}", at(Position::ChildOf(parent))),
            Step::Activate(state) => {
                let states = movement.route.entered(self.tree, state).into_iter().map(|state| self.name(state));
                format!("activate {}", states.gather::<Vec<_>>().join(", "))
            }
            Step::Recall(parent, Recall::Shallow) => format!("recall the history of {}", self.name(parent)),
            Step::Recall(parent, Recall::Deep) => format!("recall the deep history of {}", self.name(parent)),
            Step::ResetIfDone(parent) => format!("reset {} if it is done", self.name(parent)),
            Step::Record { unless_going_back: false } => "record the former state".to_owned(),
            Step::Record { unless_going_back: true } => "record the former state, unless going back".to_owned(),
            Step::NoteChange(position) => format!("note for the transition hooks that {} has changed", at(position)),
            Step::BecomeDone => "note what is done".to_owned(),
            Step::Enter(state) => format!("enter {}", self.name(state)),
            Step::Resume(parent) => format!("resume {}", at(Position::ChildOf(parent))),
            Step::RaiseDone => "raise done for what was noted".to_owned(),
        }]
    }

    fn act(&self, act: Act) -> String {
        match act {
            Act::Give { state, index, value } => {
                format!("give {}.{} = {}", self.name(state), self.tree[state].data[index].name, value.text)
            }
            Act::Run(action) => format!("run {}", action.text),
            Act::Fail(error) => format!("fail with {}", error.text),
            Act::Raise(raise) => format!("raise {}", PLAIN.raised(raise)),
        }
    }
}
