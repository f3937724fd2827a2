//! A lower-case name in a pattern may be a constant.

#![allow(non_upper_case_globals)]

use fsm_core::fsm;

use crate::panic_of;

const escape: u8 = 53;
const quit: &str = "quit";

fsm! {
    machine Menu;
    states Off, On, Help;
    events Key(u8), Pair { a: u8, b: u8 }, Back;
    Off + Key(escape) => On;
    On + Pair { a: escape, .. } => On;
    Help + Key(escape) => Off;
    On | Help + Key => Help;
    On + Back => Off;
}

#[test]
fn a_constant_is_tested_in_a_table_that_is_otherwise_a_lookup() {
    const AFTER_A_MISS: Option<MenuState> = MenuState::Off.next(&MenuEvent::Key(1));
    assert_eq!((AFTER_A_MISS, MenuState::Off.next(&MenuEvent::Key(53))), (None, Some(MenuState::On)));
    let mut menu = Menu::new();
    assert!(!menu.can(&MenuEvent::Key(1)) && !menu.handle(MenuEvent::Key(1)));
    assert!(menu.handle(MenuEvent::Key(53)));
    assert!(!menu.handle(MenuEvent::Pair { a: 1, b: 53 }) && menu.handle(MenuEvent::Pair { a: 53, b: 1 }));
}

#[test]
fn a_constant_that_does_not_fit_hides_no_later_row() {
    let mut menu = Menu::new();
    assert!([53, 1, 1].into_iter().all(|key| menu.handle(MenuEvent::Key(key))));
    assert_eq!(menu.state(), MenuState::Help);
    assert_eq!(
        [1, 53].map(|key| MenuState::Help.next(&MenuEvent::Key(key))),
        [MenuState::Help, MenuState::Off].map(Some)
    );
}

#[test]
fn a_typed_call_that_was_misled_names_the_constant() {
    let help: menu::Help = Menu::new_typed().key(53).key(1);
    let messages = [
        panic_of(|| Menu::new_typed().key(1)),
        panic_of(|| Menu::new_typed().key(53).pair(1, 1)),
        panic_of(|| help.key(1)),
    ];
    for message in messages {
        assert!(message.contains("takes `escape` in a pattern") && message.contains("write its path"), "{message}");
    }
}

#[test]
fn so_does_one_that_a_raised_event_misled() {
    fsm! {
        states A, B, final C;
        events Go(u8), Key(u8);
        A + Go(mut key) => B do key += 1 raise Key(key);
        B + Key(escape) => C;
    }
    let _: machine::C = Machine::new_typed().go(52);
    assert!(panic_of(|| Machine::new_typed().go(1)).contains("takes `escape`"));
}

#[test]
fn its_path_makes_the_typed_call_a_result() {
    fsm! {
        states Off, final On;
        events Key(u8);
        Off + Key(self::escape) => On;
    }
    assert!(Machine::new_typed().key(1).is_err());
}

#[test]
fn the_bare_match_stays_const_beside_text() {
    fsm! {
        machine Shell;
        states Open, final Closed;
        events Say(&str), Shout(&str, u8), Pair((&str, u8));
        Open + Say(text) | Shout(_text, escape) | Pair((a, mut b)) => Closed;
    }
    const NEXT: [Option<ShellState>; 4] = [
        ShellState::Open.next(&ShellEvent::Say("hi")),
        ShellState::Open.next(&ShellEvent::Shout("hi", 53)),
        ShellState::Open.next(&ShellEvent::Pair(("hi", 1))),
        ShellState::Open.next(&ShellEvent::Shout("hi", 1)),
    ];
    assert_eq!(NEXT.map(|next| next.is_some()), [true, true, true, false]);
}

#[test]
fn a_text_constant_is_tested_by_the_machine_and_refused_by_the_bare_match() {
    fsm! {
        machine Shell;
        states Open, final Closed;
        events Say(&str), Bye;
        Open + Say(quit) | Bye => Closed;
    }
    assert_eq!(["hi", "quit"].map(|word| Shell::new().handle(ShellEvent::Say(word))), [false, true]);
    assert_eq!(ShellState::Open.next(&ShellEvent::Bye), Some(ShellState::Closed));
    assert!(panic_of(|| ShellState::Open.next(&ShellEvent::Say("hi"))).contains("with the constant `quit`"));
}

#[test]
fn a_table_that_needs_no_binding_accepts_patterns_that_rust_would_not() {
    fsm! {
        states A, final B;
        events Hit(u8), Fall(u16), Stop, Two(u8, u8), Three(u8, u8, u8), At { x: u8, y: u8 }, Same(u8, u8);
        A + Hit(_damage) | Fall(_height, _extra) | Stop => B;
        A + Two(escape) | Three(.., escape) | At { y: escape, z } | Same(n, n) => B;
    }
    let taken = [Event::Hit(1), Event::Fall(1), Event::Stop, Event::Same(1, 2)].into_iter();
    let fitting = [Event::Two(53, 1), Event::Three(1, 1, 53), Event::At { x: 1, y: 53 }];
    let others = [Event::Two(1, 53), Event::Three(53, 53, 1), Event::At { x: 53, y: 1 }];
    for (event, fits) in taken.chain(fitting).map(|it| (it, true)).chain(others.map(|it| (it, false))) {
        assert_eq!((State::A.next(&event).is_some(), Machine::new().handle(event)), (fits, fits));
    }
}

#[test]
fn the_bare_match_moves_no_payload() {
    fsm! {
        machine Post;
        states Open, final Closed;
        events Send(String);
        Open + Send(_letter) => Closed;
    }
    assert_eq!(PostState::Open.next(&PostEvent::Send("hi".into())), Some(PostState::Closed));
}

#[test]
fn rows_that_a_binding_hides_still_cannot_break_the_build() {
    struct Unique(#[allow(dead_code)] String);
    fsm! {
        #[fsm(allow(shadowed, dead_end))]
        machine;
        states parallel Both { Left, Right };
        events Give(Unique);
        Left + Give(_any) => Both;
        Left + Give(thing) do drop::<Unique>(thing);
        Right + Give(thing) do drop::<Unique>(thing);
    }
    assert!(Machine::new().handle(Event::Give(Unique(String::new()))));
}
