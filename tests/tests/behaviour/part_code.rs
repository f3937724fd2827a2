//! Every form of a row's Rust works in a part, and in a part within a part.

use std::num::ParseIntError;

use fsm_core::fsm;

use crate::{Log, ms};

#[derive(Debug, PartialEq)]
enum Problem {
    Number(ParseIntError),
    Refused,
}

impl From<ParseIntError> for Problem {
    fn from(error: ParseIntError) -> Self {
        Self::Number(error)
    }
}

#[derive(Debug, PartialEq)]
struct Outer(Problem);

impl From<Problem> for Outer {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

fn halve(number: u32) -> Option<u32> {
    number.is_multiple_of(2).then_some(number / 2)
}

trait IntoReady: Sized {
    fn into_ready(self) -> std::future::Ready<Self> {
        std::future::ready(self)
    }
}

impl<T> IntoReady for T {}

fn at_once<T>(value: T) -> T {
    value
}

fn awaited<T>(future: impl Future<Output = T> + Send) -> T {
    pollster::block_on(future)
}

/// The same rows and the same test, for a part that is used directly and through another.
macro_rules! reading {
    ($module:ident, $used:ident, $run:ident $(, $async:ident, $await:ident)?) => {
        mod $module {
            use super::*;

            fsm! {
                $($async)? part Reading(log: &mut Log, limit: u32);
                error Problem;
                states Waiting, Holding(word: String, count: u32 = limit);
                events Line(&str), Pair { left: u32, right: String }, Swap(&mut u32), Echo(String), Pick(u32), Drop, Wait(u32);

                Waiting + Line(text) if let Some(rest) = text.strip_prefix("#") && !rest.is_empty()
                    try let Some(half) = halve(rest.parse::<u32>()? + text.len() as u32) $(.into_ready().$await)?
                    => Holding(rest.to_owned(), half) do log.note(format!("{half} {word} {text}"));
                Waiting + Line(_) => reject(Problem::Refused);
                Waiting + Wait(n) if let Some(m) = n.checked_sub(1) => defer for ms(u64::from(m + n));
                Waiting + Pair { right, left: 1..=9 } if right.len() > 1 => Holding(right);
                * + Swap(place) try { *place += limit; *place > 100 } do *place = 0;
                * + Echo(text) do log.note(text);
                Holding + Drop => Waiting raise Echo(word);
                Holding + Wait(n) do log.note(n);
                Holding + Pick(index) => match word.get(index as usize..) {
                    Some("") => Waiting do log.note(index),
                    Some(rest) if rest.len() > 1 => stay do log.note(rest) raise Echo(rest.to_uppercase()),
                    Some(last) => Holding(last.to_owned()),
                    None => stay do Err(Problem::Refused)?,
                } do log.note(self.is_in(ReadingState::Holding));
                Holding + exit if let Some(first) = word.chars().next() try *count > 0 do log.note(first);
                Holding + update(dt) do *count += dt.as_secs() as u32;
                Holding + tick(dt) try let Ok(n) = word.parse::<u64>() => match n.checked_sub(dt.as_secs()) {
                    Some(left) => Holding(format!("{left}"), left as u32) do log.note(n),
                    None => Waiting,
                };
            }

            fsm! {
                $($async)? part Wrapped(log: &mut Log, limit: u32);
                error Problem;
                use Reading(log, limit);
            }

            fsm! {
                $($async)? machine(log: &mut Log);
                error Outer;
                use $used(log, 7);
            }

            #[test]
            fn bindings_get_from_the_guard_through_the_attempt_to_the_action() {
                let log = &mut Log::default();
                let mut machine = $run(Machine::new(log)).unwrap();
                assert_eq!($run(machine.handle(Event::Line("#4"), log)), Ok(true));
                assert_eq!((machine.state_data().count, log.take()), (Some(&3), "3 4 #4".into()));
                assert_eq!($run(machine.handle(Event::Drop, log)), Ok(true));
                assert_eq!(log.take(), "4, 4");
            }

            #[test]
            fn errors_convert_into_the_hosts() {
                let log = &mut Log::default();
                let mut machine = $run(Machine::new(log)).unwrap();
                assert!(machine.can(&Event::Line("#x"), log));
                assert!(matches!($run(machine.handle(Event::Line("#x"), log)), Err(Outer(Problem::Number(_)))));
                assert_eq!($run(machine.handle(Event::Line("#3"), log)), Err(Outer(Problem::Refused)));
                assert_eq!(machine.state(), State::Waiting);
            }

            #[test]
            fn an_attempt_changes_a_payload_and_leaves_it_for_later() {
                let (log, mut place) = (&mut Log::default(), 90);
                let mut machine = $run(Machine::new(log)).unwrap();
                assert_eq!(($run(machine.handle(Event::Swap(&mut place), log)), place), (Ok(false), 97));
                assert_eq!(($run(machine.handle(Event::Swap(&mut place), log)), place), (Ok(true), 0));
            }

            #[test]
            fn arms_borrow_from_data() {
                let log = &mut Log::default();
                let mut machine = $run(Machine::new(log)).unwrap();
                assert_eq!($run(machine.handle(Event::Pair { left: 0, right: "abc".into() }, log)), Ok(false));
                assert_eq!($run(machine.handle(Event::Pair { left: 1, right: "abc".into() }, log)), Ok(true));
                assert_eq!($run(machine.handle(Event::Pick(1), log)), Ok(true));
                assert_eq!(log.take(), "bc, true, BC");
                assert_eq!($run(machine.handle(Event::Pick(9), log)), Err(Outer(Problem::Refused)));
                assert_eq!($run(machine.handle(Event::Pick(2), log)), Ok(true));
                assert_eq!($run(machine.handle(Event::Pick(1), log)), Ok(true));
                assert_eq!((machine.state(), log.take()), (State::Waiting, "true, a, true, c, 1, true".into()));
            }

            #[test]
            fn a_tick_hands_its_time_and_its_bindings_to_an_arm() {
                let log = &mut Log::default();
                let mut machine = $run(Machine::new(log)).unwrap();
                assert_eq!($run(machine.handle(Event::Pair { left: 1, right: "12".into() }, log)), Ok(true));
                assert!($run(machine.tick(ms(5000), log)).is_ok());
                assert_eq!((machine.state_data().count, log.take()), (Some(&7), "1, 12".into()));
            }
        }
    };
}

reading!(direct, Reading, at_once);
reading!(nested, Wrapped, at_once);
reading!(direct_and_async, Reading, awaited, async, await);
reading!(nested_and_async, Wrapped, awaited, async, await);

#[test]
fn hooks_can_change_what_an_awaiting_row_with_bindings_has_used() {
    fsm! {
        async part Adding(total: &mut u32);
        states Open, Shut;
        events Add(u32), Pick(u32);

        Open + Add(a) if let Some(b) = a.checked_add(*total) try let Some(c) = b.checked_mul(2) => Shut do *total = c;
        Shut + Pick(a) if let Some(b) = a.checked_add(1) try let Some(c) = b.checked_mul(2) => match c.checked_sub(5) {
            Some(d) => Open do *total += d + b,
            None => stay,
        };
        * + enter do *total += 100;
    }
    fsm! {
        async machine(total: &mut u32);
        use Adding(total);
    }
    let total = &mut 0;
    let mut machine = awaited(Machine::new(total));
    awaited(machine.handle(Event::Add(1), total));
    assert_eq!(*total, 302);
    awaited(machine.handle(Event::Pick(3), total));
    assert_eq!((machine.state(), *total), (State::Open, 409));
}

#[test]
fn an_awaiting_row_with_bindings_can_take_a_temporary() {
    fsm! {
        async part Adding(total: &mut usize, name: &str);
        events Add(usize);
        * + Add(a) if let Some(b) = a.checked_add(1) try b > name.len() do *total += b * name.len();
    }
    fsm! {
        async machine(total: &mut usize, level: u32);
        states #[fsm(allow(dead_end))] Only;
        use Adding(total, &level.to_string());
    }
    let total = &mut 0;
    let mut machine = awaited(Machine::new(total, 10));
    awaited(machine.handle(Event::Add(4), total, 10));
    assert_eq!(*total, 10);
}

/// Its lifetime is hidden, as that of a game engine's `Commands` often is.
struct Pen<'a>(&'a mut Log);

#[test]
fn what_is_bound_can_borrow_for_a_lifetime_of_the_part() {
    fsm! {
        part Looking<'a>(names: &'a [String], pen: &mut Pen);
        * + Look if let Some(first) = names.first() do pen.0.note(first);
    }
    fsm! {
        machine(names: &Vec<String>, pen: &mut Pen);
        states #[fsm(allow(dead_end))] Only;
        use Looking(names, pen);
    }
    let log = &mut Log::default();
    Machine::default().handle(Event::Look, &vec!["Ada".to_owned()], &mut Pen(log));
    assert_eq!(log.take(), "Ada");
}

#[test]
fn a_shared_argument_is_free_again_when_hooks_run() {
    fsm! {
        part Chasing(log: &Log);
        states Near(lines: usize);
        * + See if let Some(count) = log.0.len().checked_sub(1) => Near(count);
    }
    fsm! {
        machine(log: &mut Log);
        states Far;
        #[fsm(allow(dead_end))]
        use Chasing(log);
        Far + enter | exit do log.note("far");
    }
    let log = &mut Log::default();
    let mut machine = Machine::new(log);
    machine.handle(Event::See, log);
    assert_eq!((machine.state_data().lines, log.take()), (Some(&0), "far, far".into()));
}

#[test]
fn parameters_can_be_generic_or_dyn() {
    fsm! {
        part Writing<T: std::fmt::Display>(out: &mut impl std::fmt::Write, other: &mut dyn std::fmt::Write, value: T);
        * + One if let Some(n) = Some(1) try write!(out, "{n}").is_ok() do write!(other, "{value}{n}").unwrap();
    }
    fsm! {
        machine<W: std::fmt::Write>(out: &mut W, other: &mut String);
        states #[fsm(allow(dead_end))] Only;
        use Writing(out, other, 'x');
    }
    let (mut out, mut other) = (String::new(), String::new());
    Machine::default().handle(Event::One, &mut out, &mut other);
    assert_eq!((&*out, &*other), ("1", "x1"));
}

#[test]
fn an_argument_can_be_a_closure() {
    fsm! {
        part Generic<F>(likes: F, sum: &mut u32) where F: Fn(u32) -> bool;
        events Offer(u32);
        * + Offer(n) if likes(n) do *sum += n;
    }
    fsm! {
        part Dynamic(likes: &dyn Fn(u32) -> bool, sum: &mut u32);
        events Offer(u32);
        * + Offer(n) if let Some(half) = Some(n / 2) && likes(half) do *sum += half + u32::from(likes(n));
    }
    fsm! {
        machine(sum: &mut u32, limit: u32);
        states #[fsm(allow(dead_end))] Only;
        use Generic(|n| n < limit, sum);
        use Dynamic(&|n| n > limit, sum);
    }
    let (mut machine, mut sum) = (Machine::default(), 0);
    let sums = [3, 8, 20].map(|n| {
        machine.handle(Event::Offer(n), &mut sum, 5);
        sum
    });
    assert_eq!(sums, [3, 3, 14]);
}

#[test]
fn a_parts_exit_hook_runs_while_the_hosts_match_borrows() {
    struct Scene {
        log: Log,
        names: Vec<String>,
    }
    fsm! {
        part Leaving(log: &mut Log);
        * + exit if log.0.is_empty() do log.note("left");
    }
    fsm! {
        machine(scene: &mut Scene);
        states Start, final Named(length: usize);
        use Leaving(&mut scene.log);
        Start + Go => match scene.names.first() {
            Some(name) => Named(name.len()),
            None => stay,
        };
    }
    let scene = &mut Scene { log: Log::default(), names: vec!["Ada".into()] };
    let mut machine = Machine::default();
    machine.handle(Event::Go, scene);
    assert_eq!((machine.state_data().length, scene.log.take()), (Some(&3), "left".into()));
}

#[test]
fn a_raised_payload_borrows_from_an_argument() {
    fsm! {
        part Greeting(name: &str);
        events Greet, Say(&str);
        * + Greet raise Say(name);
    }
    fsm! {
        machine(name: &str, log: &mut Log);
        states #[fsm(allow(dead_end))] Only;
        events Say(&str);
        use Greeting(name);
        Only + Say(text) do log.note(text);
    }
    let log = &mut Log::default();
    Machine::default().handle(Event::Greet, &String::from("Ada"), log);
    assert_eq!(log.take(), "Ada");
}
