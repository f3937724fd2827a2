//! Saves whose states have other parents in the new table. `tests/agreement` tries generated changes.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_core::fsm;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::ms;
use crate::saves::refusal;

/// From JSON with its keys in both orders, and from postcard.
fn loaded<T: DeserializeOwned + Serialize>(old: &impl Serialize) -> T {
    let new: T = serde_json::from_str(&serde_json::to_string(old).unwrap()).unwrap();
    assert_eq!(json!(serde_json::from_value::<T>(json!(old)).unwrap()), json!(new));
    assert_eq!(json!(postcard::from_bytes::<T>(&postcard::to_stdvec(old).unwrap()).unwrap()), json!(new));
    new
}

fsm! {
    #[fsm(serde)]
    machine Old;
    states Ground(grip: u8 = 1) { Idle, Climb(height: u8 = 0) }, Pause;
    Idle + Go => Climb(7) do *grip = 2;
    Climb + after(1s) => Idle;
    Ground + Escape => push Pause;
    Pause + Escape => pop;
}

fn climbing(is_paused: bool) -> Old {
    let mut old = Old::new();
    old.handle(OldEvent::Go);
    old.tick(ms(400));
    assert!(!is_paused || old.handle(OldEvent::Escape));
    old
}

#[test]
fn a_leaf_takes_its_contents_to_its_new_parent() {
    fsm! {
        #[fsm(serde)]
        machine;
        states Ground(grip: u8) { Idle }, Wall(rope: u8 = 5) { Climb(height: u8 = 0) }, Pause;
        Idle + Go => Climb;
        Climb + after(1s) => Ground(1);
        Ground | Wall + Escape => push Pause;
        Pause + Escape => pop;
    }
    for is_paused in [false, true] {
        let mut new: Machine = loaded(&climbing(is_paused));
        assert!(!is_paused || new.handle(Event::Escape));
        let data = new.state_data();
        assert_eq!((data.grip, data.rope, data.height), (None, Some(&5), Some(&7)));
        assert_eq!((new.elapsed(), new.time_to_next_timer()), (ms(400), Some(ms(600))));
    }
}

#[test]
fn parents_can_change_places() {
    fsm! {
        #[fsm(serde)]
        machine;
        states Alive { Idle, Ground(grip: u8 = 1) { Wall { Climb(height: u8 = 0) } } }, Pause;
        Idle + Go => Climb;
        Climb + after(1s) => Idle;
        Alive + Escape => push Pause;
        Pause + Escape => pop;
    }
    let mut new: Machine = loaded(&climbing(true));
    assert!(new.handle(Event::Escape));
    assert_eq!((new.state_data().grip, new.state_data().height), (Some(&2), Some(&7)));
}

#[test]
fn one_stack_can_become_two() {
    fsm! {
        #[fsm(serde)]
        machine Flat;
        states Walk, Hurt, Pause;
        Walk + Hit => push Hurt;
        Walk | Hurt + Escape => push Pause;
        Hurt | Pause + Close => pop;
    }
    fsm! {
        #[fsm(serde)]
        machine;
        states Play { Walk, Hurt }, Pause;
        Walk + Hit => push Hurt;
        Play + Escape => push Pause;
        Hurt | Pause + Close => pop;
    }
    for (events, saved) in [
        (&[FlatEvent::Escape][..], &[State::Walk][..]),
        (&[FlatEvent::Hit], &[State::Walk]),
        (&[FlatEvent::Hit, FlatEvent::Escape], &[State::Hurt, State::Walk]),
    ] {
        let mut flat = Flat::new();
        assert!(events.iter().all(|&event| flat.handle(event)));
        let mut new: Machine = loaded(&flat);
        assert_eq!(Vec::from_iter(new.stack()), saved);
        assert!(saved.iter().all(|&state| new.handle(Event::Close) && new.state() == state));
    }
}

#[test]
fn a_leaf_can_move_into_the_parent_that_lies_beneath_it() {
    fsm! {
        #[fsm(serde)]
        machine;
        states Ground(grip: u8 = 1) { Idle, Climb(height: u8 = 0), Pause };
        Idle + Go => Climb;
        Ground + Escape => push Ground { Pause };
        Pause + Close => pop;
    }
    let mut new: Machine = loaded(&climbing(true));
    assert_eq!((new.state(), new.state_data().grip), (State::Pause, Some(&1)));
    assert!(new.handle(Event::Close));
    assert_eq!((new.state(), new.state_data().grip), (State::Climb, Some(&2)));
}

#[test]
fn a_parent_that_has_lost_all_its_children_counts_as_a_leaf() {
    fsm! {
        #[fsm(serde)]
        #[derive(Debug)]
        machine;
        states Ground, Wall { Idle, Climb };
        Ground | Idle + Go => Climb;
        Climb + Go => Idle;
    }
    assert!(refusal::<Machine>(json!(climbing(false))).contains("both `Ground` and `Wall` active"));
}

#[test]
fn a_parent_that_could_not_rest_as_done_moves_on_in_the_next_call() {
    fsm! {
        #[fsm(serde)]
        machine Before;
        states Quest { Search, Found };
        Search + Go => Found;
        Found + Go => Search;
    }
    let mut before = Before::new();
    before.handle(BeforeEvent::Go);

    macro_rules! moves_on {
        ($($rows:tt)*) => {{
            fsm! {
                #[fsm(serde, clock, allow(unreachable, spent))]
                machine;
                states Quest { Search, final Found }, final Reward;
                Search + Go => Found;
                $($rows)*
            }
            let [mut ticked, mut handled]: [Machine; 2] = [loaded(&before), loaded(&before)];
            assert_eq!(ticked.state(), State::Found);
            handled.handle(Event::Go);
            assert_eq!(ticked.tick(ms(0)).fired(), handled.is_finished());
            ticked.is_finished()
        }};
    }
    assert!(moves_on!(Quest + done => Reward));
    assert!(moves_on!(Quest + done if false => Quest; Quest + done => match 1 { 0 => Quest, _ => Reward }));
    assert!(moves_on!(Quest except Found + done => stay; Quest + done => Reward));
    assert!(!moves_on!(Quest + done if true => Reward));
    assert!(!moves_on!(Quest + done => match 1 { 0 => stay, _ => Reward }));
    assert!(!moves_on!(Quest + done if false => stay; Quest + done => Reward));
}

#[test]
fn a_guarded_done_that_is_owed_survives_a_save() {
    fsm! {
        #[fsm(serde)]
        machine(fails: bool);
        states Phase { Fight, final Won }, final Next;
        Fight + Kill => Won;
        Phase + done if {
            assert!(!fails);
            true
        } => Next;
    }
    let mut old = Machine::new(false);
    assert!(catch_unwind(AssertUnwindSafe(|| old.handle(Event::Kill, true))).is_err());
    assert_eq!(json!(old)["states"][0]["Phase"]["timers"], json!({ "done": "waiting" }));
    let mut new: Machine = loaded(&old);
    assert_eq!(new, old);
    new.handle(Event::Kill, false);
    assert_eq!(new.state(), State::Next);
}

#[test]
fn history_follows_a_child_that_moves_deeper() {
    macro_rules! table {
        ($name:ident { $($children:tt)* }) => {
            fsm! {
                #[fsm(serde)]
                machine $name;
                states Fight { $($children)* }, Fled;
                Fight + ToTwo => Two;
                Fight + ToThree => Three;
                Fight + ToFour => Four;
                Fight + Scare => Fled;
                Fled + Back => deep history Fight;
            }
        };
    }
    table!(Before { One, Two, Late { Three, Four } });
    table!(Wrapped { Phases { One, Two, Late { Three, Four } } });
    table!(Joined { One, Late { Three, Four, Two } });
    let mut before = Before::new();
    for event in [BeforeEvent::ToFour, BeforeEvent::ToTwo, BeforeEvent::Scare] {
        before.handle(event);
    }
    let (mut wrapped, mut joined): (Wrapped, Joined) = (loaded(&before), loaded(&before));
    assert!(wrapped.handle(WrappedEvent::Back) && joined.handle(JoinedEvent::Back));
    assert_eq!((wrapped.state(), joined.state()), (WrappedState::Two, JoinedState::Two));
}

#[test]
fn a_parent_that_is_never_pushed_is_not_loaded_on_top_of_itself() {
    fsm! {
        #[fsm(serde)]
        machine Before;
        states Fight { Walk, Stunned, Frozen };
        Fight + Stun => push Stunned;
        Fight + Freeze => push Frozen;
        Stunned | Frozen + Wake => pop;
    }
    fsm! {
        #[fsm(serde, history = 2)]
        machine;
        states Fight { Walk, Frozen }, Stunned;
        Fight | Stunned + Stun => push Stunned;
        Fight + Freeze => push Frozen;
        Stunned | Frozen + Wake => pop;
    }
    let mut before = Before::new();
    assert!(before.handle(BeforeEvent::Stun) && before.handle(BeforeEvent::Freeze));
    assert!(refusal::<Machine>(json!(before)).contains("`Fight` on the stack beneath `Fight`"));
}

#[test]
fn a_running_every_keeps_its_period_until_its_state_is_entered_again() {
    fsm! {
        #[fsm(serde, allow(dead_end))]
        machine(period: u64, beats: &mut u32);
        states A;
        A + every(ms(period)) do *beats += 1;
        A + Go => A;
    }
    let (mut new, beats): (Machine, _) = (loaded(&Machine::new(10, &mut 0)), &mut 0);
    new.tick(ms(100), 1, beats);
    assert_eq!(*beats, 10);
    new.handle(Event::Go, 1, beats);
    new.tick(ms(100), 1, beats);
    assert_eq!(*beats, 110);
}
