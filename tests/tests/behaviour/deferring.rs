//! `defer`, and its deadlines.

use std::cell::Cell;

use fsm_core::{Reason, fsm};

use crate::{Log, ms, panic_of};

#[test]
fn an_event_can_be_deferred_any_number_of_times() {
    fsm! {
        states A, B, C, D;
        A | B + Pay => defer;
        A + Next => B;
        B + Next => C;
        C + Pay => D;
        D + Undo => C;
    }
    let mut machine = Machine::new();
    assert!([Event::Pay, Event::Next].into_iter().all(|event| machine.can(&event) && machine.handle(event)));
    assert_eq!(format!("{machine:?}"), "Machine { state: B, deferred: [Pay] }");
    machine.handle(Event::Next);
    assert_eq!((machine.state(), machine.deferred().count()), (State::D, 0));

    let machine::outcome::BOnNext::D(paid) = Machine::new_typed().pay().unwrap().next().next() else { panic!() };
    let _: machine::C = paid.undo();
}

fsm! {
    #[fsm(defer = 500)]
    machine Line(out: &mut Vec<u32>);
    states Dialing, Up, final Closed;
    events Send(u32), Ack, Close;
    Dialing + Send => defer;
    Dialing + Ack => Up;
    Up + Send(n) do out.push(n);
    * + Close => Closed;
}

#[test]
fn kept_events_arrive_in_order_and_one_too_many_comes_back() {
    let (mut line, out) = (Line::default(), &mut Vec::new());
    assert!((0..500).all(|n| line.handle(LineEvent::Send(n), out)));
    assert!(!line.can(&LineEvent::Send(500), out));
    let rejected = line.try_handle(LineEvent::Send(500), out).unwrap_err();
    assert_eq!(rejected.reason, Reason::QueueFull);
    line.handle(LineEvent::Ack, out);
    line.handle(rejected.event, out);
    assert_eq!(*out, Vec::from_iter(0..=500));
}

#[test]
fn clearing_restarting_and_finishing_drop_kept_events() {
    let out = &mut Vec::new();
    let ends: [fn(&mut Line, &mut Vec<u32>); 3] =
        [|line, _| line.clear_deferred(), Line::restart, |line, out| _ = line.handle(LineEvent::Close, out)];
    for end in ends {
        let mut line = Line::default();
        line.handle(LineEvent::Send(1), out);
        assert!(line.deferred().eq(["Send"]));
        end(&mut line, out);
        assert_eq!((line.deferred().count(), out.len()), (0, 0));
    }
}

/// Counts its drops.
struct Counted<'a>(&'a Cell<u32>);

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() + 1);
    }
}

#[test]
fn each_kept_payload_is_dropped_once() {
    fsm! {
        #[fsm(defer = 2)]
        machine<'a>;
        states Busy, Idle;
        events Job(Counted<'a>), Note(&str), Flip;
        #[fsm(allow(unused))]
        Busy + Job => defer;
        Busy + Flip | Note => Idle;
        Idle + Flip => Busy;
    }
    let (drops, mut machine) = (&Cell::new(0), Machine::new());
    let kept = [(); 3].map(|()| machine.handle(Event::Job(Counted(drops))));
    assert_eq!((kept, drops.get()), ([true, true, false], 1));
    machine.handle(Event::Note(&String::from("no row takes them")));
    assert_eq!((machine.deferred().count(), drops.get()), (0, 3));
}

fsm! {
    machine Gate(open: &Cell<bool>, log: &mut Log);
    states Shut, Through;
    events Pass(u8), Back;
    Shut + Pass(0) if open.get() => Through;
    Shut + Pass(n) if {
        assert!(n != 9 || !open.replace(false), "nine");
        open.get()
    } do log.note(n);
    Shut + Pass => defer;
    Through + Back => Shut;
}

#[test]
fn no_event_overtakes_a_kept_one_whose_guard_now_holds() {
    let (mut gate, open, log) = (Gate::default(), &Cell::new(false), &mut Log::default());
    gate.handle(GateEvent::Pass(1), open, log);
    open.set(true);
    gate.handle(GateEvent::Pass(2), open, log);
    assert_eq!(log.take(), "1, 2");
}

#[test]
fn a_typed_rejection_tells_where_a_kept_event_has_led() {
    let (open, log) = (&Cell::new(false), &mut Log::default());
    let Ok(gate::outcome::ShutOnPass::Shut(shut)) = Gate::new_typed(open, log).pass(0, open, log) else { panic!() };
    open.set(true);
    assert!(matches!(shut.pass(1, open, log).unwrap_err().state, GateTyped::Through(_)));
}

#[test]
fn a_kept_event_outlasts_a_panic_in_its_guard() {
    let (mut gate, open, log) = (Gate::default(), &Cell::new(false), &mut Log::default());
    gate.handle(GateEvent::Pass(9), open, log);
    open.set(true);
    assert_eq!(panic_of(|| gate.handle(GateEvent::Back, open, log)), "nine");
    assert!(gate.deferred().eq(["Pass"]));
}

#[test]
fn a_typed_call_leaves_alone_what_a_panic_has_left_kept() {
    fsm! {
        machine(fails: bool);
        states A, B, final C;
        A + Pay => defer;
        A + Next => B raise Check;
        B + Check do assert!(!fails, "no");
        B + Pay => C;
    }
    let mut machine = Machine::default();
    machine.handle(Event::Pay, false);
    assert_eq!(panic_of(|| machine.handle(Event::Next, true)), "no");
    let still: machine::B = machine::B::try_from(machine).unwrap().check(false);
    let mut machine = Machine::from(still);
    machine.handle(Event::Check, false);
    assert_eq!(machine.state(), State::C);
}

#[test]
fn an_event_is_offered_again_only_where_it_was_kept() {
    fsm! {
        machine(log: &mut Log);
        #[fsm(allow(dead_end))]
        states parallel All { One { A, B }, Two { X, Y }, Three };
        events Say(String), Left, Right;
        Three + Say(text) do log.note(text + "3");
        A | X + Say => defer;
        B + Say(text) do log.note(text + "1");
        Y + Say(text) do log.note(text + "2");
        A + Left => B;
        X + Right => Y;
    }
    let (mut machine, log) = (Machine::default(), &mut Log::default());
    for (event, expected, kept) in [(Event::Say("a".into()), "a3", 1), (Event::Right, "a2", 1), (Event::Left, "a1", 0)]
    {
        machine.handle(event, log);
        assert_eq!((log.take().as_str(), machine.deferred().count()), (expected, kept));
    }
}

#[test]
fn an_event_that_is_both_taken_and_kept_cannot_go_round_for_ever() {
    fsm! {
        machine(count: &mut u32);
        states parallel P { A, B }, parallel Q { X, Y };
        A + Go do *count += 1 raise Over;
        Y + Go do *count += 1 raise Back;
        B | X + Go => defer;
        P + Over => Q;
        Q + Back => P;
    }
    let (mut machine, mut count) = (Machine::default(), 0);
    machine.handle(Event::Go, &mut count);
    assert_eq!((count, machine.deferred().count()), (2, 1));
}

#[test]
fn an_event_whose_attempt_fails_keeps_its_place_and_holds_up_its_like() {
    fsm! {
        machine(room: &mut u8, log: &mut Log);
        error &'static str;
        states Down, Up;
        events Send(u8), Flip, Ping;
        Down + Send => defer;
        Up + Send(n) try *room = room.checked_sub(1).ok_or("full")? do log.note(n);
        Up + Ping do log.note("ping");
        Down + Flip => Up;
        Up + Flip => Down;
    }
    let (mut machine, room, log) = (Machine::default(), &mut 1, &mut Log::default());
    let results = [Event::Send(1), Event::Send(2), Event::Flip, Event::Send(3)].map(|it| machine.handle(it, room, log));
    assert_eq!(results, [Ok(true), Ok(true), Err("full"), Err("full")]);
    assert_eq!(machine.handle(Event::Ping, room, log), Err("full"));
    *room = 9;
    assert_eq!(machine.handle(Event::Send(4), room, log), Ok(true));
    assert_eq!(log.take(), "1, ping, 2, 3, 4");
}

fsm! {
    #[fsm(defer = 2)]
    machine Fighter(window: u32);
    states Jab, Cross, Stunned;
    events Punch, Kick(u64), Hit;
    Jab + Punch if self.ticks() >= 4 => Cross;
    Jab + Punch => defer for window ticks;
    Jab + Kick(millis) => defer for ms(millis);
    Jab + Hit => push Stunned;
    Jab + after(100ms) => Cross;
    Cross + Kick => Jab;
    Stunned + Hit => pop;
    Stunned + * => defer;
}

#[test]
fn a_deadline_in_ticks_falls_after_the_round_of_its_last_tick() {
    for (window, state) in [(3, FighterState::Jab), (4, FighterState::Cross)] {
        let mut fighter = Fighter::default();
        fighter.handle(FighterEvent::Punch, window);
        (0..4).for_each(|_| _ = fighter.tick(ms(1), 99));
        assert_eq!((fighter.state(), fighter.deferred().count()), (state, 0));
    }
}

#[test]
fn a_deadline_in_time_falls_after_the_timers_of_its_instant() {
    for (millis, state) in [(99, FighterState::Cross), (100, FighterState::Jab)] {
        let mut fighter = Fighter::default();
        fighter.handle(FighterEvent::Kick(millis), 0);
        assert_eq!(fighter.time_to_next_timer(), Some(ms(millis)));
        fighter.tick(ms(150), 0);
        assert_eq!((fighter.state(), fighter.deferred().count()), (state, 0));
    }
}

#[test]
fn a_deadline_stands_still_under_a_plain_defer() {
    let mut fighter = Fighter::default();
    fighter.handle(FighterEvent::Kick(30), 0);
    fighter.tick(ms(10), 0);
    fighter.handle(FighterEvent::Hit, 0);
    fighter.tick(ms(500), 0);
    assert_eq!(fighter.time_to_next_timer(), None);
    fighter.handle(FighterEvent::Hit, 0);
    assert_eq!(fighter.time_to_next_timer(), Some(ms(20)));
}

#[test]
fn a_new_press_replaces_a_kept_one_even_without_room() {
    let mut fighter = Fighter::default();
    let events = [FighterEvent::Punch, FighterEvent::Kick(50), FighterEvent::Punch, FighterEvent::Kick(50)];
    assert_eq!(events.map(|event| fighter.handle(event, 2)), [true, true, true, false]);
    assert!(fighter.deferred().eq(["Kick", "Punch"]));
}

#[test]
fn finishing_drops_kept_events_before_a_transition_hook_can_panic() {
    fsm! {
        states Open, Ending, final Closed;
        #[fsm(allow(unused))]
        Open + Keep | End => defer;
        Open + Go => Ending;
        Ending + End => Closed;
        * + transition(t) do assert!(t.to() != State::Closed, "closed");
    }
    let mut machine = Machine::new();
    assert!(machine.handle(Event::End) && machine.handle(Event::Keep));
    assert_eq!(panic_of(|| machine.handle(Event::Go)), "closed");
    assert_eq!((machine.is_finished(), machine.deferred().count()), (true, 0));
}

#[test]
fn a_region_that_has_fired_for_a_kept_event_does_not_get_it_again_after_a_panic() {
    fsm! {
        machine(log: &mut Log);
        #[fsm(allow(dead_end))]
        states parallel Both { Left { Waiting }, Right { Shut, Open } };
        Waiting | Shut + Ping => defer;
        Shut + Unlock => Open;
        Open + Ping do {
            log.note("ping");
            panic!("cut short")
        };
    }
    let log = &mut Log::default();
    let mut machine = Machine::new(log);
    machine.handle(Event::Ping, log);
    assert_eq!(panic_of(|| machine.handle(Event::Unlock, log)), "cut short");
    assert!(!machine.handle(Event::Unlock, log) && machine.deferred().eq(["Ping"]));
    assert_eq!(log.take(), "ping");
}

#[test]
fn a_region_that_defers_nothing_can_still_free_a_kept_event() {
    fsm! {
        #[fsm(allow(dead_end))]
        states parallel Both { Net, Door { Shut, Open }, Lamp { Dark, Lit } };
        Net except Open + Ping => defer;
        Net + Ping => stay;
        Shut + Unlock => Open;
        Dark + Light => Lit;
    }
    let mut machine = Machine::new();
    assert!(machine.handle(Event::Ping) && machine.handle(Event::Light) && machine.deferred().eq(["Ping"]));
    assert!(machine.handle(Event::Unlock));
    assert_eq!(machine.deferred().count(), 0);
}

#[test]
fn a_typed_call_allows_for_a_defer_in_a_region_that_it_leaves() {
    fsm! {
        #[fsm(defer = 1, allow(dead_end))]
        machine;
        states parallel Both { Left, Right }, Between, Served;
        Left + Go => Between;
        #[fsm(allow(unused))]
        Right + Go | Wait => defer;
        Between + Go => Served;
    }
    let Ok(machine::outcome::LeftOnGo::Served(_)) = Machine::new_typed().go() else { panic!() };

    let mut full = Machine::new();
    full.handle(Event::Wait);
    let Typed::Left(left) = full.into_typed() else { panic!() };
    assert_eq!(left.go().err().map(|rejected| rejected.reason), Some(Reason::QueueFull));
}

#[test]
fn a_row_whose_scrutinee_fails_starts_no_round() {
    fsm! {
        machine(asked: &Cell<u32>, outcome: Result<(), ()>);
        error ();
        states Idle, OnTick, OnEvent, OnTimer, OnRaised, Served;
        Served + Job => Idle;
        * + Job if asked.replace(asked.get() + 1) < 99 => defer;
        Idle + Tick => OnTick;
        Idle + Event => OnEvent;
        Idle + Timer => OnTimer;
        Idle + Raised => OnRaised;
        OnTick + tick => match outcome? {
            () => Served,
        };
        OnEvent | OnRaised + Go => match outcome? {
            () => Served,
        };
        OnTimer + every(1 ticks) => match outcome? {
            () => Served,
        };
        OnRaised + update raise Go;
    }
    let rounds = |start: Event, call: &dyn Fn(&mut Machine, &Cell<u32>) -> bool| {
        let (mut machine, asked) = (Machine::default(), Cell::new(0));
        machine.handle(start, &asked, Err(())).unwrap();
        machine.handle(Event::Job, &asked, Err(())).unwrap();
        asked.set(0);
        assert!(call(&mut machine, &asked), "the call returns the error");
        asked.get()
    };
    // Each call has one round of its own.
    for start in [Event::Tick, Event::Timer, Event::Raised] {
        assert_eq!(rounds(start, &|machine, asked| machine.tick(ms(1), asked, Err(())).is_err()), 1, "{start}");
    }
    assert_eq!(rounds(Event::Event, &|machine, asked| machine.handle(Event::Go, asked, Err(())).is_err()), 1);
}
