//! What a row can say, and what its code can see.

use fsm_core::fsm;

use crate::{Log, ms};

#[test]
fn lists_tags_wildcards_and_except_choose_the_sources() {
    fsm! {
        #[fsm(force)]
        machine;
        states A, B, C, D;
        tag Ends = A | D;
        Ends + One | Two => B;
        * except Ends | B + Two => A;
        B | C + Three => D;
    }
    let accepted = |state| Machine::new_in(state).unwrap().event_names().collect::<Vec<_>>().join(" ");
    assert_eq!(State::ALL.map(accepted), ["One Two", "Three", "Two Three", "One Two"]);
}

#[test]
fn patterns_test_and_bind_the_payload() {
    fsm! {
        machine(log: &mut Log);
        #[fsm(allow(dead_end))]
        states A;
        events Number(u32), Move { x: i32, y: i32 };
        A + Number(0) | Number(100..) do log.note("edge");
        A + Number(n @ ..10) do log.note(n);
        A + Number do log.note("other");
        A + Move { x, y: 0 } do log.note(x);
    }
    let (log, mut machine) = (&mut Log::default(), Machine::default());
    for event in [Event::Number(100), Event::Number(4), Event::Number(50), Event::Move { x: -1, y: 0 }] {
        assert!(machine.handle(event, log));
    }
    assert!(!machine.handle(Event::Move { x: 1, y: 1 }, log));
    assert_eq!(log.take(), "edge, 4, other, -1");
}

#[test]
fn a_guard_binds_a_payload_that_is_not_copy_and_the_action_still_owns_it() {
    fsm! {
        states Quiet, final Said(text: String);
        events Say(String);
        * + Say(words) if words.starts_with('h') => Said(words);
    }
    let mut machine = Machine::new();
    let Event::Say(back) = machine.try_handle(Event::Say("bye".into())).unwrap_err().event;
    assert_eq!(back, "bye");
    machine.handle(Event::Say("hi".into()));
    assert_eq!(machine.state_data().text.unwrap(), "hi");
}

#[test]
fn data_moves_to_the_target_and_the_action_sees_it_there() {
    struct Socket(Vec<u8>);
    fsm! {
        states Connecting(socket: Socket), Connected(socket: Socket), final Closed(sent: Vec<u8>);
        Connecting + Ack => Connected(socket) do socket.0.push(1);
        Connected + Send do socket.0.push(2);
        Connected + Close => Closed(socket.0);
    }
    let closed = Machine::new_typed(Socket(vec![0])).ack().send().close();
    assert_eq!(closed.state_data().sent, &[0, 1, 2]);
}

#[test]
fn each_member_of_a_list_has_its_own_data() {
    fsm! {
        states A(n: u8 = 1), B(n: u8 = 2), final C(n: u8);
        A + Next => B;
        A | B + Go => C(n * 10);
    }
    assert_eq!(*Machine::new_typed().go().state_data().n, 10);
    assert_eq!(*Machine::new_typed().next().go().state_data().n, 20);
}

#[test]
fn a_target_gives_an_ancestors_data_and_defaults_see_it() {
    fsm! {
        machine(bonus: u32);
        states Menu, Level(number: u32) { Intro, Play(goal: u32 = *number * 10 + bonus) };
        Menu + Start => Level(1);
        Menu + Skip => Level(3) { Play };
        Level + Quit => Menu;
    }
    let play: machine::Play = Machine::new_typed(0).skip(5);
    assert_eq!((*play.state_data().number, *play.state_data().goal), (3, 35));
}

#[test]
fn return_ends_only_its_own_guard_or_action() {
    fsm! {
        machine(log: &mut Log);
        states A, final B;
        A + Go if {
            if log.0.is_empty() {
                return true;
            }
            false
        } => B do {
            if log.0.is_empty() {
                return;
            }
            log.note("no")
        } raise Go2;
        B + enter do log.note("entered");
    }
    let log = &mut Log::default();
    Machine::default().handle(Event::Go, log);
    assert_eq!(log.take(), "entered");
}

#[test]
fn a_match_picks_the_outcome_and_the_arms_effects_come_first() {
    fsm! {
        machine(log: &mut Log);
        states A(tries: u8 = 0), final Good(n: u8), final Bad;
        events Try(&'static str), ByArm, ByRow;
        A + Try(text) => match {
            *tries += 1;
            text.parse::<u8>()
        } {
            Ok(n) if n > 0 => Good(n + tries),
            Ok(_) => Bad,
            Err(_) => stay do log.note("arm") raise ByArm,
        } do log.note("row") raise ByRow;
        A + ByArm do log.note("by arm");
        A + ByRow do log.note("by row");
    }
    let (log, mut machine) = (&mut Log::default(), Machine::default());
    machine.handle(Event::Try("x"), log);
    assert_eq!(log.take(), "arm, row, by arm, by row");
    machine.handle(Event::Try("5"), log);
    assert_eq!(machine.state_data().n, Some(&7));
}

#[test]
fn every_hook_whose_guard_holds_runs_top_to_bottom() {
    fsm! {
        machine(log: &mut Log);
        states A, final B;
        A + Go => B;
        B + enter do log.note(1);
        B + enter if false do log.note(2);
        * except A + enter if true do log.note(3);
    }
    let log = &mut Log::default();
    Machine::new(log).handle(Event::Go, log);
    assert_eq!(log.take(), "1, 3");
}

#[test]
fn self_shows_the_machine_before_the_row_but_after_it_on_entry() {
    fsm! {
        #[fsm(history = 1)]
        machine(log: &mut Log);
        states A, B;
        A + exit do log.note(self.is_in(State::A));
        A + Go => B do log.note(format!("{} {:?} {}", self.state(), self.elapsed(), self.ticks()));
        B + enter do log.note(format!("{} {:?} {}", self.state(), self.previous(), self.just_entered()));
    }
    let (log, mut machine) = (&mut Log::default(), Machine::default());
    machine.tick(ms(7), log);
    machine.handle(Event::Go, log);
    assert_eq!(log.take(), "true, A 7ms 1, B Some(A) true");
}

#[test]
fn staying_restarts_nothing_and_a_row_to_itself_restarts_all() {
    fsm! {
        #[fsm(clock)]
        machine;
        #[fsm(allow(dead_end))]
        states A(n: u8 = 0);
        A + Stay do *n += 1;
        A + Again => A;
    }
    let mut machine = Machine::new();
    machine.tick(ms(5));
    machine.handle(Event::Stay);
    assert_eq!((machine.elapsed(), machine.state_data().n), (ms(5), Some(&1)));
    machine.handle(Event::Again);
    assert_eq!((machine.elapsed(), machine.state_data().n), (ms(0), Some(&0)));
}
