use std::net::TcpStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use serde_json::{Value, json};

use super::{INSPECTOR, named, poll, records_of, update_of};

struct NotDebug;

fsm_core::fsm! {
    #[fsm(inspect)]
    machine Chest(has_key: bool);
    states Shut, Open(gold: Vec<u32> = vec![7; 100], trap: NotDebug = NotDebug);
    Shut + Use if has_key => Open;
    Open + Use => Shut;
}

fn each(records: &[Value], field: &str) -> Value {
    records.iter().map(|record| record[field].clone()).collect()
}

#[test]
fn rows_rejections_and_data_are_recorded() {
    let mut chest = named!("first", Chest::new(false));
    (0..5).for_each(|_| _ = chest.handle(ChestEvent::Use, false));
    chest.handle(ChestEvent::Use, true);
    chest.restart(false);
    drop(chest);
    let records = records_of("first");
    assert_eq!(each(&records, "kind"), json!(["seen", "rejected", "fired", "restarted", "ended"]));
    assert_eq!((&records[1]["tried"], &records[1]["times"]), (&json!([[0, "guard"]]), &json!(5)));
    let data = &records[2]["states"][0]["data"];
    assert!(data[0].as_str().is_some_and(|text| text.starts_with("[7, 7") && text.len() < 210) && data[1].is_null());
}

#[test]
fn recording_is_bounded_and_works_from_several_threads_beside_a_stalled_browser() {
    let _stalled = TcpStream::connect(INSPECTOR.address()).unwrap();
    let run = |name: &str| {
        let mut chest = named!(name, Chest::new(false));
        (0..3_000).for_each(|_| assert!(chest.handle(ChestEvent::Use, true)));
        update_of(name)
    };
    let updates =
        std::thread::scope(|scope| ["left", "right"].map(|name| scope.spawn(move || run(name))).map(|it| it.join()));
    for update in updates.map(Result::unwrap) {
        assert_eq!((&update["first"], update["records"].as_array().unwrap().len()), (&json!(3_001 - 1_024), 1_024));
    }
}

#[test]
fn watching_changes_neither_equality_nor_a_clone() {
    fsm_core::fsm! {
        #[fsm(inspect)]
        machine;
        states A, final B;
        A + Go => B;
    }
    let watched = named!("original", Machine::new());
    drop(watched.clone());
    assert_eq!(watched, Machine::new());
    assert_eq!(update_of("original")["instance"]["ended"], false);
}

#[test]
fn each_row_that_was_tried_has_the_condition_that_stopped_it() {
    fsm_core::fsm! {
        #[fsm(inspect)]
        machine(no: bool);
        events Go(u8), Push;
        states parallel P { Left { A, B }, Right { X, Y } };
        Left except X + Go(_) => B;
        Left + Go(_) => pop;
        A + Go(0) => B;
        A + Go(n) if no && n > 0 => B;
        A + Go(1..) if no => B;
        A + Go(_) try no => B;
        A + Go(_) => stay;
        A + Push => push B;
        X + Push => Y;
        Y + Push => X;
    }
    let mut machine = named!("tried", Machine::new(false));
    assert!(machine.can(&Event::Go(0), true));
    machine.handle(Event::Go(2), false);
    let records = records_of("tried");
    assert_eq!(each(&records, "kind"), json!(["seen", "declined", "fired"]));
    let tried =
        json!([[0, "excepted"], [1, "stack"], [2, "payload"], [3, "guard"], [4, "payload_or_guard"], [5, "attempt"]]);
    assert_eq!((&records[2]["tried"], &records[2]["payload"]), (&tried, &json!([["0", "2"]])));
}

#[test]
fn every_error_of_a_call_is_recorded_with_its_row() {
    fn fail(code: u8) -> Result<bool, u8> {
        Err(code)
    }
    fsm_core::fsm! {
        part Faulty;
        error u8;
        * + OfPart do fail(5)?;
    }
    fsm_core::fsm! {
        #[fsm(inspect, allow(late_error))]
        machine;
        error u8;
        states A, B;
        A + Try try fail(0)? => B;
        A + Match => match fail(1)? {
            true => B,
            false => A,
        };
        A + Refuse => reject(2);
        A + exit do fail(3)?;
        A + Go => B do fail(4)?;
        use Faulty;
        B + after(1s) => A do fail(6)?;
    }
    let mut machine = named!("errors", Machine::new().unwrap());
    let results = [Event::Try, Event::Match, Event::Refuse, Event::Go, Event::OfPart].map(|it| machine.handle(it));
    assert_eq!(results, [0, 1, 2, 3, 5].map(Err));
    assert_eq!(machine.tick(Duration::from_secs(1)).unwrap_err(), 6);
    assert_eq!(machine.stop(), Err(3));
    let errors = Vec::from_iter(records_of("errors").into_iter().filter(|record| record["kind"] == "failed"));
    assert_eq!(each(&errors, "row"), json!([0, 1, 2, 3, 4, 5, 6, 3]));
    assert_eq!(each(&errors, "error"), json!(["0", "1", "2", "3", "4", "5", "6", "3"]));
    assert_eq!(each(&errors[..4], "clause"), json!(["attempt", "scrutinee", "reject", "action"]));
}

#[test]
fn a_restart_is_the_same_instance_and_rows_that_fire_in_new_count() {
    fsm_core::fsm! {
        #[fsm(inspect)]
        machine Eager;
        states A, B, final C;
        A + enter raise Go;
        A + Go => B;
        B + Leave => C;
    }
    named!("eager", Eager::new()).restart();
    assert_eq!(each(&records_of("eager"), "kind"), json!(["fired", "restarted", "fired", "ended"]));
    let answer = poll();
    let index = answer["machines"].as_array().unwrap().iter().position(|it| it["name"] == "Eager").unwrap();
    assert_eq!(answer["updates"].as_array().unwrap().iter().filter(|it| it["instance"]["machine"] == index).count(), 1);
    assert_eq!((&answer["counts"][index][1][0], &answer["counts"][index][2]), (&json!(2), &Value::Null));
}

#[test]
fn kept_events_are_followed_to_their_end() {
    fsm_core::fsm! {
        #[fsm(inspect)]
        machine;
        events Job(u8), Press, Go;
        states Busy, Idle;
        Busy + Job(_) => defer;
        Busy + Press => defer for 2 ticks;
        Busy + Go => Idle;
        Idle + Job(1) => stay;
        Idle + Go | Press => Busy;
    }
    let mut machine = named!("kept", Machine::new());
    for event in [Event::Press, Event::Press, Event::Job(1), Event::Job(2)] {
        machine.handle(event);
    }
    (0..3).for_each(|_| _ = machine.tick(Duration::ZERO));
    for event in [Event::Go, Event::Go, Event::Job(3)] {
        machine.handle(event);
    }
    machine.clear_deferred();
    machine.clear_deferred();
    let records = records_of("kept");
    let told = records[1..].iter().map(|it| {
        let word = it["fate"].as_str().or(it["kind"].as_str()).unwrap();
        format!("{word}{}", it["payload"][0][1].as_str().unwrap_or(""))
    });
    assert_eq!(
        Vec::from_iter(told).join(" "),
        "deferred replaced deferred deferred1 deferred2 expired fired fired1 dropped2 fired deferred3 cleared"
    );
    let deadline = json!({ "left": 2.0, "inTicks": true, "standsStill": false });
    assert_eq!(each(records[5]["kept"].as_array().unwrap(), "deadline"), json!([deadline, null, null]));
}

#[test]
fn an_event_that_expires_has_its_payload() {
    fsm_core::fsm! {
        #[fsm(inspect)]
        machine;
        events Job(u32), Go;
        states Busy, Idle;
        Busy + Job(count) => defer for count ticks;
        Busy + Go => Idle;
        Idle + Job(_) => Busy;
    }
    let mut machine = named!("expiring", Machine::new());
    assert!(machine.handle(Event::Job(9)) && machine.handle(Event::Job(1)));
    let _ = machine.tick(Duration::ZERO);
    let last = records_of("expiring").pop().unwrap();
    assert_eq!((&last["fate"], &last["payload"]), (&json!("expired"), &json!([["0", "1"]])));
}

#[test]
fn any_number_of_leaves_is_recorded() {
    fsm_core::fsm! {
        #[fsm(inspect)]
        machine;
        states parallel Three { A, B, C }, parallel Five { D, E, F, G, H };
        Three + Go => Five;
        Five + Go => Three;
    }
    named!("leaves", Machine::new()).handle(Event::Go);
    assert_eq!(each(&records_of("leaves"), "leaves"), json!([[0, 1, 2], [3, 4, 5, 6, 7], []]));
}

#[test]
fn each_stack_counts_from_its_own_newest() {
    fsm_core::fsm! {
        #[fsm(inspect)]
        machine;
        states Game { Walk, Aim, Zoom }, Menu, Help;
        Walk + In => push Aim;
        Aim + In => push Zoom;
        Zoom + In => push Menu;
        Menu + In => push Help;
        * + Out => pop;
    }
    let mut machine = named!("stacks", Machine::new());
    (0..4).for_each(|_| assert!(machine.handle(Event::In)));
    let records = records_of("stacks");
    let states = records[4]["states"].as_array().unwrap();
    // Menu; Game with Aim and Walk saved and Zoom on top; and Help.
    assert_eq!(each(states, "state"), json!([4, 0, 2, 1, 3, 5]));
    assert_eq!(each(states, "place"), json!([1, 2, 1, 2, null, null]));
    assert_eq!(each(states, "saved"), json!([true, true, true, true, true, false]));
}

#[test]
fn a_wrapper_that_changes_data_is_sampled_at_the_next_call() {
    fsm_core::fsm! {
        #[fsm(inspect)]
        machine;
        states A(hp: u8 = 1), final B;
        A + Go if *hp == 0 => B;
    }
    let mut machine = named!("wrapper", Machine::new());
    let Typed::A(mut wrapper) = machine.as_typed() else { panic!("it starts in A") };
    *wrapper.state_data_mut().hp = 9;
    machine.handle(Event::Go);
    assert_eq!(update_of("wrapper")["samples"].as_array().unwrap().last().unwrap()["states"][0]["data"], json!(["9"]));
}

#[test]
fn a_guard_that_panics_leaves_nothing_in_the_next_record() {
    fsm_core::fsm! {
        #[fsm(inspect)]
        machine(fails: bool);
        states A, final B;
        A + Go if false => B;
        A + Go if {
            assert!(!fails);
            false
        } => B;
        A + Other => B;
    }
    let mut machine = named!("cut short", Machine::new(false));
    assert!(catch_unwind(AssertUnwindSafe(|| machine.handle(Event::Go, true))).is_err());
    machine.handle(Event::Other, false);
    assert_eq!(records_of("cut short")[1]["tried"], json!([]));
}
