use std::time::Duration;

use fsm_core::fsm;

use crate::{Log, ms};

#[test]
fn a_tick_updates_then_fires_times_then_counts_then_tick_rows() {
    fsm! {
        machine(log: &mut Log);
        states A, final B;
        A + tick => B do log.note("tick row");
        A + after(1 ticks) do log.note("counted");
        A + after(5ms) do log.note(format!("timer at {:?} in tick {}", self.elapsed(), self.ticks()));
        A + update(dt) do log.note(format!("update {dt:?} at {:?} in tick {}", self.elapsed(), self.ticks()));
    }
    let log = &mut Log::default();
    assert!(Machine::default().tick(ms(8), log).fired());
    assert_eq!(log.take(), "update 8ms at 8ms in tick 0, timer at 5ms in tick 1, counted, tick row");
}

fsm! {
    machine Ring(laps: &mut u64);
    states A, B, C;
    A + after(100ms) => B;
    B + after(100ms) => C;
    C + after(100ms) => A do *laps += 1;
}

#[test]
fn an_hour_of_frames_does_not_drift_and_equals_one_long_tick() {
    let (frame, frames) = (Duration::from_secs(1) / 60, 60 * 3600);
    let (mut short, mut long, mut laps) = (Ring::default(), Ring::default(), [0; 2]);
    (0..frames).for_each(|_| _ = short.tick(frame, &mut laps[0]));
    long.tick(frame * frames, &mut laps[1]);
    let nanos = (frame * frames).as_nanos() as u64;
    assert_eq!(laps, [nanos / 300_000_000; 2]);
    assert_eq!([short.elapsed(), long.elapsed()], [Duration::from_nanos(nanos % 100_000_000); 2]);
}

#[test]
fn after_a_million_timers_the_rest_is_unspent() {
    let (mut ring, mut laps) = (Ring::default(), 0);
    let ticked = ring.tick(Duration::MAX, &mut laps);
    assert_eq!((laps, ticked.unspent()), (333_333, Duration::MAX - ms(100_000_000)));
    assert_eq!(ring.tick(Duration::ZERO, &mut laps), fsm_core::Ticked::default());
}

#[test]
fn clocks_saturate_and_timers_still_run() {
    fsm! {
        states A, final B;
        A + after(1s) if self.ticks() > 2 => B;
    }
    let mut machine = Machine::new();
    machine.tick(Duration::MAX);
    machine.tick(Duration::MAX);
    assert_eq!((machine.elapsed(), machine.ticks()), (Duration::MAX, 2));
    assert!(machine.tick(Duration::MAX).fired());
}

#[test]
fn a_timer_dies_on_exit() {
    fsm! {
        states A, Away, final B;
        A + after(1s) => B;
        A + Leave => Away;
        Away + Return => A;
    }
    let mut machine = Machine::new();
    machine.tick(ms(900));
    machine.handle(Event::Leave);
    machine.handle(Event::Return);
    machine.tick(ms(900));
    assert_eq!(machine.state(), State::A);
}

#[test]
fn a_parents_timer_runs_across_its_children_and_a_wildcard_times_each_leaf() {
    fsm! {
        machine(log: &mut Log);
        states P { A, B }, final End;
        A + Go => B;
        * + after(30ms) do log.note(self.state());
        P + after(55ms) => End;
    }
    let (log, mut machine) = (&mut Log::default(), Machine::default());
    machine.tick(ms(20), log);
    machine.handle(Event::Go, log);
    machine.tick(ms(29), log);
    assert_eq!(log.take(), "");
    machine.tick(ms(6), log);
    assert_eq!((log.take(), machine.state()), ("B".into(), State::End));
}

#[test]
fn timers_due_together_fire_in_table_order_and_only_equal_triggers_compete() {
    fsm! {
        machine(log: &mut Log);
        states A, final B;
        A + after(1s) if false do log.note("refused");
        A + after(1000ms) do log.note("second");
        A + after(1s) if true do log.note("first");
        A + after(1s) do log.note("beaten");
        A + every(1s) => B;
        #[fsm(allow(shadowed))]
        A + after(1_000_000us) do log.note("left by then");
    }
    let log = &mut Log::default();
    Machine::default().tick(ms(1000), log);
    assert_eq!(log.take(), "first, second");
}

#[test]
fn an_after_waits_and_an_every_skips_the_beat() {
    fsm! {
        machine(ready: bool, log: &mut Log);
        #[fsm(allow(dead_end))]
        states A;
        A + after(10ms) if ready do log.note("after");
        A + every(10ms) if ready do log.note(format!("every at {:?}", self.elapsed()));
    }
    let (log, mut machine) = (&mut Log::default(), Machine::default());
    machine.tick(ms(15), false, log);
    machine.tick(ms(1), true, log);
    assert_eq!(log.take(), "after");
    machine.tick(ms(10), true, log);
    assert_eq!(log.take(), "every at 20ms");
}

#[test]
fn an_expression_is_evaluated_once_after_the_enter_hooks() {
    fsm! {
        machine(extra: u32);
        states A(n: u32 = 1), B, final C;
        A + enter do *n += 1;
        A + after(ms((*n + extra).into())) => B;
        B + after(extra ticks) => C;
    }
    let mut machine = Machine::new(3);
    assert_eq!(machine.time_to_next_timer(), Some(ms(5)));
    machine.tick(ms(5), 2);
    assert_eq!((machine.state(), machine.time_to_next_timer()), (State::B, None));
    assert_eq!([(); 2].map(|()| machine.tick(ms(0), 99).fired()), [false, true]);
}

#[test]
fn literals_are_exact_in_every_unit() {
    fsm! {
        states A, B, C, D, final E;
        A + after(1.5min) => B;
        B + after(0.1s) => C;
        C + after(2.5us) => D;
        D + after(7ns) => E;
    }
    let mut machine = Machine::new();
    let times = std::iter::from_fn(|| machine.time_to_next_timer().inspect(|&time| _ = machine.tick(time)));
    assert!(times.map(|time| time.as_nanos()).eq([90_000_000_000, 100_000_000, 2_500, 7]));
}

#[test]
fn tick_rows_are_tried_once_in_a_tick() {
    fsm! {
        states A, B, final C;
        A + tick => B;
        B + tick => C;
    }
    let mut machine = Machine::new();
    machine.tick(ms(1000));
    assert_eq!(machine.state(), State::B);
}

#[test]
fn a_timer_that_is_saved_while_due_fires_after_resuming() {
    fsm! {
        machine(log: &mut Log);
        states A, B;
        A + after(1s) => push B;
        A + every(1s) do log.note("beat");
        B + Back => pop;
    }
    let (log, mut machine) = (&mut Log::default(), Machine::default());
    machine.tick(ms(1500), log);
    machine.handle(Event::Back, log);
    assert_eq!(log.take(), "");
    machine.tick(ms(1), log);
    assert_eq!((log.take(), machine.time_to_next_timer()), ("beat".into(), Some(ms(999))));
}

#[test]
fn a_zero_period_fires_once_a_tick_and_time_still_passes() {
    fsm! {
        machine(log: &mut Log);
        states parallel Both { Gun { Firing, final Empty }, Lamp { #[fsm(allow(dead_end))] Lit } };
        Firing + every(ms(0)) do log.note("shot");
        Firing + after(1s) => Empty;
        Lit + every(ms(0)) => Lit do log.note("again");
        Both + Reset => Both;
    }
    let log = &mut Log::default();
    let mut machine = Machine::new(log);
    for dt in [0, 300] {
        assert_eq!(machine.tick(ms(dt), log).unspent(), ms(0));
        assert_eq!((log.take(), machine.elapsed()), ("shot, again".into(), ms(dt)));
    }
    machine.tick(ms(1000), log);
    assert_eq!((log.take(), machine.state(), machine.elapsed()), ("shot, again".into(), State::Empty, ms(300)));
}

#[test]
fn fifty_milliseconds_take_four_frames_that_are_rounded_down() {
    fsm! {
        states A, final B;
        A + after(50ms) => B;
    }
    for (nanos, frames) in [(16_666_666, 4), (16_666_667, 3)] {
        let (mut machine, frame) = (Machine::new(), std::time::Duration::from_nanos(nanos));
        assert_eq!((1..).find(|_| machine.tick(frame).fired()), Some(frames));
    }
}

#[test]
fn an_after_that_has_fired_stays_spent_through_push_and_pop() {
    fsm! {
        states A, B;
        A + after(1s) => push B;
        B + Back => pop;
    }
    let mut machine = Machine::new();
    assert!(machine.tick(ms(1000)).fired() && machine.handle(Event::Back));
    assert!(!machine.tick(ms(5000)).fired());
}

#[test]
fn a_timer_whose_state_is_saved_and_resumed_in_the_third_step_waits_for_the_next_tick() {
    fsm! {
        machine(log: &mut Log);
        states A, B;
        A + after(1 ticks) => push B raise Back;
        A + every(1 ticks) do log.note("beat");
        B + Back => pop;
    }
    let (log, mut machine) = (&mut Log::default(), Machine::default());
    machine.tick(ms(1), log);
    assert_eq!((machine.state(), log.take()), (State::A, String::new()));
    machine.tick(ms(1), log);
    assert_eq!(log.take(), "beat");
}
