//! The `error` line.

use std::error::Error;
use std::num::ParseIntError;

use fsm_core::{Cause, Reason, fsm};

use crate::{Log, ms};

/// Notes each piece of code that runs, and fails in those that it is told to.
#[derive(Default)]
struct Faulty {
    log: Log,
    failing: &'static [&'static str],
}

impl Faulty {
    fn run(&mut self, code: &'static str) -> Result<(), &'static str> {
        self.log.note(code);
        if self.failing.contains(&code) { Err(code) } else { Ok(()) }
    }
}

fn failing(failing: &'static [&'static str]) -> Faulty {
    Faulty { failing, ..Faulty::default() }
}

fsm! {
    #[fsm(force, history = 2, allow(late_error))]
    machine Motor(it: &mut Faulty);
    error String;
    states Idle, Run;
    Idle + enter do it.run("enter Idle")?;
    Idle + exit do it.run("exit Idle")? raise Left;
    Idle + Go try it.run("attempt")? => match it.run("scrutinee")? {
        () => Run do it.run("arm")? raise FromArm,
    } do it.run("action")? raise FromRow;
    Idle + Go do it.run("second row")?;
    Run + enter do it.run("enter Run")?;
    * + Left do it.log.note("Left");
    * + FromArm do it.log.note("FromArm");
    * + FromRow do it.log.note("FromRow");
}

#[test]
fn an_error_ends_only_the_code_that_it_is_in() {
    let all = "attempt, scrutinee, exit Idle, arm, action, enter Run";
    for (faults, state, log) in [
        (&["attempt"][..], MotorState::Idle, "attempt".to_owned()),
        (&["scrutinee"], MotorState::Idle, "attempt, scrutinee".to_owned()),
        (&["exit Idle", "enter Run"], MotorState::Run, format!("{all}, FromArm, FromRow")),
        (&["arm"], MotorState::Run, format!("{all}, Left, FromRow")),
        (&["action"], MotorState::Run, format!("{all}, Left, FromArm")),
    ] {
        let (mut motor, it) = (Motor::new(&mut failing(&[])).unwrap(), &mut failing(faults));
        assert_eq!(motor.handle(MotorEvent::Go, it), Err(faults[0].to_owned()));
        assert_eq!((motor.state(), it.log.take(), motor.is_poisoned()), (state, log, false));
    }
}

#[test]
fn new_leaves_its_states_after_an_error_and_restart_does_not() {
    let it = &mut failing(&["enter Idle", "exit Idle"]);
    assert_eq!(Motor::new(it).unwrap_err(), "enter Idle");
    assert_eq!(Motor::new_in(MotorState::Idle, it).unwrap_err(), "enter Idle");
    assert_eq!(it.log.take(), "enter Idle, exit Idle, enter Idle, exit Idle");

    let mut motor = Motor::new_in(MotorState::Run, it).unwrap().unwrap();
    assert_eq!(motor.restart(it).unwrap_err(), "enter Idle");
    assert_eq!(it.log.take(), "enter Run, enter Idle");
    assert_eq!(motor.force(MotorState::Run, it).unwrap_err(), "exit Idle");
    assert_eq!(motor.back(it).unwrap_err(), "enter Idle");
    assert_eq!(motor.stop(it).unwrap_err(), "exit Idle");
}

#[test]
fn after_an_error_an_after_waits_an_every_skips_and_a_done_is_dropped() {
    fsm! {
        machine(it: &mut Faulty);
        error &'static str;
        states Wait, Check, final Over;
        Wait + every(4ms) => match it.run("beat")? {
            () => stay,
        };
        Wait + after(10ms) try it.run("after")? => Check;
        Wait + after(10ms) => Over;
        Check + done try it.run("done")? => Over;
    }
    let (mut machine, it) = (Machine::default(), &mut failing(&["beat", "after"]));
    assert_eq!(machine.tick(ms(11), it), Err("beat"));
    assert_eq!((it.log.take().as_str(), machine.elapsed()), ("beat, beat, after", ms(11)));
    it.failing = &["done"];
    assert_eq!(machine.tick(ms(0), it), Err("done"));
    assert!(!machine.tick(ms(1), it).unwrap().fired());
    assert_eq!((it.log.take().as_str(), machine.state()), ("after, done", State::Check));
}

#[test]
fn rows_of_other_regions_that_have_matched_still_fire() {
    fsm! {
        machine(it: &mut Faulty);
        error &'static str;
        #[fsm(allow(dead_end))]
        states parallel All { One { A, B }, Two { C, D }, Three { E, F } };
        A + Go => B;
        C + Go try it.run("two")? => D;
        E + Go => F;
    }
    let mut machine = Machine::default();
    assert_eq!(machine.handle(Event::Go, &mut failing(&["two"])), Err("two"));
    assert!(machine.active_states().eq([State::B, State::C, State::E]));
}

#[test]
fn a_rejection_gives_its_error_only_to_the_caller() {
    fsm! {
        machine(log: &mut Log);
        error Box<dyn Error + Send + Sync>;
        states Down, final Up;
        events Send(String), Poke, Wave, Ring, Open(&str);
        Down + Send(text) => reject({
            log.note("evaluated");
            text
        });
        Down + Poke raise Send(String::new());
        Down + Wave => reject;
        Down + Ring => reject("busy".into());
        Down + Open(port) try {
            if port.parse::<u16>()? == 0 {
                return Err("no port".into());
            }
        } => Up;
    }
    let (mut machine, log) = (Machine::default(), &mut Log::default());
    assert!(machine.handle(Event::Poke, log).unwrap() && !machine.can(&Event::Send(String::new()), log));
    assert_eq!(log.take(), "");
    assert_eq!(machine.handle(Event::Send("back".into()), log).unwrap_err().to_string(), "back");
    assert_eq!(machine.handle(Event::Ring, log).unwrap_err().to_string(), "busy");
    assert_eq!(machine.try_handle(Event::Wave, log).unwrap().unwrap_err().reason, Reason::Reject);
    assert!(machine.handle(Event::Open("x"), log).unwrap_err().is::<ParseIntError>());
    assert_eq!(machine.handle(Event::Open("0"), log).unwrap_err().to_string(), "no port");
}

#[test]
fn a_typed_call_fails_with_the_machine_and_the_cause() -> Result<(), Box<dyn Error>> {
    fsm! {
        machine;
        error ParseIntError;
        states Editing, Sent(age: u8);
        events Submit(&'static str);
        Editing + Submit(text) try let age @ 18.. = text.parse()? => Sent(age);
        Sent + after(1s) => Editing;
    }
    let failed = Machine::new_typed()?.submit("x").unwrap_err();
    assert_eq!(
        (failed.to_string().as_str(), failed.machine.state()),
        ("invalid digit found in string", State::Editing)
    );
    let failed = Machine::new_typed()?.submit("9").unwrap_err();
    assert!(matches!(failed.cause, Cause::Rejected(rejected) if rejected.reason == Reason::Guard));
    let sent: machine::Sent = Machine::new_typed()?.submit("42")?;
    assert!(matches!(sent.tick(ms(1000))?, Typed::Editing(_)));
    Ok(())
}

#[test]
fn the_error_may_belong_to_a_generic_parameter() {
    fsm! {
        machine<T: std::str::FromStr>(last: &mut Option<T>);
        error T::Err;
        #[fsm(allow(dead_end))]
        states Reading;
        events Line(&str);
        Reading + Line(text) do *last = Some(text.parse()?);
    }
    let last = &mut None::<u8>;
    let mut machine = Machine::new(last).unwrap();
    assert!(machine.handle(Event::Line("300"), last).is_err());
    assert_eq!((machine.handle(Event::Line("3"), last), *last), (Ok(true), Some(3)));
}

#[test]
fn code_that_never_gives_a_value_can_stand_for_an_attempt_or_an_error() {
    macro_rules! bail {
        ($error:expr) => {
            return Err($error)
        };
    }
    fsm! {
        error u8;
        states Idle, final Sent;
        Idle + Send try bail!(4) => Sent;
        Idle + Skip => reject(todo!());
    }
    let mut machine = Machine::new().unwrap();
    assert_eq!((machine.handle(Event::Send), machine.state()), (Err(4), State::Idle));
    assert_eq!(crate::panic_of(|| machine.handle(Event::Skip)), "not yet implemented");
}

#[test]
fn an_event_whose_attempt_fails_is_not_rejected_by_another_region() {
    fsm! {
        machine(it: &mut Faulty, refusals: &std::cell::Cell<u8>);
        error &'static str;
        #[fsm(allow(dead_end))]
        states parallel Both { One, Two };
        One + Go => reject({
            refusals.set(refusals.get() + 1);
            "refused"
        });
        Two + Go try it.run("two")?;
    }
    let refusals = std::cell::Cell::new(0);
    assert_eq!(Machine::default().handle(Event::Go, &mut failing(&["two"]), &refusals), Err("two"));
    assert_eq!(refusals.get(), 0);
}
