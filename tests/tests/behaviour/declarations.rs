use fsm_core::fsm;

use crate::Log;

#[test]
#[rustfmt::skip]
fn lists_may_be_written_in_three_ways_with_trailing_commas() {
    fsm! { machine Plain; states A, B,; events Go,; A + Go => B; B + Go => A }
    fsm! { machine Colon; states: A, B; events: Go; A + Go => B; B + Go => A;; }
    fsm! { machine Braced; states { A, /* second */ B, } events { Go } A + Go => B; B + Go => A }
    let names = [
        PlainState::ALL.map(|it| it.name()),
        ColonState::ALL.map(|it| it.name()),
        BracedState::ALL.map(|it| it.name()),
    ];
    assert_eq!(names, [["A", "B"]; 3]);
}

#[test]
fn two_machines_in_one_module_share_state_names() {
    fsm! {
        machine Cat;
        states Idle, Hunt;
        Idle + See => Hunt;
        Hunt + Miss => Idle;
    }
    fsm! {
        #[fsm(module = mouse_states)]
        machine Mouse;
        states Idle, Flee;
        Idle + See => Flee;
        Flee + Hide => Idle;
    }
    let (cat, mouse): (cat::Hunt, mouse_states::Flee) = (Cat::new_typed().see(), Mouse::new_typed().see());
    assert_eq!((cat.state(), mouse.state()), (CatState::Hunt, MouseState::Flee));
}

#[test]
fn any_capitalised_or_caseless_name_works() {
    fsm! {
        states 站立, Move, Error, None, Stop, FinWait1;
        站立 + In => Move;
        Move + Break => Error;
        Error + Move => None;
        None + RcvACK => Stop;
        Stop + Stop => FinWait1;
        FinWait1 + 跳 => 站立;
    }
    let back: machine::站立 = Machine::new_typed().r#in().r#break().r#move().rcv_ack().stop().跳();
    assert_eq!(back.state().to_string(), "站立");
}

#[test]
fn a_method_name_that_is_taken_gets_an_underscore() {
    fsm! {
        #[fsm(clock)]
        machine;
        states A, B;
        A + Tick => B;
        B + Crate => A;
    }
    assert_eq!(Machine::new_typed().tick_().crate_().state(), State::A);
}

#[test]
fn attributes_go_to_what_they_precede_and_supplied_derives_are_ignored() {
    fsm! {
        #[derive(Clone, Debug, Default)]
        #[repr(align(16))]
        machine;
        #[derive(Clone, Copy, Default)]
        #[repr(u16)]
        states A, #[default] B;
        #[derive(Debug, PartialEq)]
        events Go(u8), Back { why: char };
        A + Go => B;
        B + Back => A;
    }
    assert_eq!((align_of::<Machine>(), size_of::<State>(), State::default()), (16, 2, State::B));
    assert_ne!(Event::Go(1), Event::Back { why: 'x' });
}

#[test]
fn a_private_type_can_be_the_data_of_a_private_machine() {
    struct Secret(u8);
    fsm! {
        states Shut(secret: Secret), Open;
        Shut + Try if secret.0 == 7 => Open;
        Open + Close => Shut(Secret(0));
    }
    assert!(Machine::new(Secret(7)).handle(Event::Try));
}

#[test]
fn parameters_may_have_elided_lifetimes_and_impl_trait() {
    struct Cx<'a, 'b>(&'a mut Log, &'b str);
    fsm! {
        machine(cx: &mut Cx<'_, '_>, out: &mut impl Extend<u8>, times: u8);
        states A, B;
        A + Go if cx.1 == "yes" => B do {
            cx.0.note("action");
            out.extend([times])
        };
        B + enter do cx.0.note("hook");
        B + Go => A;
    }
    let (log, mut out) = (&mut Log::default(), Vec::new());
    Machine::default().handle(Event::Go, &mut Cx(log, "yes"), &mut out, 3);
    assert_eq!((log.take(), out), ("action, hook".into(), vec![3]));
}

#[test]
fn a_borrowed_payload_puts_a_lifetime_on_the_event_alone() {
    fsm! {
        states Empty, #[fsm(allow(dead_end))] Full(length: usize);
        events Packet(&[u8]);
        Empty + Packet([]) => stay;
        * + Packet(bytes) => Full(bytes.len());
    }
    let mut machine: Machine = Machine::new();
    machine.handle(Event::Packet(&Vec::from([0; 3])));
    assert_eq!(machine.state_data().length, Some(&3));
}

#[test]
fn cfg_attr_switches_an_option() {
    fsm! {
        #[cfg_attr(test, fsm(history = 2))]
        #[cfg_attr(not(test), fsm(serde))]
        machine;
        states A, B;
        A + Go => B;
    }
    let mut machine = Machine::new();
    machine.handle(Event::Go);
    assert_eq!(machine.previous(), Some(State::A));
}
