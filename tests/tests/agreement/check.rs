//! Runs one generated machine beside the reference interpreter.

use std::time::Duration;

use fsm_core::Refused;
use fsm_reference::{Chart, Interpreter, Jump, Step, World};

use crate::subject::Subject;

const SCRIPTS: u64 = 12;

/// What the compiler has said can never fire, or never be reached.
pub struct Findings {
    pub dead_rows: &'static [usize],
    pub dead_states: &'static [usize],
}

/// How a script hands its events to the machine.
#[derive(Clone, Copy)]
enum Form {
    Handle,
    TryHandle,
    Typed,
}

struct Run<'a, M> {
    chart: &'a Chart,
    machine: M,
    world: &'a World,
    reference: Interpreter<'a>,
}

pub fn check<M: Subject>(seed: u64, cut_rows: &[usize], findings: &Findings) {
    // Stacks within stacks make some machines so large that a debug build's copies overflow a test's thread.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(256 << 20);
        thread.spawn_scoped(scope, || run_scripts::<M>(seed, cut_rows, findings)).unwrap();
    });
}

fn run_scripts<M: Subject>(seed: u64, cut_rows: &[usize], findings: &Findings) {
    let mut chart = fsm_reference::generate(seed);
    fsm_reference::repair::cut(&mut chart, cut_rows);
    // The test harness shows what is printed only if the test fails.
    println!("{}", chart.text("", false));
    for index in 0..SCRIPTS {
        let (script, form) = (
            fsm_reference::script(&chart, seed * SCRIPTS + index),
            [Form::Handle, Form::TryHandle, Form::Typed][index as usize % 3],
        );
        let (world, expected) = (&World::default(), &World::default());
        println!("script {index}");
        let mut run =
            Run { chart: &chart, machine: M::new(world), world, reference: Interpreter::new(&chart, expected) };
        run.compare(expected);
        for (number, &step) in script.iter().enumerate() {
            println!("  {step:?} in {:?}", run.machine);
            [world, expected].iter().for_each(|world| world.luck.set(number as u64));
            run = run.step(step, form, number);
            // The steps are random, so any of them is as good a place for a save as another.
            if (number + index as usize).is_multiple_of(7) {
                run.machine = run.machine.reloaded(number, world);
                run.machine.show_to_inspector();
            }
            run.compare(expected);
        }
        let Run { machine, mut reference, .. } = run;
        machine.stop(world);
        reference.stop();
        assert_eq!(world.take_log(), expected.take_log(), "in `stop`");
        assert!(world.is_balanced(), "an `exit` or a drop is missing");

        assert!(
            !reference.fired.iter().any(|(row, _)| findings.dead_rows.contains(row)),
            "one of the rows {:?} fired",
            findings.dead_rows
        );
        assert!(
            !findings.dead_states.iter().any(|state| reference.states_entered.contains(state)),
            "one of the states {:?} was reached",
            findings.dead_states
        );
        crate::interruptions::check::<M>(&chart, &script, seed * SCRIPTS + index);
        if chart.ignores_tick_counts() {
            check_split_ticks::<M>(&chart, &script);
        }
    }
}

impl<M: Subject> Run<'_, M> {
    fn compare(&self, expected: &World) {
        assert_eq!(self.world.take_log(), expected.take_log(), "the macro's log is on the left");
        assert_eq!(self.world.alive(), expected.alive(), "values that are alive");
        let answers = self.reference.observe();
        for (query, answer) in self.machine.observe() {
            assert_eq!(answer, answers[query], "{query}");
        }
    }

    fn step(mut self, step: Step, form: Form, number: usize) -> Self {
        let world = self.world;
        match step {
            Step::Event(event, payload) => self.send(event, payload, form, number),
            Step::Tick(millis) => {
                let dt = Duration::from_millis(millis);
                assert_eq!(self.machine.tick(dt, world), self.reference.tick(dt), "whether a row fired");
            }
            Step::Back => assert_eq!(self.machine.back(world), self.reference.back()),
            Step::Force(leaf) => {
                let verdict = self.machine.force(leaf, world);
                self.check_verdict(leaf, verdict);
                verdict.into_iter().for_each(|()| self.reference.force(leaf));
            }
            Step::Restart => {
                self.machine.restart(world);
                self.reference.restart(None);
            }
            Step::StartIn(leaf) => {
                let verdict = M::new_in(leaf, &World::default()).map(drop);
                self.check_verdict(leaf, verdict);
                if verdict.is_ok() {
                    self.machine.stop(world);
                    self.machine = M::new_in(leaf, world).unwrap();
                    self.reference.restart(Some(leaf));
                }
            }
        }
        self
    }

    /// Which states only `push` leads to is a fact about the whole table, and is taken on trust
    /// wherever there is a stack on the way.
    fn check_verdict(&self, leaf: usize, verdict: Result<(), Refused>) {
        let (chart, mut jumps) = (self.chart, self.chart.rows.iter().flat_map(|row| &row.arms));
        match verdict {
            Err(Refused::OnlyPushed { .. }) => assert!(
                jumps.any(|(jump, _)| matches!(jump, Jump::Push(to) if chart.contains(chart.parent(to.state), leaf)))
            ),
            _ => assert_eq!(verdict.is_ok(), self.reference.has_defaults(leaf)),
        }
    }

    fn send(&mut self, event: usize, payload: u32, form: Form, number: usize) {
        let (world, before, leaves) = (self.world, format!("{:?}", self.machine), self.reference.active_leaves());
        let can = self.machine.can(event, payload, world);
        world.take_log();
        let (leaf, first_firing) = (leaves[number % leaves.len()], self.reference.fired.len());
        let expected = self.reference.handle(event, payload);
        assert_eq!(can, expected.is_ok(), "`can`");

        let landed = if matches!(form, Form::Typed) { self.machine.call(leaf, event, payload, world) } else { None };
        match (form, landed, expected) {
            (_, Some(landed), Ok(())) => {
                assert!(self.chart.has_row(leaf, event), "S{leaf} has a method for which it has no row");
                assert_eq!(
                    landed.trim_start_matches("Ok(").trim_end_matches(')'),
                    format!("S{}", self.reference.leaf_near(leaf))
                );
            }
            (_, Some(landed), Err(reason)) => {
                assert_eq!(landed, format!("Err(Rejected {{ state: S{leaf}, event: E{event}, reason: {reason}, .. }})"))
            }
            (Form::Handle, ..) => assert_eq!(self.machine.handle(event, payload, world), expected.is_ok()),
            (form, ..) => {
                // After the first, a row that has several events may have fired on a raised one.
                let is_from_leaf = |(index, &(row, source)): (usize, &(usize, usize))| {
                    let (row, mut events) = (&self.chart.rows[row], 0..self.chart.payloads.len());
                    let is_sure = index == 0 || events.all(|other| other == event || !row.is_on(other));
                    is_sure && row.is_on(event) && self.chart.contains(source, leaf)
                };
                let mut fired = self.reference.fired[first_firing..].iter().enumerate();
                assert!(!matches!(form, Form::Typed) || !fired.any(is_from_leaf), "S{leaf} lacks a method");
                assert_eq!(
                    self.machine.try_handle(event, payload, world).map_err(|reason| format!("{reason:?}")),
                    expected.map_err(str::to_owned)
                );
            }
        }
        if expected.is_err() {
            assert_eq!(format!("{:?}", self.machine), before, "a rejected event changed something");
        }
    }
}

/// Up to the first timer that waits, many short ticks must do what one long one does.
fn check_split_ticks<M: Subject>(chart: &Chart, script: &[Step]) {
    let worlds = [World::default(), World::default(), World::default()];
    let (mut whole, mut split, mut reference) =
        (M::new(&worlds[0]), M::new(&worlds[1]), Interpreter::new(chart, &worlds[2]));
    for (number, &step) in script.iter().enumerate() {
        worlds.iter().for_each(|world| world.luck.set(number as u64));
        match step {
            Step::Event(event, payload) => {
                whole.handle(event, payload, &worlds[0]);
                split.handle(event, payload, &worlds[1]);
                let _ = reference.handle(event, payload);
            }
            Step::Tick(millis) => {
                let dt = Duration::from_millis(millis);
                reference.tick(dt);
                whole.tick(dt, &worlds[0]);
                for part in [dt / 7, dt / 3, Duration::ZERO, dt - dt / 7 - dt / 3] {
                    split.tick(part, &worlds[1]);
                }
            }
            _ => {}
        }
        if reference.has_waited {
            return;
        }
        let [whole, split] = [(&whole, &worlds[0]), (&split, &worlds[1])].map(|(machine, world)| {
            let mut answers = machine.observe();
            answers.remove("ticks");
            (world.take_log(), answers)
        });
        assert_eq!(whole, split, "splitting the ticks changed step {number}");
    }
}
