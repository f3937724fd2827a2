//! One interface to every generated machine. It is `dyn`, so that the checks are compiled once and not for each table.

use std::fmt::Debug;
use std::time::Duration;

use fsm_core::{Reason, Refused};
use fsm_reference::{Outcome, World};

pub type AnyMachine = Box<dyn Subject>;

/// The ways to start one table's machine.
pub trait Maker: Sync {
    fn start(&self, world: &World) -> Outcome<AnyMachine>;
    /// What `new_typed` returns, as `Debug` shows it.
    fn start_typed(&self, world: &World) -> Outcome<String>;

    fn start_in(&self, _leaf: usize, _: &World) -> Outcome<Result<AnyMachine, Refused>> {
        unreachable!()
    }
}

/// States are given by their numbers in the chart. A check never uses an option that its table lacks.
pub trait Subject: Debug {
    fn is_poisoned(&self) -> bool;
    fn stop(self: Box<Self>, world: &World) -> Outcome<()>;
    fn restart(&mut self, world: &World) -> Outcome<()>;
    fn can(&self, event: usize, payload: u32, world: &World) -> bool;
    fn handle(&mut self, event: usize, payload: u32, world: &World) -> Outcome<bool>;
    fn try_handle(&mut self, event: usize, payload: u32, world: &World) -> Outcome<Result<(), Reason>>;
    /// What the typed method returns, as `Debug` shows it; `None` if there is no such method.
    fn call(&mut self, leaf: usize, event: usize, payload: u32, world: &World) -> Option<Outcome<String>>;
    /// Tells `answer` the name of each query, and what it gives.
    fn observe(&self, answer: &mut dyn FnMut(&'static str, String));

    /// Saved, dropped and loaded again.
    fn reloaded(self: Box<Self>, _format: usize, _: &World) -> AnyMachine {
        unreachable!()
    }

    /// Built from its own status, unless that is refused.
    fn rebuilt(self: Box<Self>) -> Option<AnyMachine> {
        unreachable!()
    }

    fn show_to_inspector(&mut self) {}

    fn clear_deferred(&mut self) {}

    fn tick(&mut self, _: Duration, _: &World) -> Outcome<bool> {
        unreachable!()
    }

    /// The same as `call`, for the `tick` of the chart's first leaf.
    fn tick_typed(&mut self, _: Duration, _: &World) -> Outcome<String> {
        unreachable!()
    }

    fn force(&mut self, _leaf: usize, _: &World) -> Outcome<Result<(), Refused>> {
        unreachable!()
    }

    fn back(&mut self, _: &World) -> Outcome<bool> {
        unreachable!()
    }
}

impl dyn Subject {
    pub fn answers(&self) -> Vec<(&'static str, String)> {
        let mut answers = Vec::new();
        self.observe(&mut |query, answer| answers.push((query, answer)));
        answers
    }
}

/// A machine must behave the same while all of it is recorded.
pub fn start_inspector() {
    static STARTED: std::sync::Once = std::sync::Once::new();
    STARTED.call_once(|| _ = fsm_core::inspect::start_at(([127, 0, 0, 1], 0)).expect("some port is free"));
}
