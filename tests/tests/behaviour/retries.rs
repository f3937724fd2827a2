//! A timer or `done` that was cut short before it had its turn is tried again.

use fsm_core::fsm;

use crate::{Log, ms, panic_of};

fn dial(fails: bool) -> bool {
    assert!(!fails, "no line");
    true
}

#[test]
fn each_kind_of_timer_is_still_due_after_its_scrutinee_or_guard_panics() {
    fsm! {
        #[fsm(force)]
        machine(fails: bool);
        states Once, Beat, Period, Counted, CountedBeat, Guarded, Raising, final Online;
        Once + after(1s) => match dial(fails) {
            _ => Online,
        };
        Beat + every(1s) => match dial(fails) {
            _ => Online,
        };
        Period + every(ms(1000)) => match dial(fails) {
            _ => Online,
        };
        Counted + after(2 ticks) => match dial(fails) {
            _ => Online,
        };
        CountedBeat + every(2 ticks) => match dial(fails) {
            _ => Online,
        };
        Guarded + every(1s) if dial(fails) => Online;
        Raising + after(1s) do dial(fails) raise Connect;
        Raising + Connect => Online;
    }
    for state in State::ALL.into_iter().filter(|&state| state != State::Online) {
        let mut machine = Machine::new_in(state, false).unwrap();
        machine.tick(ms(400), false);
        assert_eq!(panic_of(|| machine.tick(ms(700), true)), "no line");
        assert_eq!((machine.is_poisoned(), machine.state()), (false, state));
        assert!(machine.tick(ms(0), false).fired() && machine.is_finished(), "{state}");
    }
}

#[test]
fn an_action_that_is_all_there_is_to_do_is_not_run_again() {
    fsm! {
        machine(log: &mut Log, fails: bool);
        states Job { Work, final Over }, final Gone;
        Work + after(1s) do {
            log.note("timer");
            dial(fails);
        };
        Work + Go => Over;
        Job + done => match () {
            () => stay do {
                log.note("done");
                dial(fails);
            },
        };
        Job + Quit => Gone;
    }
    let (log, mut machine) = (&mut Log::default(), Machine::default());
    panic_of(|| machine.tick(ms(1000), log, true));
    machine.tick(ms(1000), log, false);
    panic_of(|| machine.handle(Event::Go, log, true));
    machine.tick(ms(1000), log, false);
    assert_eq!(log.take(), "timer, done");
}

fsm! {
    #[fsm(clock)]
    machine Upload(fails: bool);
    states Job { Work, final Over }, Sent, final Filed;
    Work + Go => Over;
    Work + Shout => Over raise Echo;
    Job + Echo if !dial(fails) => Job;
    Job + done => match dial(fails) {
        true => Sent,
        false => Job,
    };
    Sent + File => Filed;
}

#[test]
fn a_done_that_is_owed_comes_first_in_the_next_call() {
    // The second is cut short while its `done` is still in the queue.
    for event in [UploadEvent::Go, UploadEvent::Shout] {
        let mut upload = Upload::default();
        panic_of(|| upload.handle(event, true));
        assert_eq!((upload.state(), upload.time_to_next_timer()), (UploadState::Over, Some(ms(0))));
        let mut ticked = upload.clone();
        assert!(ticked.tick(ms(0), false).fired());
        assert_eq!((ticked.state(), ticked.time_to_next_timer()), (UploadState::Sent, None));
        assert!(upload.handle(UploadEvent::File, false) && upload.is_finished());
    }
}

#[test]
fn a_typed_call_keeps_to_its_signature_while_a_done_is_owed() {
    let mut upload = Upload::default();
    panic_of(|| upload.handle(UploadEvent::Go, true));
    let over: upload::Over = upload.try_into().unwrap();
    assert_eq!(over.echo(false).unwrap_err().state.tick(ms(0), false).state(), UploadState::Sent);
}

#[test]
fn a_done_survives_an_enter_hook_that_does_not_poison() {
    fsm! {
        machine(fails: bool);
        states Job { Work, final Over }, final Sent;
        Work + Go => Over;
        Over + enter do dial(fails);
        Job + done => Sent;
    }
    let mut machine = Machine::default();
    panic_of(|| machine.handle(Event::Go, true));
    assert!(!machine.handle(Event::Go, false) && machine.is_finished());
}
