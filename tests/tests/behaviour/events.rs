//! What happens on an event.

use std::cell::{Cell, RefCell};

use fsm_core::{Reason, fsm};

use crate::{Log, ms};

#[test]
fn order_decides_and_depth_does_not() {
    fsm! {
        states P { A, B }, final Stopped, final Lost;
        * + Stop if true => Stopped;
        A + Stop | Go => B;
        * + Go => Lost;
    }
    let after = |events: &[Event]| {
        let mut machine = Machine::new();
        events.iter().for_each(|&event| assert!(machine.handle(event)));
        machine.state()
    };
    assert_eq!(
        [after(&[Event::Stop]), after(&[Event::Go]), after(&[Event::Go; 2])],
        [State::Stopped, State::B, State::Lost]
    );
}

#[test]
fn each_guard_runs_once_and_none_after_a_match() {
    fsm! {
        machine(calls: &Cell<u32>);
        states A, final B;
        A + Go if calls.replace(calls.get() + 1) > 99 => stay;
        A + Go if calls.replace(calls.get() + 10) > 0 => B;
        A + Go if calls.replace(calls.get() + 100) > 0 => stay;
    }
    let calls = Cell::new(0);
    Machine::default().handle(Event::Go, &calls);
    assert_eq!(calls.get(), 11);
}

#[test]
fn a_false_guard_leaves_state_and_data_and_hands_the_event_back() {
    fsm! {
        #[derive(Clone, Debug, PartialEq)]
        machine;
        states A(text: String = "kept".into()), final B;
        A + Go if text.is_empty() => B;
    }
    let mut machine = Machine::new();
    let rejected = machine.try_handle(Event::Go).unwrap_err();
    assert_eq!((rejected.state, rejected.event, rejected.reason), (State::A, Event::Go, Reason::Guard));
    assert_eq!(machine, Machine::new());
}

#[test]
fn the_steps_of_a_row_come_in_order() {
    struct Noisy<'a>(&'a RefCell<Log>);
    impl Drop for Noisy<'_> {
        fn drop(&mut self) {
            self.0.borrow_mut().note("drop");
        }
    }
    fn note(log: &RefCell<Log>, line: &str) {
        log.borrow_mut().note(line);
    }
    fsm! {
        machine<'a>(log: &'a RefCell<Log>);
        states P { A(noisy: Noisy<'a> = Noisy(log)) }, Q(given: ()) { B(unit: () = note(log, "default")) };
        A + Go => match note(log, "scrutinee") {
            () => Q(note(log, "argument")),
        } do note(log, "action") raise Next;
        P + exit do note(log, "exit P");
        A + exit do note(log, "exit A");
        Q + enter do note(log, "enter Q");
        B + enter do note(log, "enter B");
        B + Next do note(log, "raised");
        Q + Go => P;
    }
    let log = &RefCell::default();
    Machine::new(log).handle(Event::Go, log);
    let expected = "scrutinee, exit A, exit P, argument, action, drop, enter Q, default, enter B, raised";
    assert_eq!(log.take().take(), expected);
}

fsm! {
    machine Nest(log: &mut Log);
    states Outer { Inner { A, B }, C };
    A + Again => A;
    A + Next => B;
    Outer + Jump => C;
    * + Home => A;
    B + Up => Inner;
    Outer + enter do log.note("+Outer");
    Outer + exit do log.note("-Outer");
    Inner + enter do log.note("+Inner");
    Inner + exit do log.note("-Inner");
    * + enter do log.note(format!("+{}", self.state()));
    * + exit do log.note(format!("-{}", self.state()));
}

#[test]
fn a_row_enters_its_target_afresh_and_leaves_as_little_as_it_can() {
    use NestEvent::{Again, Home, Jump, Next, Up};

    let log = &mut Log::default();
    let mut nest = Nest::new(log);
    assert_eq!(log.take(), "+Outer, +Inner, +A");
    for (event, expected) in [
        (Again, "-A, +A"),
        (Next, "-A, +B"),
        (Up, "-B, -Inner, +Inner, +A"),
        (Jump, "-A, -Inner, +C"),
        (Home, "-C, +Inner, +A"),
        (Home, "-A, +A"),
    ] {
        nest.handle(event, log);
        assert_eq!(log.take(), expected, "{event}");
    }
}

#[test]
fn stop_runs_the_exit_hooks_and_dropping_does_not() {
    let log = &mut Log::default();
    let _ = Nest::new(log);
    assert_eq!(log.take(), "+Outer, +Inner, +A");
    Nest::new(&mut Log::default()).stop(log);
    assert_eq!(log.take(), "-A, -Inner, -Outer");
}

#[test]
fn raised_events_wait_in_order_and_one_without_a_row_is_dropped() {
    fsm! {
        machine(log: &mut Log);
        #[fsm(allow(dead_end))]
        states A, B;
        A + Go => B raise One raise Lost raise Two;
        B + enter do log.note("enter") raise Three;
        B + One do log.note(1) raise Four;
        B + Two do log.note(2);
        B + Three do log.note(3);
        B + Four do log.note(4);
    }
    let log = &mut Log::default();
    assert!(Machine::default().handle(Event::Go, log));
    assert_eq!(log.take(), "enter, 1, 2, 3, 4");
}

#[test]
fn new_handles_what_its_hooks_raise_and_stop_does_not() {
    fsm! {
        machine(log: &mut Log);
        #[fsm(allow(dead_end))]
        states Boot, Run;
        Boot + enter raise Ready;
        Boot + Ready => Run;
        Run + exit raise Late;
        Run + Late do log.note("late");
    }
    let log = &mut Log::default();
    let run: machine::Run = Machine::new_typed(log);
    Machine::from(run).stop(log);
    assert_eq!(log.take(), "");
}

#[test]
fn done_comes_for_children_before_parents_and_only_while_it_holds() {
    fsm! {
        machine(log: &mut Log);
        states parallel Both { Left { L, final LeftEnd }, Right { R, final RightEnd } }, final Over;
        L + Go => LeftEnd;
        R + Go => RightEnd;
        Right + done do log.note("right");
        Left + done do log.note("left");
        Both + done => Over do log.note("both");
    }
    let (log, mut machine) = (&mut Log::default(), Machine::default());
    machine.handle(Event::Go, log);
    assert_eq!((log.take(), machine.state()), ("left, right, both".into(), State::Over));

    fsm! {
        machine Undone;
        states P { A, final End }, final Over;
        A + Go => End raise Undo;
        P + Undo => A;
        P + done => Over;
    }
    let _: undone::A = Undone::new_typed().go();
}

#[test]
fn a_finished_machine_ignores_events_and_ticks() {
    fsm! {
        states A, final End;
        * + Go => End;
        * + tick if true => End;
    }
    let mut machine = Machine::new();
    machine.handle(Event::Go);
    assert_eq!(machine.try_handle(Event::Go).unwrap_err().reason, Reason::Finished);
    assert!(!machine.tick(ms(9)).fired() && machine.is_finished() && machine.just_entered());
}
