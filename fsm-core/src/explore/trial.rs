//! Starts a machine, takes steps, and checks what must hold after each.

use std::borrow::ToOwned;
use std::boxed::Box;
use std::format;
use std::panic::Location;
use std::string::{String, ToString};
use std::vec::Vec;

use super::machine::Explorable;
use super::panics::caught;
use super::recorder::while_checking;
use super::report::Failure;
use super::script::{self, Step};

pub struct Trial<'a, M, C> {
    pub start: Box<dyn Fn() -> (M, C) + 'a>,
    pub steps: Vec<Step<'a, M, C>>,
    pub invariants: Vec<Invariant<'a, M, C>>,
    pub assumptions: Vec<Test<'a, M, C>>,
    pub forbids_errors: bool,
}

pub struct Invariant<'a, M, C> {
    pub holds: Test<'a, M, C>,
    pub place: &'static Location<'static>,
}

type Test<'a, M, C> = Box<dyn Fn(&M, &C) -> bool + 'a>;

/// What has gone wrong.
pub struct Fault {
    pub message: String,
    pub kind: Kind,
}

/// Shrinking keeps to one kind, so that it does not slip to another bug.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Panic,
    Error,
    Invariant(usize),
}

impl<M: Explorable, C> Trial<'_, M, C> {
    pub fn begin(&self) -> Result<(M, C), Fault> {
        let fault = |panic| Fault { message: format!("it panics while it starts{panic}"), kind: Kind::Panic };
        let (machine, context) = caught(&self.start).map_err(fault)?;
        machine.__report_leaves();
        self.check(&machine, &context).map(|()| (machine, context))
    }

    /// Takes a step and checks the invariants. Says whether the run may go on, as the assumptions hold.
    pub fn take(&self, step: usize, machine: &mut M, context: &mut C) -> Result<bool, Fault> {
        match caught(|| (self.steps[step].action)(machine, context)) {
            Err(panic) => Err(Fault { message: format!("the last step panics{panic}"), kind: Kind::Panic }),
            Ok(Err(error)) if self.forbids_errors => {
                Err(Fault { message: format!("the last step returns the error {error}"), kind: Kind::Error })
            }
            Ok(_) if !self.is_assumed(machine, context)? => Ok(false),
            Ok(_) => self.check(machine, context).map(|()| true),
        }
    }

    fn is_assumed(&self, machine: &M, context: &C) -> Result<bool, Fault> {
        if self.assumptions.is_empty() {
            return Ok(true);
        }
        while_checking(M::__description(), || caught(|| self.assumptions.iter().all(|holds| holds(machine, context))))
            .map_err(|panic| Fault { message: format!("an assumption panics{panic}"), kind: Kind::Panic })
    }

    fn check(&self, machine: &M, context: &C) -> Result<(), Fault> {
        for (index, Invariant { holds, place }) in self.invariants.iter().enumerate() {
            let message = match while_checking(M::__description(), || caught(|| holds(machine, context))) {
                Ok(true) => continue,
                Ok(false) => format!("the invariant at {}:{} does not hold", place.file(), place.line()),
                Err(panic) => format!("an invariant panics{panic}"),
            };
            return Err(Fault { message, kind: Kind::Invariant(index) });
        }
        Ok(())
    }

    /// The first fault of `run`, with the number of steps up to it.
    pub fn first_fault(&self, run: &[usize]) -> Option<(usize, Fault)> {
        let (mut machine, mut context) = match self.begin() {
            Ok(started) => started,
            Err(fault) => return Some((0, fault)),
        };
        let results = run.iter().map(|&step| self.take(step, &mut machine, &mut context));
        let (place, result) = results.enumerate().find(|(_, result)| !matches!(result, Ok(true)))?;
        Some((place + 1, result.err()?))
    }

    /// Repeats `run`, to say which states each step leads to.
    pub fn failure(&self, run: &[usize], fault: Fault) -> Failure {
        let states = |machine: &M| Vec::from_iter(machine.active_states().map(|leaf| leaf.to_string())).join(", ");
        let mut started = caught(&self.start).ok();
        let start = started.as_ref().map_or("panics".to_owned(), |(machine, _)| states(machine));
        let steps = run.iter().map(|&step| {
            let Step { rust, action } = &self.steps[step];
            let comment = started.as_mut().and_then(|(machine, context)| {
                let error = caught(|| action(machine, context)).ok()?.err();
                caught(|| states(machine) + &error.map_or(String::new(), |error| format!("; Err({error})"))).ok()
            });
            (rust.as_str(), comment.map_or("panics".to_owned(), |comment| comment.replace('\n', " ")))
        });
        let rust = script::as_rust(M::__description(), &start, &Vec::from_iter(steps));
        Failure { message: fault.message, rust, steps: run.len() }
    }
}
