//! `Leaf + done`, the trigger `*`, and `reject`.

use fsm_core::{Reason, fsm};

use crate::{Log, ms};

#[test]
fn a_leaf_is_done_as_soon_as_it_is_entered() {
    fsm! {
        machine(ok: bool);
        states Boot, final Run, final Setup;
        Boot + done if ok => Run;
        Boot + done => Setup;
    }
    assert_eq!([true, false].map(|ok| Machine::new(ok).state()), [State::Run, State::Setup]);
    assert!(matches!(Machine::new_typed(true), machine::outcome::New::Run(_)));
}

#[test]
fn a_leaf_that_is_done_makes_no_parent_done_and_is_done_again_when_resumed() {
    fsm! {
        machine(log: &mut Log);
        states parallel Both { Left, Right { Work, Pause, final Over } }, Other { final Idle };
        Left + done do log.note("left");
        Work + done do log.note("work");
        Work + Hold => push Pause;
        Pause + Go => pop;
        Work + End => Over;
        Right + done do log.note("right");
        Both + Quit => Other;
    }
    let log = &mut Log::default();
    let mut machine = Machine::new(log);
    for event in [Event::Hold, Event::Go, Event::End] {
        machine.handle(event, log);
    }
    assert_eq!(log.take(), "left, work, work, right");
}

#[test]
fn the_trigger_star_takes_every_event_and_nothing_else() {
    fsm! {
        states Running, Paused, Fault;
        Running + Pause => Paused;
        Running + Poke raise Late;
        Running + * => Fault;
        Paused + after(1s) => Running;
        Fault + Late => Running;
    }
    for (event, state) in [(Event::Pause, State::Paused), (Event::Late, State::Fault), (Event::Poke, State::Fault)] {
        let mut machine = Machine::new();
        machine.tick(ms(5000));
        machine.handle(event);
        assert_eq!(machine.state(), state);
    }
    let _: machine::Fault = Machine::new_typed().late();
    assert!(Machine::new().event_names().eq(["Pause", "Poke", "Late"]));
}

#[test]
fn reject_ends_the_search_and_gives_its_own_reason() {
    fsm! {
        states Locked, Open;
        Locked + Key => Open;
        Locked + * => reject;
        * + Push => Locked;
    }
    let mut machine = Machine::new();
    assert!(!machine.can(&Event::Push));
    let rejected = machine.try_handle(Event::Push).unwrap_err();
    assert_eq!(rejected.to_string(), "`Locked` rejected `Push`: a row rejects it (it has rows for `Key`, `Push`)");
    assert_eq!((State::Locked.next(&Event::Push), State::Open.next(&Event::Push)), (None, Some(State::Locked)));
}

#[test]
fn reject_holds_only_in_its_region() {
    fsm! {
        machine(ready: bool);
        states parallel Both { Left { A, B }, Right { X, Y } };
        X + Go if ready => Y;
        A + Go => reject;
        Left + Go => B;
        Left + Skip => B;
        Both + Reset => Both;
    }
    let mut machine = Machine::default();
    assert_eq!(machine.try_handle(Event::Go, false).unwrap_err().reason, Reason::Reject);
    assert!(machine.can(&Event::Go, true) && machine.handle(Event::Go, true));
    assert!(machine.active_states().eq([State::A, State::Y]));
}
