//! The typed wrappers. What must not compile is in `tests/ui`.

use fsm_core::{Reason, Rejected, fsm};

use crate::ms;

fsm! {
    machine Lock;
    events Code(u32), Kick { force: u32 }, Close, Alarm;
    states Locked(tries: u8 = 0), Open, Ringing, final Broken;
    Locked + Code(1234) => Open;
    Locked + Kick { force } if force > 9 => Broken;
    Locked + Kick do *tries += 1 raise Alarm;
    Locked + Alarm => Ringing;
    Open + Close => Locked;
    Ringing + after(1s) => Locked;
}

#[test]
fn a_row_that_may_not_match_hands_the_wrapper_back() {
    let refused: Result<lock::Open, Rejected<lock::Locked, LockEvent>> = Lock::new_typed().code(1);
    let rejected = refused.unwrap_err();
    assert_eq!(rejected.reason, Reason::Guard);
    let _: lock::Locked = rejected.state.code(1234).unwrap().close();
}

#[test]
fn outcomes_follow_raised_events() {
    use lock::outcome::LockedOnKick::{Broken, Ringing};

    assert!(matches!([1, 10].map(|force| Lock::new_typed().kick(force)), [Ringing(_), Broken(_)]));
}

#[test]
fn a_machine_in_a_field_is_driven_through_as_typed() {
    struct House {
        lock: Lock,
    }
    let mut house = House { lock: Lock::new() };
    let LockTyped::Locked(mut locked) = house.lock.as_typed() else { panic!("it starts locked") };
    *locked.state_data_mut().tries = 2;
    assert_eq!(*locked.state_data().tries, 2);
    let ringing: lock::Ringing<&mut Lock> = locked.alarm();
    assert!(matches!(ringing.tick(ms(400)), LockTyped::Ringing(_)));
    assert_eq!(house.lock.elapsed(), ms(400));
}

#[test]
fn conversions_check_the_state_and_hand_the_machine_back() {
    let Err(lock) = lock::Open::try_from(Lock::new()) else { panic!("it is not open") };
    let Ok(locked) = lock::Locked::try_from(lock) else { panic!("it is locked") };
    let typed: LockTyped = locked.into();
    assert!(matches!(Lock::from(typed).into_typed(), LockTyped::Locked(_)));
}

#[test]
fn pop_and_history_list_just_what_they_could_restore() {
    use machine::outcome::{OffOnResume, PauseOnBack};

    fsm! {
        states On { A, B, C, Pause }, Off;
        A + Next => B;
        B + Next => C;
        A | B + Stop => push Pause;
        Pause + Back => pop;
        On + Leave => Off;
        Off + Resume => history On;
    }
    let b = match Machine::new_typed().next().stop().unwrap().back().unwrap() {
        PauseOnBack::B(b) => b,
        PauseOnBack::A(_) => panic!("B was saved"),
    };
    match b.leave().resume() {
        OffOnResume::B(_) => {}
        OffOnResume::A(_) | OffOnResume::C(_) => panic!("B was left"),
    }
}

#[test]
fn events_named_like_trait_methods_do_not_confuse_generated_code() {
    fsm! {
        states Ok, Err, Error;
        Ok + Clone => Err;
        Err + Into => Error;
        Error + State | Deref | Fmt => Ok;
    }
    let _: machine::Ok = Machine::new_typed().clone().into().state();
    assert_eq!("Err".parse(), Ok(State::Err));
}

/// Seed 1295.
#[test]
fn a_row_that_is_hidden_for_one_of_its_events_still_takes_the_other() {
    fsm! {
        states parallel Both { Legs { Stand }, Gun }, final Over;
        Stand + Jump => Stand raise Land;
        Both + Jump | Land => Over;
    }
    let over: machine::Over = Machine::new_typed().jump();
    assert!(over.is_finished());
}

#[test]
fn no_typed_leaves_the_runtime_form_whole_and_the_names_free() {
    fsm! {
        #[fsm(no_typed)]
        machine Lamp;
        states Off, On(level: u8 = 1) { Steady, Blinking };
        Off + Press => On;
        Steady + Press => Blinking do *level += 1;
        On + after(1s) => Off;
    }
    fsm! {
        #[fsm(no_typed)]
        machine Bare;
        states A, final B;
        * + Go => B;
    }
    struct LampTyped;
    mod bare {
        pub struct A;
    }
    impl Lamp {
        fn new_typed() -> (LampTyped, bare::A) {
            (LampTyped, bare::A)
        }
    }
    let (mut lamp, (LampTyped, bare::A)) = (Lamp::new(), Lamp::new_typed());
    assert!(lamp.handle(LampEvent::Press) && lamp.handle(LampEvent::Press) && Bare::new().handle(BareEvent::Go));
    assert_eq!((lamp.is_in(LampGroup::On), lamp.state_data().level), (true, Some(&2)));
}

#[test]
fn a_rejection_has_the_name_of_its_state_beside_a_trait_with_that_method() {
    trait Named: Sized {
        fn name(self) -> u8 {
            0
        }
    }
    impl Named for State {}
    fsm! {
        machine(is_ready: bool);
        states A, final B;
        A + Go if is_ready => B;
    }
    let [typed, plain] = [
        Machine::new_typed(false).go(false).unwrap_err().to_string(),
        Machine::new(false).try_handle(Event::Go, false).unwrap_err().to_string(),
    ];
    assert!(typed.starts_with("`A` rejected") && plain == typed && State::A.name() == 0, "{typed}");
}
