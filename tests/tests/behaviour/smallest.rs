//! The smallest table, wherever it may stand.

#[rustfmt::skip]
fsm_core::fsm! {
    states Idle, SkillA, SkillB;
    Idle + ButtonA => SkillA;
    SkillA + ButtonA => SkillB;
    * + Timeout => Idle
}

macro_rules! check_both_forms {
    () => {
        let mut machine = Machine::new();
        machine.handle(Event::ButtonA);
        assert_eq!(machine.state(), State::SkillA);
        let b: machine::SkillB = Machine::new_typed().button_a().button_a();
        assert_eq!(b.timeout().state(), State::Idle);
    };
}

#[test]
fn at_module_level() {
    check_both_forms!();
}

#[test]
fn inside_a_function() {
    #[rustfmt::skip]
fsm_core::fsm! {
        states Idle, SkillA, SkillB;
        Idle + ButtonA => SkillA;
        SkillA + ButtonA => SkillB;
        * + Timeout => Idle
    }
    check_both_forms!();
}

#[test]
fn through_macro_rules() {
    macro_rules! combo {
        ($first:ident $button:ident $($rest:tt)*) => {
            #[rustfmt::skip]
fsm_core::fsm! { states $first, SkillA, SkillB; $first + $button => SkillA; $($rest)* }
        };
    }
    combo!(Idle ButtonA SkillA + ButtonA => SkillB; * + Timeout => Idle);
    check_both_forms!();
}

#[test]
fn fragments_and_self_pass_through_macro_rules() {
    macro_rules! timed {
        ($vis:vis $name:ident($limit:ident: $ty:ty) if $guard:expr, $time:expr) => {
#[rustfmt::skip]
fsm_core::fsm! {
                $vis machine $name($limit: $ty);
                states A, B;
                A + Go if $guard && self.ticks() > 0 => B;
                B + after($time) => A;
            }
        };
    }
    timed!(Gate(limit: u8) if limit == 1 || limit == 2, crate::ms(5));
    let mut gate = Gate::new(1);
    assert!(!gate.handle(GateEvent::Go, 1));
    gate.tick(crate::ms(1), 1);
    assert!(gate.handle(GateEvent::Go, 1));
    assert_eq!(gate.time_to_next_timer(), Some(crate::ms(5)));
}

#[test]
fn it_is_one_byte_also_in_an_option() {
    assert_eq!((size_of::<Machine>(), size_of::<Option<Machine>>(), size_of::<machine::Idle>()), (1, 1, 1));
}

#[test]
fn next_is_the_bare_transition_and_is_const() {
    const SECOND: Option<State> = State::Idle.next(&Event::ButtonA);
    static MACHINE: Machine = Machine::new();
    assert_eq!((MACHINE.state(), SECOND), (State::Idle, Some(State::SkillA)));
    assert_eq!(State::SkillB.next(&Event::ButtonA), None);
    assert_eq!(State::ALL.map(|state| state.next(&Event::Timeout)), [Some(State::Idle); 3]);
}

#[test]
fn can_handle_and_next_agree_on_every_state_and_event() {
    for path in [&[][..], &[Event::ButtonA], &[Event::ButtonA, Event::ButtonA]] {
        for event in Event::ALL {
            let mut machine = Machine::new();
            path.iter().for_each(|&step| assert!(machine.handle(step)));
            let (next, can) = (machine.state().next(&event), machine.can(&event));
            assert_eq!(machine.handle(event).then(|| machine.state()), next);
            assert_eq!(can, next.is_some());
        }
    }
}
