//! After a panic in the user's code, the machine is valid or poisoned, and each value is dropped once.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use fsm_core::fsm;

use crate::ms;

fn step(here: &str, fails_in: &str) -> bool {
    assert_ne!(here, fails_in);
    true
}

fsm! {
    machine(token: &Rc<()>, fails_in: &str);
    states Start(a: Rc<()> = token.clone()),
        Held(
            a: Rc<()>,
            b: Rc<()> = {
                step("default", fails_in);
                token.clone()
            },
        ), Top;
    Start + Go if step("guard", fails_in) => match step("scrutinee", fails_in) {
        _ => Held({
            step("argument", fails_in);
            a
        }),
    } do _ = step("action", fails_in) raise Cover;
    Start + exit do _ = step("exit", fails_in);
    Held + enter do _ = step("enter", fails_in);
    Held + after({
        step("time", fails_in);
        ms(1)
    }) => Start;
    Held + suspend do _ = step("suspend", fails_in);
    Held + Cover => push Top;
    Top + Go => pop;
}

fn interrupted(token: &Rc<()>, fails_in: &str) -> Machine {
    let mut machine = Machine::new(token, "");
    assert!(catch_unwind(AssertUnwindSafe(|| machine.handle(Event::Go, token, fails_in))).is_err());
    machine
}

#[test]
fn a_panic_in_a_guard_or_scrutinee_changes_nothing() {
    for place in ["guard", "scrutinee"] {
        let token = &Rc::new(());
        let mut machine = interrupted(token, place);
        assert_eq!((machine.is_poisoned(), machine.state(), Rc::strong_count(token)), (false, State::Start, 2));
        assert!(machine.handle(Event::Go, token, ""));
    }
}

#[test]
fn a_panic_in_mid_transition_poisons_and_leaks_nothing() {
    for place in ["exit", "argument", "action", "default", "enter", "time", "suspend"] {
        let token = &Rc::new(());
        let machine = interrupted(token, place);
        assert!(machine.is_poisoned(), "{place}");
        let panic = catch_unwind(AssertUnwindSafe(|| machine.state())).unwrap_err();
        assert!(panic.downcast_ref::<&str>().unwrap().contains("poisoned"));
        drop(machine);
        assert_eq!(Rc::strong_count(token), 1, "{place}");
    }
}
