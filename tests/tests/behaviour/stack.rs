use fsm_core::{Reason, fsm};

use crate::{Log, ms};

fsm! {
    #[fsm(stack = 3)]
    machine Game(log: &mut Log);
    states Title, Session { Play(score: u32 = 0), Pause, Options, Dialog, Hurt };
    Title + Start => Play;
    Play + Score do *score += 1;
    Play + after(1s) do log.note("timer");
    Play + Escape => push Pause;
    Pause + Open => push Options;
    Play | Dialog + Talk => push Dialog;
    Session + Hit => push Hurt;
    Pause + Swap => Options;
    Options + Resume => Play;
    Session + Back => pop;
    Session + Quit => Title;
    * + enter do log.note(format!("+{}", self.state()));
    * + exit do log.note(format!("-{}", self.state()));
    * + suspend do log.note(format!("({}", self.state()));
    * + resume do log.note(format!("{})", self.state()));
}

use GameEvent::{Back, Escape, Hit, Open, Quit, Resume, Score, Start, Swap, Talk};

/// The machine after `events`, and what the last of them did.
fn after(events: &[GameEvent]) -> (Game, String) {
    let (log, mut game) = (&mut Log::default(), Game::new(&mut Log::default()));
    for &event in [Start].iter().chain(events) {
        log.take();
        assert!(game.handle(event, log), "{event}");
    }
    (game, log.take())
}

#[test]
fn push_saves_data_and_clocks_and_pop_brings_them_back() {
    let ((mut game, _), log) = (after(&[Score]), &mut Log::default());
    game.tick(ms(600), log);
    game.handle(Escape, log);
    game.tick(ms(5000), log);
    assert_eq!(game.state_data().score, None);
    game.handle(Back, log);
    assert_eq!(log.take(), "(Play, +Pause, -Pause, Play)");
    assert_eq!((game.state_data().score, game.elapsed()), (Some(&1), ms(600)));
    assert_eq!(game.time_to_next_timer(), Some(ms(400)));
}

#[test]
fn leaving_the_parent_discards_the_saved_states_newest_first() {
    assert!(after(&[Escape, Open]).0.stack().eq([GameState::Pause, GameState::Play]));
    let (game, log) = after(&[Escape, Open, Quit]);
    assert_eq!((log.as_str(), game.stack().count()), ("-Options, -Pause, -Play, +Title", 0));
}

#[test]
fn pushing_the_active_state_restarts_it_from_outside_and_stacks_it_from_itself() {
    let (game, log) = after(&[Hit, Hit]);
    assert_eq!((log.as_str(), game.stack().count()), ("-Hurt, +Hurt", 1));
    let (game, log) = after(&[Talk, Talk]);
    assert_eq!((log.as_str(), game.stack().count()), ("(Dialog, +Dialog", 2));
}

#[test]
fn going_to_a_saved_state_discards_it_and_going_to_a_sibling_that_can_pop_does_not() {
    assert_eq!(after(&[Escape, Open, Resume]).1, "-Options, -Pause, -Play, +Play");
    assert!(after(&[Escape, Swap]).0.stack().eq([GameState::Play]));
}

#[test]
fn going_to_a_child_that_cannot_pop_discards_all() {
    fsm! {
        states A, B, C;
        A + Go => push B;
        B + Back => pop;
        B + Go => C;
        C + Go => A;
    }
    let c: machine::C = Machine::new_typed().go().unwrap().go();
    assert_eq!(c.stack().count(), 0);
}

#[test]
fn a_full_or_empty_stack_keeps_the_row_from_matching() {
    let log = &mut Log::default();
    assert_eq!(after(&[]).0.try_handle(Back, log).unwrap_err().reason, Reason::StackEmpty);
    assert_eq!(after(&[Talk; 3]).0.try_handle(Talk, log).unwrap_err().reason, Reason::StackFull);
}

#[test]
fn the_stack_is_checked_before_the_guard_and_holds_eight_by_default() {
    fsm! {
        machine(may_ask: bool);
        states A;
        A + Open if {
            assert!(may_ask);
            true
        } => push A;
        A + Close => pop;
    }
    let mut machine = Machine::default();
    assert!((0..8).all(|_| machine.handle(Event::Open, true)));
    assert!(!machine.handle(Event::Open, false));
}

#[test]
fn pop_uses_the_innermost_stack_that_has_something_and_inner_stacks_are_saved_whole() {
    fsm! {
        states Play { Walk, Talk }, Pause;
        Walk + Greet => push Talk;
        Play + Escape => push Pause;
        Pause + Peek => push Play;
        Play | Pause + Back => pop;
    }
    let mut machine = Machine::new();
    for event in [Event::Greet, Event::Escape, Event::Peek, Event::Greet] {
        assert!(machine.handle(event));
    }
    let states: Vec<State> = std::iter::from_fn(|| machine.handle(Event::Back).then(|| machine.state())).collect();
    assert_eq!(states, [State::Walk, State::Pause, State::Talk, State::Walk]);
}

#[test]
fn less_is_reserved_where_less_is_enough() {
    fsm! {
        machine Once;
        states A(bulk: [u8; 100] = [0; 100]), B;
        A + Go => push B;
        B + Go => pop;
    }
    assert!(size_of::<Once>() < 220);
}

/// Seeds 738, 858 and 1198.
#[test]
fn a_pop_from_beyond_the_parent_does_not_let_a_child_keep_the_stack() {
    fsm! {
        states Play { Stand, Stunned, Fallen }, Paused;
        Stand + Hit => push Stunned;
        Stunned + Hit => Fallen;
        Play + Pause => push Paused;
        * + Back => pop;
    }
    let mut machine = Machine::new();
    machine.handle(Event::Hit);
    assert!(machine.stack().eq([State::Stand]));
    machine.handle(Event::Hit);
    assert_eq!((machine.state(), machine.stack().count()), (State::Fallen, 0));
}

#[test]
fn the_fullest_stack_is_listed_in_order() {
    fsm! {
        #[fsm(stack = 4096)]
        machine;
        states A, B;
        A + Go => push B;
        B + Go => push A;
        * + Back => pop;
    }
    let mut machine = Machine::new();
    while machine.handle(Event::Go) {}
    assert!(machine.stack().eq([State::B, State::A].into_iter().cycle().take(4096)));
}
