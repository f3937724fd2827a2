//! How long a scrutinee's temporaries live, and what a `return` does outside an action.

use std::cell::RefCell;

use fsm_core::fsm;

use crate::{Log, ms, panic_of};

/// Notes its drop.
struct Noisy<'a>(&'static str, &'a RefCell<Log>);

impl Drop for Noisy<'_> {
    fn drop(&mut self) {
        self.1.borrow_mut().note(format!("drop {}", self.0));
    }
}

#[test]
fn temporaries_go_after_the_action_and_before_the_data_and_the_arrival() {
    fsm! {
        machine<'a>(log: &'a RefCell<Log>);
        states Idle(count: u8 = 2, used: Noisy<'a> = Noisy("used", log), unused: Noisy<'a> = Noisy("unused", log)),
            final Work(id: u8, fresh: () = log.borrow_mut().note("default"));
        Idle + Look => match (Noisy("lock", log).0.len(), *count) {
            (0, _) => stay do *count += 1,
            (_, count) if count > 2 => Idle,
            _ if format!("{count}") == "2" => Work(count + 1),
            _ => stay,
        } do log.borrow_mut().note(format!("action on {}", used.0));
        Idle + exit do log.borrow_mut().note("exit");
        Work + enter do log.borrow_mut().note(format!("enter {id}"));
    }
    let log = &RefCell::default();
    Machine::new(log).handle(Event::Look, log);
    assert_eq!(log.borrow_mut().take(), "exit, action on used, drop lock, drop used, drop unused, default, enter 3");
}

macro_rules! or_return {
    ($value:expr) => {
        match $value {
            Some(value) => value,
            None => return,
        }
    };
}

#[test]
fn a_return_in_the_middle_of_a_move_panics_and_names_the_row() {
    fsm! {
        #[fsm(allow(stray_return))]
        machine(x: Option<u32>);
        states A, final B(n: u32);
        A + Written => B({
            let Some(n) = x else { return };
            n
        });
        A + Hidden => B(or_return!(x));
        A + InArm => match () {
            () => B(or_return!(x)),
        };
    }
    for event in Event::ALL {
        let message = panic_of(|| Machine::new(None).handle(event, None));
        assert!(message.starts_with(&format!("`return` left the row `A + {event}`")), "{message}");
        assert!(Machine::new(None).handle(event, Some(1)));
    }

    fsm! {
        machine Plain(x: Option<u32>);
        states A, final B;
        events Go, #[fsm(allow(unused))] Say(u32);
        A + Go => B raise Say(or_return!(x));
    }
    assert!(panic_of(|| Plain::new(None).handle(PlainEvent::Go, None)).contains("`A + Go`"));
}

#[test]
fn a_return_in_a_scrutinee_fires_the_row_and_moves_nothing() {
    fsm! {
        machine(x: Option<u32>);
        states A, final B;
        A + Go => match or_return!(x) {
            _ => B,
        };
        A + after(1s) => match or_return!(x) {
            _ => B,
        };
    }
    let mut machine = Machine::new(None);
    assert!(machine.handle(Event::Go, None) && machine.tick(ms(1000), None).fired());
    assert_eq!((machine.state(), machine.time_to_next_timer()), (State::A, None));
}
