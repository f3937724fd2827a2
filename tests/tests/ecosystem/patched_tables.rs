//! A save from one version of a game, loaded by the next.

use fsm_core::fsm;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::ms;
use crate::saves::refusal;

fsm! {
    #[fsm(serde, history = 2)]
    machine Old;
    states Idle, Walk(steps: u32 = 7), Pause;
    Idle + Go => Walk;
    Walk + after(2s) => Idle;
    Walk + Stop => push Pause;
    Pause + Go => pop;
}

/// Half a second from the end of a walk, and paused.
fn old() -> Old {
    let mut old = Old::new();
    old.handle(OldEvent::Go);
    old.tick(ms(1500));
    old.handle(OldEvent::Stop);
    old
}

fn loaded<T: DeserializeOwned + serde::Serialize>() -> T {
    let from_bytes: T = postcard::from_bytes(&postcard::to_stdvec(&old()).unwrap()).unwrap();
    assert_eq!(json!(from_bytes), json!(serde_json::from_value::<T>(json!(old())).unwrap()));
    from_bytes
}

#[test]
fn states_events_and_rows_may_be_added_reordered_and_renamed() {
    #[rustfmt::skip]
    fsm! {
        #[fsm(serde, history = 1)]
        machine;
        states Intro, Pause, #[fsm(alias = "Walk")] Stroll(steps: u32 = 0), Idle;
        events Skip(u8), Stop, Go;
        Pause + Go => pop;
        Intro + Skip => Idle;
        Stroll + Stop => push Pause;
        Stroll + after( 2s ) => Idle;
        Idle + Go => Stroll;
    }
    let mut new: Machine = loaded();
    assert!(new.history().eq([State::Stroll]));
    new.handle(postcard::from_bytes(&postcard::to_stdvec(&OldEvent::Go).unwrap()).unwrap());
    assert_eq!((new.state_data().steps, new.time_to_next_timer()), (Some(&7), Some(ms(500))));
    assert_eq!(serde_json::from_value::<State>(json!(OldState::Walk)).unwrap(), State::Stroll);
}

#[test]
fn new_parents_regions_children_and_data_get_their_defaults() {
    fsm! {
        #[fsm(serde)]
        machine;
        #[fsm(allow(dead_end))]
        states parallel Alive(hp: u32 = 50) {
            Legs { Idle, Moving { Walk(steps: u32 = 0, stamina: u32 = *hp * 2) { Left, Right } }, Pause },
            Gun { Ready(ammo: u8 = 6) },
        };
        Idle + Go => Walk;
        Left + Go => Right;
        Walk + Stop => push Pause;
        Pause + Go => pop;
    }
    let mut new: Machine = loaded();
    new.handle(Event::Go);
    assert!(new.active_states().eq([State::Left, State::Ready]));
    let data = new.state_data();
    assert_eq!((data.steps, data.stamina, data.ammo), (Some(&7), Some(&100), Some(&6)));
}

#[test]
fn a_new_or_changed_timer_starts_at_the_load() {
    fsm! {
        #[fsm(serde)]
        machine(limit: u64);
        states Idle, Walk(steps: u32 = 0), Pause;
        Idle + Go => Walk;
        Walk + after(3s) => Idle;
        Walk + Stop => push Pause;
        Pause + after(ms(limit)) => pop;
    }
    let mut new: Machine = loaded();
    assert_eq!(new.time_to_next_timer(), Some(ms(0)));
    new.tick(ms(10), 30);
    assert_eq!(new.time_to_next_timer(), Some(ms(20)));
    new.tick(ms(20), 0);
    assert_eq!((new.state(), new.time_to_next_timer()), (State::Walk, Some(ms(3000))));
}

#[test]
fn a_removed_datum_is_skipped_where_the_format_describes_itself() {
    fsm! {
        #[fsm(serde)]
        machine;
        states Idle, Walk, Pause;
        Idle + Go => Walk;
        Walk + Stop => push Pause;
        Pause + Go => pop;
    }
    assert_eq!(serde_json::from_value::<Machine>(json!(old())).unwrap().state(), State::Pause);
    assert_eq!(ron::from_str::<Machine>(&ron::to_string(&old()).unwrap()).unwrap().state(), State::Pause);
    assert!(postcard::from_bytes::<Machine>(&postcard::to_stdvec(&old()).unwrap()).is_err());
}

#[test]
fn a_new_datum_whose_default_needs_a_parameter_is_an_error() {
    fsm! {
        #[fsm(serde)]
        #[derive(Debug)]
        machine(level: u8);
        states Idle, Walk(pace: u8 = level), Pause;
        Idle + Go => Walk;
        Walk + Stop => push Pause;
        Pause + Go => pop;
    }
    assert!(refusal::<Machine>(json!(old())).contains("no `pace` for `Walk`"));
}

#[test]
fn a_waiting_timer_that_lost_its_guard_fires() {
    fsm! {
        #[fsm(serde)]
        machine Before;
        states A, final B;
        A + after(1s) if false => B;
    }
    fsm! {
        #[fsm(serde)]
        machine After;
        states A, final B;
        A + after(1s) => B;
    }
    let mut before = Before::new();
    before.tick(ms(5000));
    assert!(serde_json::from_value::<After>(json!(before)).unwrap().tick(ms(0)).fired());
}

#[test]
fn history_forgets_states_that_were_removed() {
    fsm! {
        #[fsm(serde, history = 3)]
        machine Before;
        states Menu, Shop { Buy, Sell }, Map { Near, Far };
        Menu + Browse => history Shop;
        Menu + Look => history Map;
        Buy + Next => Sell;
        Near + Next => Far;
        Shop | Map + Back => Menu;
    }
    fsm! {
        #[fsm(serde, history = 3)]
        machine After;
        states Menu, Shop { Buy };
        Menu + Browse => history Shop;
        Shop + Back => Menu;
    }
    let mut before = Before::new();
    assert!([BeforeEvent::Browse, BeforeEvent::Next, BeforeEvent::Back].into_iter().all(|event| before.handle(event)));
    let mut after: After = postcard::from_bytes(&postcard::to_stdvec(&before).unwrap()).unwrap();
    assert!(after.history().eq([AfterState::Buy, AfterState::Menu]));
    assert!(after.handle(AfterEvent::Browse) && after.is_in(AfterState::Buy));
}
