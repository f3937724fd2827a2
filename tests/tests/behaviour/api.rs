//! The methods of the runtime form.

use std::collections::HashSet;
use std::error::Error;

use fsm_core::table::TriggerKind;
use fsm_core::{Reason, Refused, StateMachine, fsm};

use crate::{Log, ms};

fsm! {
    /// A camera.
    #[fsm(force, history = 2)]
    machine Camera(log: &mut Log);
    events Play, Show(f32), Pause, Back;
    states {
        /// Behind the hero.
        Follow,
        Cut(take: u8 = 1),
        Object(at: f32),
        Paused,
    }
    tag Scripted = Cut | Object;
    /// Roll it.
    Follow + Play => Cut;
    Cut + Play => Follow;
    Follow | Cut + Show(at) if at > 0.0 => Object(at);
    Scripted + Pause => push Paused;
    Paused + Back => pop;
    Follow + enter do log.note("+Follow");
    Follow + exit do log.note("-Follow");
}

#[test]
fn the_enums_list_name_order_and_parse() {
    assert_eq!(CameraState::ALL.map(|state| format!("{state:<7}|")), ["Follow |", "Cut    |", "Object |", "Paused |"]);
    assert!(CameraState::ALL.is_sorted());
    assert_eq!(("Cut".parse(), "Scripted".parse()), (Ok(CameraState::Cut), Ok(CameraGroup::Scripted)));
    let unknown = "cut".parse::<CameraState>().unwrap_err().to_string();
    assert_eq!(unknown, "unknown `CameraState`; expected one of `Follow`, `Cut`, `Object`, `Paused`");
    assert_eq!(CameraEvent::Show(1.0).name(), "Show");
}

#[test]
fn a_rejection_is_an_error_that_says_why_and_what_would_work() {
    let log = &mut Log::default();
    let mut camera = Camera::new(log);
    assert!(camera.can(&CameraEvent::Show(1.0), log) && !camera.can(&CameraEvent::Show(0.0), log));
    assert_eq!(camera.try_handle(CameraEvent::Show(0.0), log).unwrap_err().reason, Reason::Guard);
    let error: Box<dyn Error> = camera.try_handle(CameraEvent::Back, log).unwrap_err().into();
    assert_eq!(
        error.to_string(),
        "`Follow` rejected `Back`: it has no row for that event (it has rows for `Play`, `Show`)"
    );
}

#[test]
fn history_keeps_the_last_states_and_back_enters_them_afresh() {
    let log = &mut Log::default();
    let mut camera = Camera::new(log);
    (0..3).for_each(|_| _ = camera.handle(CameraEvent::Play, log));
    *camera.state_data_mut().take.unwrap() = 9;
    camera.handle(CameraEvent::Show(1.0), log);
    assert!(camera.history().eq([CameraState::Cut, CameraState::Follow]));
    assert!(camera.back(log));
    assert_eq!((camera.state_data().take, camera.previous()), (Some(&1), Some(CameraState::Follow)));
    assert!(camera.back(log) && !camera.back(log));
}

#[test]
fn force_runs_hooks_and_refuses_what_it_cannot_enter() {
    let log = &mut Log::default();
    let mut camera = Camera::new_in(CameraState::Cut, log).unwrap();
    assert_eq!(camera.force(CameraState::Follow, log), Ok(()));
    assert!(matches!(camera.force(CameraState::Object, log), Err(Refused::NeedsData { data: "at", .. })));
    assert!(matches!(Camera::new_in(CameraState::Paused, log), Err(Refused::OnlyPushed { state: "Paused", .. })));
    assert_eq!((log.take(), camera.state()), ("+Follow".into(), CameraState::Follow));
}

#[test]
fn restart_leaves_all_and_forgets_the_history() {
    let log = &mut Log::default();
    let mut camera = Camera::new_in(CameraState::Cut, log).unwrap();
    camera.handle(CameraEvent::Play, log);
    camera.restart(log);
    assert_eq!((log.take(), camera.previous()), ("+Follow, -Follow, +Follow".into(), None));
}

#[test]
fn new_and_restart_take_the_initial_data_first() {
    fsm! {
        machine(step: u8);
        states A(from: u8, to: u8 = step), final B;
        A + Go => B;
    }
    let mut machine = Machine::new(1, 2);
    machine.restart(3, 4);
    assert_eq!((machine.state_data().from, machine.state_data().to), (Some(&3), Some(&4)));
}

#[test]
fn without_data_equality_and_hashing_cover_clocks_stacks_and_history() {
    fsm! {
        #[fsm(clock, history = 1)]
        machine;
        states A, B;
        * + Go => B;
        A + Open => push B;
        B + Close => pop;
    }
    let after = |events: &[Event], time| {
        let mut machine = Machine::default();
        events.iter().for_each(|&event| assert!(machine.handle(event)));
        machine.tick(time);
        machine
    };
    let (open, close) = (Event::Open, Event::Close);
    let different = [
        after(&[], ms(0)),
        after(&[], ms(1)),
        after(&[open, close], ms(0)),
        after(&[open], ms(0)),
        after(&[Event::Go], ms(0)),
    ];
    let set = HashSet::from(different);
    assert_eq!(set.len(), 5);
    assert!(set.contains(&after(&[open, close, open], ms(0))));
    assert_eq!(
        format!("{:?}", after(&[open], ms(2))),
        "Machine { state: B, clocks: [2ms in 1 ticks], stack: [A], history: [A] }"
    );
}

#[test]
fn the_table_describes_states_events_and_rows() {
    let table = <Camera as StateMachine>::TABLE;
    assert_eq!((table.name(), table.doc(), table.events().len()), ("Camera", "A camera.", 4));
    assert_eq!(table.state("Follow").unwrap().doc(), "Behind the hero.");
    assert!(table.state("Cut").unwrap().data_names().eq(["take"]));
    assert!(table.tags().next().unwrap().members().map(|state| state.name()).eq(["Cut", "Object"]));
    let rows: Vec<_> = table.rows().collect();
    assert_eq!((rows[0].doc(), rows[5].trigger_kind()), ("Roll it.", TriggerKind::Hook));
    assert_eq!(rows[2].to_string(), "Follow | Cut + Show(at) if at > 0.0 => Object(at)");
    assert_eq!((rows[3].sources().len(), rows[3].targets().next().unwrap().name()), (2, "Paused"));
}

#[test]
fn siblings_share_the_room_for_their_data() {
    fsm! {
        states A(a: [u8; 64] = [0; 64]), B(b: [u8; 64] = [0; 64]);
        A + Go => B;
        B + Go => A;
    }
    assert!(size_of::<Machine>() < 70);
}
