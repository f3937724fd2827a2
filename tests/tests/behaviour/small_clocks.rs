//! A table whose only timers are the `after`s of leaves keeps its time in less room, and a tick that fires nothing
//! does less work. Neither may show.

use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fastrand::Rng;
use fsm_core::fsm;

use crate::{Log, ms};

/// `status` gives a table the ordinary clocks and timers.
macro_rules! twins {
    ($($table:tt)*) => {
        mod small {
            use super::*;
            fsm! { $($table)* }
        }
        mod ordinary {
            use super::*;
            fsm! { #[fsm(status)] $($table)* }
        }
    };
}

fn is_willing(mood: u8) -> bool {
    assert!(mood > 0, "a guard panics");
    mood > 9
}

twins! {
    pub(super) machine(log: &mut Log, mood: u8);
    states Idle, Busy { Short, Instant, Long }, Waits, Spent;

    Idle + Go => Short;
    Idle + Stop => Waits;
    Short + after(1500us) => Instant;
    Instant + after(1ns) => Long;
    Long + after(65535999ms) => Idle;
    Busy + Go => Spent;
    Waits + after(2500ms) if is_willing(mood) => Instant;
    Spent + after(1s) do log.note(self.elapsed().as_nanos());
    Long | Waits | Spent + Stop => Idle;
    * + exit do log.note(format!("{:?} {}", self.elapsed(), self.ticks()));
    * + update do log.note(self.elapsed().as_nanos());
}

fn any_dt(rng: &mut Rng, next_timer: Option<Duration>) -> Duration {
    let (next_timer, nano) = (next_timer.unwrap_or_default(), Duration::from_nanos(1));
    match rng.u8(..24) {
        0 => Duration::ZERO,
        1 => next_timer,
        2 => next_timer.saturating_sub(nano),
        3 => next_timer + nano,
        4 => Duration::MAX - Duration::from_millis(rng.u64(..3_000)),
        5 => Duration::from_secs(1 << rng.u8(..64)),
        6..=9 => Duration::from_nanos(rng.u64(..3_000_000_000)),
        _ => Duration::from_nanos(rng.u64(..400_000_000)),
    }
}

#[test]
fn the_small_form_does_what_the_ordinary_one_does() {
    assert!(size_of::<small::Machine>() <= 20 && size_of::<ordinary::Machine>() > 32);
    let (rng, log, twins_log) = (&mut Rng::with_seed(1), &mut Log::default(), &mut Log::default());
    let (mut small, mut ordinary) = (small::Machine::new(log, 1), ordinary::Machine::new(twins_log, 1));
    for _ in 0..20_000 {
        let (mood, event) = (if rng.u16(..400) == 0 { 0 } else { rng.u8(1..=10) }, rng.usize(..24));
        if let Some(&sent) = small::Event::ALL.get(event) {
            assert_eq!(small.handle(sent, log, mood), ordinary.handle(ordinary::Event::ALL[event], twins_log, mood));
        }
        let dt = any_dt(rng, ordinary.time_to_next_timer());
        assert_eq!(
            catch_unwind(AssertUnwindSafe(|| small.tick(dt, log, mood))).ok(),
            catch_unwind(AssertUnwindSafe(|| ordinary.tick(dt, twins_log, mood))).ok(),
        );
        assert_eq!((format!("{small:?}"), log.take()), (format!("{ordinary:?}"), twins_log.take()));
        assert_eq!((small.elapsed(), small.ticks()), (ordinary.elapsed(), ordinary.ticks()));
        assert_eq!(small.time_to_next_timer(), ordinary.time_to_next_timer());
    }
}

#[test]
fn a_time_too_long_for_the_small_form_is_exact_too() {
    fsm! {
        states A, final B;
        A + after(65536s) => B;
    }
    let mut machine = Machine::new();
    machine.tick(Duration::from_secs(65_535));
    assert_eq!((machine.elapsed().as_secs(), machine.time_to_next_timer()), (65_535, Some(ms(1_000))));
    assert!(machine.tick(ms(1_000)).fired());
}

#[test]
fn a_ring_of_tiny_times_in_the_small_form_runs_into_the_limit() {
    fsm! {
        states A, B, C;
        A + after(1ms) => B;
        B + after(1ns) => C;
        C + after(1ns) => B;
    }
    assert_eq!(Machine::new().tick(ms(3)).unspent(), Duration::from_nanos(1_000_001));
}

fsm! {
    machine Pair;
    states parallel Both { Left { A, B }, Right { C, D } };
    A + after(10s) => B;
    C + Go => D;
    D + after(30ms) => C;
    B + every(3 ticks) => A;
}

#[test]
fn machines_are_equal_however_their_time_was_cut_into_ticks() {
    let after = |millis: [u64; 3]| {
        let mut pair = Pair::new();
        millis.into_iter().for_each(|millis| _ = pair.tick(ms(millis)));
        pair
    };
    let ([one, other], hasher) = ([after([10, 20, 2_000]), after([2_000, 20, 10])], RandomState::new());
    assert_eq!(
        (&one, hasher.hash_one(&one), format!("{one:?}")),
        (&other, hasher.hash_one(&other), format!("{other:?}"))
    );
    assert_ne!(one, after([2_000, 20, 11]));
}

#[test]
fn a_timer_that_starts_between_quiet_ticks_is_on_time_and_leaves_the_others_alone() {
    let mut pair = Pair::new();
    (0..5).for_each(|_| _ = pair.tick(ms(10)));
    pair.handle(PairEvent::Go);
    assert_eq!([(); 4].map(|()| pair.tick(ms(10)).fired()), [false, false, true, false]);
    assert_eq!((pair.elapsed(), pair.time_to_next_timer()), (ms(90), Some(ms(9_910))));
    assert_eq!((1..).find(|_| pair.tick(ms(10)).fired()), Some(991));
    assert_eq!([(); 3].map(|()| pair.tick(ms(10)).fired()), [false, false, true]);
}
