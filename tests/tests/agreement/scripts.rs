//! Runs a script on a machine and on the reference, which must agree after every call.

use std::collections::HashMap;
use std::time::Duration;

use fsm_core::Refused;
use fsm_reference::{Interpreter, Outcome, Step, Tally, Verdict, World, without_prefixes};

use crate::check::{Case, compare, compare_logs, set_luck};
use crate::subject::AnyMachine;

/// How a script hands its events to the machine.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Handle,
    TryHandle,
    Typed,
}

pub struct Run<'a> {
    case: &'a Case<'a>,
    form: Form,
    pub machine: AnyMachine,
    pub reference: Interpreter<'a>,
    worlds: &'a [World; 2],
}

pub fn check(case: &Case) -> Tally {
    check_new_typed(case);
    let worlds = &<[World; 2]>::default();
    let mut run = Run::new(case, worlds);
    run.machine.show_to_inspector();
    run.compare();
    for (number, &step) in case.script.iter().enumerate() {
        run = run.step(step, number);
        // The steps are random, so any of them is as good a place for a save as another.
        if case.has("serde") && (number as u64 + case.seed).is_multiple_of(7) {
            run.reference.count_if(run.reference.keeps_events(), "defer: a save with kept events");
            run.machine = run.machine.reloaded(number, &worlds[0]);
            run.machine.show_to_inspector();
        }
        run.compare();
    }
    let Run { machine, mut reference, .. } = run;
    assert_eq!(machine.stop(&worlds[0]), reference.stop());
    compare_logs(worlds);
    assert!(worlds[0].is_balanced(), "an `exit` or a drop is missing");

    let (rows, states) = (case.table.dead_rows, case.table.dead_states);
    assert!(!rows.iter().any(|row| reference.used.contains(row)), "one of the rows {rows:?} fired");
    assert!(!states.iter().any(|it| reference.states_entered.contains(it)), "one of the states {states:?} was reached");
    check_ways(case, &reference);
    reference.tally
}

/// The docs of a state list each row that has entered it or left it.
fn check_ways(case: &Case, reference: &Interpreter) {
    let table = case.chart.text(if case.has("status") { "status" } else { "" }, false);
    let listed = HashMap::<_, _>::from_iter(fsm_compiler::ways(fsm_tests::compiled::lexed(&table)).unwrap());
    for (list, title) in ["ways in", "ways out"].into_iter().enumerate() {
        for (state, row) in &reference.ways[list] {
            assert!(listed[&format!("S{state}")][list].contains(row), "the {title} of S{state} lack row {row}");
        }
    }
}

fn check_new_typed(case: &Case) {
    let worlds = &<[World; 2]>::default();
    set_luck(worlds, case.seed);
    let mut reference = Interpreter::unstarted(case.chart, &worlds[1]);
    let expected = reference.start(None).map(|()| format!("S{}", reference.active_leaves()[0]));
    assert_eq!(case.table.maker.start_typed(&worlds[0]).map(|it| without_prefixes(&it)), expected, "`new_typed`");
    compare_logs(worlds);
}

impl<'a> Run<'a> {
    pub fn new(case: &'a Case, worlds: &'a [World; 2]) -> Self {
        let (machine, reference) = case.start(worlds);
        let form = [Form::Handle, Form::TryHandle, Form::Typed][case.seed as usize % 3];
        Self { case, form, machine, reference, worlds }
    }

    pub fn compare(&self) {
        compare(&self.machine, &self.reference, self.worlds);
        assert_eq!(self.worlds[0].alive(), self.worlds[1].alive(), "values that are alive");
    }

    pub fn step(mut self, step: Step, number: usize) -> Self {
        println!("  {step:?} in {:?}", self.machine);
        set_luck(self.worlds, number as u64);
        let world = &self.worlds[0];
        match step {
            Step::Event(event, payload) => self.send(event, payload, number),
            Step::Tick(millis) => self.tick(Duration::from_millis(millis)),
            Step::Back => self.agree(|run| (run.machine.back(world), run.reference.back())),
            Step::Force(leaf) => match self.machine.force(leaf, world) {
                Ok(Err(refused)) => self.check_verdict(leaf, Some(refused)),
                forced => {
                    self.check_verdict(leaf, None);
                    self.agree(|run| (forced.map(drop), run.reference.force(leaf)));
                }
            },
            Step::Restart => self.agree(|run| (run.machine.restart(world), run.reference.restart())),
            Step::ClearDeferred => {
                self.machine.clear_deferred();
                self.reference.drop_kept();
            }
            Step::StartIn(leaf) => return self.start_in(leaf),
        }
        self
    }

    /// Makes one call on both. The logs come first, since they tell more than the results.
    fn agree<T: PartialEq + std::fmt::Debug>(&mut self, call: impl FnOnce(&mut Self) -> (T, T)) {
        let (result, expected) = call(self);
        compare_logs(self.worlds);
        assert_eq!(result, expected, "the macro's result is on the left");
    }

    fn start_in(mut self, leaf: usize) -> Self {
        let (maker, world) = (self.case.table.maker, &self.worlds[0]);
        let refused = maker.start_in(leaf, &World::default()).ok().and_then(Result::err);
        self.check_verdict(leaf, refused);
        if refused.is_some() {
            return self;
        }
        assert_eq!(self.machine.stop(world), self.reference.stop());
        loop {
            let (machine, expected) = (maker.start_in(leaf, world), self.reference.start(Some(leaf)));
            compare_logs(self.worlds);
            assert_eq!(machine.as_ref().err(), expected.as_ref().err(), "the error of `new_in`");
            match machine {
                Ok(machine) => return Self { machine: machine.unwrap(), ..self },
                Err(_) => set_luck(self.worlds, world.luck.get() + 1),
            }
        }
    }

    /// Which states only `push` leads to is a fact about the whole table, and is taken on trust
    /// wherever there is a stack on the way.
    fn check_verdict(&self, leaf: usize, refused: Option<Refused>) {
        match refused {
            Some(Refused::OnlyPushed { .. }) => assert!(self.case.chart.has_stack_around(leaf)),
            _ => assert_eq!(refused.is_none(), self.reference.has_defaults(leaf)),
        }
    }

    fn tick(&mut self, dt: Duration) {
        let (world, leaf) = (&self.worlds[0], self.case.chart.leaves()[0]);
        if self.form == Form::Typed && self.reference.active_leaves().contains(&leaf) {
            self.agree(|run| {
                let expected = run.reference.tick(dt).map(|_| format!("S{}", run.reference.leaf_near(leaf)));
                (run.machine.tick_typed(dt, world).map(|it| without_prefixes(&it)), expected)
            });
        } else {
            self.agree(|run| (run.machine.tick(dt, world), run.reference.tick(dt)));
        }
    }

    fn send(&mut self, event: usize, payload: u32, number: usize) {
        let (world, leaves) = (&self.worlds[0], self.reference.active_leaves());
        let (before, leaf) = (format!("{:?}", self.machine), leaves[number % leaves.len()]);
        let can = self.ask_can(event, payload);
        let (attempts, owed_a_done) = (self.reference.counted("try"), self.reference.owes_a_done());
        let landed = if self.form == Form::Typed { self.machine.call(leaf, event, payload, world) } else { None };
        let expected = match landed {
            Some(_) => self.reference.handle_typed(event, payload),
            None => self.reference.handle(event, payload),
        };
        let has_moved_before = owed_a_done || self.reference.reception.has_round_acted;
        let is_plain = !has_moved_before && self.reference.counted("try") == attempts;
        let is_taken = expected.as_ref().ok().map(Result::is_ok);

        match (landed, self.form) {
            (Some(landed), _) => self.check_landing(leaf, event, landed, expected),
            (None, Form::Handle) => {
                self.agree(|run| (run.machine.handle(event, payload, world), expected.map(|it| it.is_ok())));
            }
            (None, form) => {
                let mut takers = self.reference.reception.takers.iter();
                let needs_method = !has_moved_before && takers.any(|&source| self.case.chart.contains(source, leaf));
                assert!(form != Form::Typed || !needs_method, "S{leaf} lacks a method");
                let result = self.machine.try_handle(event, payload, world);
                let result = result.map(|verdict| verdict.map_err(|reason| format!("{reason:?}")));
                self.agree(|_| (result, expected.map(|verdict| verdict.map_err(str::to_owned))));
            }
        }
        if let Some(is_taken) = is_taken.filter(|_| is_plain) {
            assert_eq!(can, is_taken, "`can` and `handle` differ");
            assert!(is_taken || format!("{:?}", self.machine) == before, "a rejected event changed something");
        }
    }

    fn ask_can(&mut self, event: usize, payload: u32) -> bool {
        let can = self.machine.can(event, payload, &self.worlds[0]);
        assert_eq!(can, self.reference.can(event, payload), "`can`");
        // `can` may stop at its first answer, so the two need not ask the same guards.
        let [log, _] = self.worlds.each_ref().map(World::take_log);
        assert!(log.iter().all(|line| !line.starts_with("attempt")), "`can` ran an attempt");
        can
    }

    fn check_landing(&mut self, leaf: usize, event: usize, landed: Outcome<String>, expected: Outcome<Verdict>) {
        assert!(self.case.chart.has_row(leaf, event), "S{leaf} has a method for which it has no row");
        self.reference.count_if(self.reference.reception.has_round_acted, "defer: a typed call's round acts");
        let (near, first) = (self.reference.leaf_near(leaf), self.reference.active_leaves()[0]);
        // A `Failed` holds the rejection that `try_handle` would give.
        let state = if self.case.chart.has_error { first } else { near };
        let expected = expected.map(|verdict| match verdict {
            Ok(()) => format!("S{near}"),
            Err(reason) => format!("Err(Rejected {{ state: S{state}, event: E{event}, reason: {reason}, .. }})"),
        });
        let landed = landed.map(|it| without_prefixes(&it));
        let landed = landed.map(|it| it.strip_prefix("Ok(").map_or(&it[..], |it| it.trim_end_matches(')')).to_owned());
        self.agree(|_| (landed, expected));
    }
}
