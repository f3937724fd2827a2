//! Tables that a `macro_rules!` writes, and macros that a table calls.

use fsm_core::fsm;

use crate::{Log, ms};

#[test]
fn a_fragment_keeps_its_meaning() {
    macro_rules! table {
        ($low:literal, $life:lifetime, $first:expr, $second:expr, $ty:ty) => {
            fsm! {
                machine Gauge<$life>(x: i32, log: &mut Log);
                states Idle(name: &$life str), final Done;
                Idle + Go if matches!(x, $low..=5) && x as $ty < 9 && $low.max(-9i32) < 0 => Done;
                Idle + after(($first * 2) ticks) => Done;
                Idle + after(($second) ticks) do log.note(name);
            }
        };
    }
    table!(-5i32, 'a, 1 + 2, 1 + 2 * 2, i64);
    let log = &mut Log::default();
    let mut gauge = Gauge::new("five", 0, log);
    assert!(gauge.can(&GaugeEvent::Go, -5, log) && !gauge.can(&GaugeEvent::Go, -6, log));
    (0..5).for_each(|_| _ = gauge.tick(ms(1), 0, log));
    assert_eq!((log.take().as_str(), gauge.is_finished()), ("five", false));
    gauge.tick(ms(1), 0, log);
    assert!(gauge.is_finished());
}

#[test]
fn names_from_the_caller_and_from_the_macro_are_kept_apart() {
    macro_rules! table {
        ($guard:expr, $pattern:pat, $value:expr) => {
            fsm! {
                machine Sum;
                states Open(n: u8 = 10), final Shut(total: u8);
                events Add(u8), Close;
                Open + Add($pattern) if $guard && self.is_in(SumState::Open) && *n > $value do *n += $value;
                Open + Close => match 1 { $pattern => Shut(n + $value) };
            }
        };
    }
    table!(self.ticks() == 0, n, n);
    let mut sum = Sum::new();
    assert!(sum.handle(SumEvent::Add(3)) && !sum.handle(SumEvent::Add(13)) && sum.handle(SumEvent::Close));
    assert_eq!(sum.state_data().total, Some(&14));
}

#[test]
fn generated_items_hide_nothing_from_a_macro() {
    const TABLE: u8 = 1;
    struct Step(u8);
    struct DoorView(u8);
    fn drain() -> u8 {
        Step(2).0
    }
    fn pick() -> u8 {
        4
    }
    macro_rules! sum {
        () => {
            TABLE + drain() + pick() + Step(8).0 + DoorView(16).0
        };
    }
    fsm! {
        machine Door(log: &mut Log);
        states Shut, final Open;
        Shut + Go if self.is_in(DoorState::Shut) do log.note(sum!()) raise Next;
        Shut + Next => Open;
    }
    let log = &mut Log::default();
    Door::new(log).handle(DoorEvent::Go, log);
    assert_eq!(log.take(), "31");
}
