//! Guards that bind, and attempts.

use std::sync::Mutex;

use fsm_core::{Reason, fsm};

use crate::{Log, ms, panic_of};

#[test]
fn later_clauses_see_what_a_guard_binds() {
    fsm! {
        machine(names: &[String], log: &mut Log);
        states Idle(target: Option<u8> = Some(4)), Chase(id: u8);
        events See(Option<String>), Pick(usize), Lose;
        Idle + See(found) if let Some(name) = found.as_deref() && let Ok(id) = name.parse::<u8>() && id > 0 => Chase(id)
            do log.note(format!("{id} {found:?}"));
        Idle + Pick(index) if let Some(name) = names.get(index) && let Some(target) = *target try {
            log.note(name);
            target > 3
        } => Chase(target) do log.note(name.len());
        Chase + Lose => Idle;
    }
    let (names, log) = (&["wolf".to_owned()][..], &mut Log::default());
    let mut machine = Machine::new(names, log);
    for missed in [None, Some("x".to_owned()), Some("0".to_owned())] {
        assert!(!machine.can(&Event::See(missed.clone()), names, log));
        assert_eq!(machine.try_handle(Event::See(missed), names, log).unwrap_err().reason, Reason::Guard);
    }
    assert!(machine.handle(Event::See(Some("7".into())), names, log));
    assert_eq!((machine.state_data().id, log.take().as_str()), (Some(&7), "7 Some(\"7\")"));
    machine.handle(Event::Lose, names, log);
    assert!(!machine.handle(Event::Pick(1), names, log) && machine.handle(Event::Pick(0), names, log));
    assert_eq!((machine.state_data().id, log.take().as_str()), (Some(&4), "wolf, 4"));
}

#[test]
fn an_attempt_acts_once_and_the_search_goes_on_if_it_does_not_pass() {
    fsm! {
        machine(log: &mut Log);
        states Idle(tries: u8 = 0), final Carry(item: String);
        Idle + Go if *tries < 9 try {
            *tries += 1;
            log.note("first");
            false
        } => Carry(String::new());
        Idle + Go if *tries == 2 try let Some(mut item) = Some("key".to_owned()) => Carry({
            item.push('!');
            item
        });
        Idle + Go try log.note(format!("last after {tries}"));
    }
    let (mut machine, log) = (Machine::default(), &mut Log::default());
    assert!(machine.can(&Event::Go, log));
    assert!(machine.handle(Event::Go, log));
    assert_eq!(log.take(), "first, last after 1");
    machine.handle(Event::Go, log);
    assert_eq!((log.take().as_str(), machine.state_data().item.unwrap().as_str()), ("first", "key!"));
}

#[test]
fn timers_ticks_done_and_hooks_bind_and_attempt() {
    fsm! {
        machine(pile: &mut Vec<u8>, log: &mut Log);
        states Wait, Check, Hold(n: u8), Rest;
        Wait + after(10ms) try let Some(n) = pile.pop() => Hold(n) do log.note(self.elapsed().as_millis());
        Hold + enter if let Some(top) = pile.last().copied() try top > *n do log.note(format!("{top} > {n}"));
        Hold + update(dt) try let Some(n) = pile.pop() do log.note(format!("{n} in {dt:?}"));
        Hold + tick(dt) if let left @ 0 = pile.len() && self.ticks() > 1 => Check do log.note(format!("{left} {dt:?}"));
        Check + done try let Some(n) = pile.pop() => Hold(n);
        Check + done => Rest;
        Rest + Again => Wait;
    }
    let (pile, log) = (&mut Vec::new(), &mut Log::default());
    let mut machine = Machine::new(pile, log);
    machine.tick(ms(20), pile, log);
    pile.extend([9, 5, 3]);
    machine.tick(ms(5), pile, log);
    assert_eq!(log.take(), "25, 5 > 3");
    machine.tick(ms(1), pile, log);
    machine.tick(ms(2), pile, log);
    assert_eq!((log.take().as_str(), machine.state()), ("5 in 1ms, 9 in 2ms, 0 2ms", State::Rest));
}

#[test]
fn bindings_wait_while_other_regions_are_searched_and_fired() {
    fsm! {
        machine(log: &mut Log);
        states parallel Both { Left { A, B }, Right { X, Y } }, final Out;
        events Go(u8), Quit;
        A + Go(n) try let word = format!("left {n}") => B do log.note(word);
        X + Go(n) if let Some(next) = n.checked_add(1) try log.note("tried") => Y
            do log.note(format!("right {next} {}", self.is_in(State::B)));
        B + Quit => Out;
        Y + Quit try log.note("never") => X;
    }
    let (mut machine, log) = (Machine::default(), &mut Log::default());
    machine.handle(Event::Go(1), log);
    machine.handle(Event::Quit, log);
    assert_eq!(log.take(), "tried, left 1, right 2 true");
}

#[test]
fn what_a_row_has_bound_is_dropped_before_the_next_is_tried() {
    fsm! {
        machine(lock: &Mutex<u8>);
        states Idle, final First, final Second;
        Idle + Go if let Ok(value) = lock.try_lock() try *value > 0 => First do drop(value);
        Idle + Go if lock.try_lock().is_ok() => Second;
    }
    let mut machine = Machine::default();
    machine.handle(Event::Go, &Mutex::new(0));
    assert_eq!(machine.state(), State::Second);
}

#[test]
fn a_binding_may_borrow_what_a_payload_borrows_and_be_raised() {
    fsm! {
        machine(prefix: &str, log: &mut Log);
        states Idle, final Quit;
        events Line(&str), Word(&str), Own;
        Idle + Line(text) if let Some(rest) = text.strip_prefix(prefix) raise Word(rest);
        Idle + Own if let Some(rest) = prefix.get(1..) raise Word(rest);
        Idle + Word(word) do log.note(word);
        Idle + after(1s) => Quit;
    }
    let (mut machine, log) = (Machine::default(), &mut Log::default());
    machine.handle(Event::Line("go north"), "go ", log);
    machine.handle(Event::Own, "/quit", log);
    assert_eq!(log.take(), "north, quit");
}

#[test]
fn an_attempt_can_change_a_payload_that_later_rows_still_get() {
    fsm! {
        machine;
        states Idle, final Sent(text: String);
        events Fill(&mut Vec<u8>), Send { text: String, limit: usize };
        Idle + Fill(bytes) try {
            bytes.push(1);
            bytes.len() > 5
        } => Sent(String::new());
        Idle + Fill(bytes) do bytes.push(2);
        Idle + Send { mut text, limit } try {
            text.push('!');
            text.len() > limit
        } => Sent(text);
    }
    let (mut machine, mut bytes) = (Machine::new(), Vec::new());
    machine.handle(Event::Fill(&mut bytes));
    assert_eq!(bytes, [1, 2]);
    let rejected = machine.try_handle(Event::Send { text: "a".into(), limit: 2 }).unwrap_err();
    machine.handle(rejected.event);
    assert_eq!(machine.state_data().text.unwrap(), "a!!");
}

#[test]
fn a_panic_in_an_attempt_leaves_the_states_as_they_were() {
    fsm! {
        machine(fails: bool);
        states Idle(n: u8 = 1), final Run;
        Idle + Go try {
            *n += 1;
            assert!(!fails, "no");
        } => Run;
    }
    let mut machine = Machine::default();
    assert_eq!(panic_of(|| machine.handle(Event::Go, true)), "no");
    assert_eq!((machine.is_poisoned(), machine.state_data().n), (false, Some(&2)));
    assert!(machine.handle(Event::Go, false));
}

#[test]
fn a_typed_call_takes_an_attempt_to_be_able_to_fail() {
    fsm! {
        machine(log: &mut impl std::fmt::Write);
        states Idle, final Run;
        Idle + Go try let Ok(done) = write!(log, "go") => Run do Vec::new().push(done);
    }
    let log = &mut String::new();
    let run: Result<machine::Run, _> = Machine::new_typed(log).go(log);
    assert!(run.is_ok() && log == "go");
    let row = Machine::TABLE.rows().next().unwrap();
    assert_eq!(row.to_string(), r#"Idle + Go try let Ok(done) = write!(log, "go") => Run do Vec::new().push(done)"#);
}

#[test]
fn later_clauses_give_a_binding_its_type_in_can_too() {
    fsm! {
        machine(log: &mut Log);
        error std::fmt::Error;
        states Idle, Masked(mask: u64);
        events Go, Text(String), Try(&str), Back(u16);
        Idle + Go if let mask = 1 << 31 && mask > 0 => Masked(mask);
        Idle + Text(text) if let Ok(mask) = text.parse() => Masked(mask) do log.note((self.ticks(), text).1);
        Idle + Try(text) if let Ok(n) = text.parse() try u8::is_power_of_two(n) raise Go;
        Masked + Text(text) if let Ok(n) = text.parse() raise Back(n);
        Masked + Back => Idle;
    }
    let log = &mut Log::default();
    let mut machine = Machine::new(log).unwrap();
    assert!(machine.can(&Event::Go, log) && machine.can(&Event::Text("4294967296".into()), log));
    assert!(machine.can(&Event::Try("128"), log) && !machine.can(&Event::Try("256"), log));
    assert_eq!((machine.handle(Event::Go, log), machine.state_data().mask), (Ok(true), Some(&(1 << 31))));
    assert!(machine.can(&Event::Text("65535".into()), log) && !machine.can(&Event::Text("65536".into()), log));
}

#[test]
fn an_action_changes_the_data_that_a_binding_guard_has_read() {
    fsm! {
        #[fsm(allow(dead_end))]
        states Idle(seen: Vec<u8> = vec![1]);
        Idle + Go if let Some(last) = seen.last().copied() try let Some(next) = last.checked_add(1) do seen.push(next);
    }
    let mut machine = Machine::new();
    assert!(machine.can(&Event::Go) && machine.handle(Event::Go));
    assert_eq!(machine.state_data().seen.unwrap(), &[1, 2]);
}

#[test]
fn a_binding_gets_its_type_from_an_async_action_and_a_parameter_of_unnamed_type() {
    fsm! {
        async machine(out: &mut impl Extend<u8>, is_wanted: impl Fn(u8) -> bool + Copy);
        #[fsm(allow(dead_end))]
        states Reading;
        events Text(&str);
        Reading + Text(text) if let Ok(n) = text.parse() try is_wanted(n) do out.extend([async { n }.await]);
    }
    let (out, is_odd) = (&mut Vec::new(), |n| n % 2 == 1);
    pollster::block_on(async {
        let mut machine = Machine::new(out, is_odd).await;
        assert!(!machine.can(&Event::Text("257"), out, is_odd));
        for text in ["1", "2", "255"] {
            machine.handle(Event::Text(text), out, is_odd).await;
        }
    });
    assert_eq!(*out, [1, 255]);
}

#[test]
fn a_bound_lock_is_held_in_the_action_and_free_when_the_target_is_entered() {
    fsm! {
        machine(lock: &Mutex<u8>, log: &mut Log);
        states Idle, Busy;
        * + Hold try let Ok(_held) = lock.try_lock() => Busy do log.note(lock.try_lock().is_ok());
        * + Use if let Ok(mut held) = lock.try_lock() => Busy do *held += 1;
        * + Choose if let Ok(held) = lock.try_lock() => match *held {
            0 => Idle,
            _ => Busy,
        };
        Busy + Rest => Idle;
        Busy + enter do log.note(lock.try_lock().is_ok());
    }
    let (lock, log) = (&Mutex::new(0), &mut Log::default());
    let mut machine = Machine::new(lock, log);
    for (event, noted) in [(Event::Hold, "false, true"), (Event::Use, "true"), (Event::Choose, "true")] {
        assert!(machine.handle(event, lock, log) && machine.handle(Event::Rest, lock, log));
        assert_eq!(log.take(), noted);
    }
}

#[test]
fn each_link_of_an_attempt_may_give_nothing() {
    fsm! {
        machine(log: &mut Log);
        states Idle, Sent(id: u8);
        events Plain(bool), Bound(u8), Early, Later;
        Idle + Plain(is_up) try log.note("a") && is_up && log.note("b");
        Idle + Bound(id) try let Some(id) = id.checked_add(1) && log.note(id) => Sent(id);
        Idle + Early try let Some(id) = {
            if log.take().is_empty() {
                return true;
            }
            Some(1)
        } => Sent(id);
        Sent + Later try todo!() => Idle;
    }
    let log = &mut Log::default();
    let mut machine = Machine::new(log);
    assert!(!machine.handle(Event::Early, log), "it has bound nothing");
    assert!(!machine.handle(Event::Plain(false), log) && machine.handle(Event::Plain(true), log));
    assert!(!machine.handle(Event::Bound(255), log) && machine.handle(Event::Bound(6), log));
    assert_eq!(log.take(), "a, a, b, 7");
    assert_eq!(panic_of(|| machine.handle(Event::Later, log)), "not yet implemented");
}

#[test]
fn an_attempt_changes_one_field_while_it_reads_in_another() {
    fsm! {
        #[fsm(allow(dead_end))]
        states Idle;
        events Add(&mut Vec<u8>, Option<u8>), Grow { text: String, by: (char, u8), out: &mut String };
        Idle + Add(list, Some(n)) try n > 0 && list.push(n);
        Idle + Grow { ref mut text, by: (letter, 1), .. } try text.push(letter) && false;
        Idle + Grow { text, out, .. } do *out = text;
    }
    let (mut machine, mut list, mut out) = (Machine::new(), Vec::new(), String::new());
    assert!(!machine.handle(Event::Add(&mut list, Some(0))) && machine.handle(Event::Add(&mut list, Some(3))));
    machine.handle(Event::Grow { text: "a".into(), by: ('b', 1), out: &mut out });
    assert_eq!((list, out.as_str()), (vec![3], "ab"));
}

#[test]
fn an_exit_hook_that_binds_runs_while_a_match_target_borrows() {
    struct World {
        names: Vec<String>,
        spare: Vec<u8>,
    }
    fsm! {
        machine(world: &mut World, log: &mut Log);
        states Idle(seen: Vec<u8> = vec![4]), final Gone;
        Idle + Go => match (world.names.first(), seen.first()) {
            (Some(name), Some(id)) => Gone do log.note(format!("{name} {id}")),
            _ => stay,
        };
        Idle + exit if let Some(id) = seen.first().copied() do log.note(id);
        Idle + exit try let Some(id) = world.spare.pop() do log.note(id);
    }
    let (world, log) = (&mut World { names: vec!["wolf".into()], spare: vec![9] }, &mut Log::default());
    Machine::new(world, log).handle(Event::Go, world, log);
    assert_eq!(log.take(), "4, 9, wolf 4");
}
