//! Format 2: kept events, and timers that `from_status` has left for the next tick.

use std::time::Duration;

use fsm_core::fsm;
use serde_json::{Value, json};

use crate::ms;
use crate::saves::refusal;

fsm! {
    #[fsm(serde, status, defer = 5)]
    #[derive(Clone, Debug, PartialEq)]
    pub machine Link<T: Clone>(patience: Duration, out: &mut Vec<String>);
    states parallel On { Line { Dialing, Up }, Lamp }, final Off;
    events Send(T), Ping, Aim { at: Option<u8> }, Step(i8, i8), Ack, Peek(&str);
    Lamp + Send do out.push("blink".into());
    Dialing + Send => defer;
    Dialing + Ping => defer for 3 ticks;
    Dialing + Aim | Step => defer for 2s;
    Dialing + Ack | Peek => Up;
    Up + Send | Ping | Aim | Step do out.push("sent".into());
    On + after(patience) => Off;
}

/// The golden files hold this, so it must never change.
pub fn link() -> Link<String> {
    let (mut link, out) = (Link::from_status(status(), ms(700)).unwrap(), &mut Vec::new());
    for event in [LinkEvent::Send("hi".into()), LinkEvent::Ping, LinkEvent::Aim { at: None }, LinkEvent::Step(-1, 1)] {
        link.handle(event, ms(0), out);
    }
    link
}

fn status() -> LinkStatus {
    LinkStatus::On { line: LinkLineStatus::Dialing, lamp: LinkLampStatus::Lamp }
}

#[test]
fn the_golden_saves_load() {
    assert_eq!(serde_json::from_str::<Link<String>>(include_str!("golden/format-2.json")).unwrap(), link());
    assert_eq!(ron::from_str::<Link<String>>(include_str!("golden/format-2.ron")).unwrap(), link());
    assert_eq!(postcard::from_bytes::<Link<String>>(include_bytes!("golden/format-2.postcard")).unwrap(), link());
}

#[test]
fn what_is_written_is_still_format_2() {
    assert_eq!(postcard::to_stdvec(&link()).unwrap(), include_bytes!("golden/format-2.postcard"));
    assert_eq!(json!(link()), include_str!("golden/format-2.json").parse::<Value>().unwrap());
}

#[test]
fn a_loaded_event_goes_only_to_the_region_that_kept_it() {
    let (mut link, out): (Link<String>, _) = (serde_json::from_value(json!(link())).unwrap(), &mut Vec::new());
    link.handle(LinkEvent::Ack, ms(0), out);
    link.tick(ms(300), ms(1000), out);
    assert_eq!((&out[..], link.state()), (&["sent"; 4].map(String::from)[..], LinkState::Off));
}

fsm! {
    #[fsm(serde, status)]
    #[derive(Debug)]
    machine Plain(patience: Duration);
    states parallel On { Line { Dialing, Up }, Lamp }, final Off;
    Dialing + Ack => Up;
    On + after(patience) => Off;
}

#[test]
fn every_machine_loads_both_formats() {
    let (plain, empty) = (Plain::new(ms(5)), Link::<String>::new(ms(5), &mut Vec::new()));
    assert_eq!([&json!(plain)["format"], &json!(empty)["format"]], [1, 2]);
    assert_eq!(serde_json::from_value::<Link<String>>(json!(plain)).unwrap(), empty);
    assert_eq!(serde_json::from_value::<Plain>(json!(empty)).unwrap(), plain);
    // postcard stores no length, so what follows the save shows that each is read to its own end.
    assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&(&plain, 7_u8)).unwrap()), Ok((empty.clone(), 7_u8)));
    assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&(&empty, 7_u8)).unwrap()), Ok((plain, 7_u8)));
}

#[test]
fn a_machine_without_defer_writes_format_2_only_until_its_first_tick_after_from_status() {
    let status = PlainStatus::On { line: PlainLineStatus::Up, lamp: PlainLampStatus::Lamp };
    let mut plain = Plain::from_status(status, ms(700)).unwrap();
    assert_eq!(json!(plain)["format"], 2);
    assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&plain).unwrap()).as_ref(), Ok(&plain));
    plain.tick(ms(0), ms(1000));
    assert_eq!((&json!(plain)["format"], plain.time_to_next_timer()), (&json!(1), Some(ms(300))));
}

#[test]
fn kept_events_that_do_not_fit_name_the_cause() {
    let edited = |edit: &dyn Fn(&mut Value)| {
        let mut save = json!(link());
        edit(&mut save);
        refusal::<Link<String>>(save)
    };
    for (message, expected) in [
        (refusal::<Plain>(json!(link())), "a deferred `Send`, and no row of the table defers it"),
        (edited(&|save| save["deferred"][1]["event"] = json!({ "Ack": {} })), "a deferred `Ack`"),
        (edited(&|save| save["deferred"][1]["event"] = json!({})), "exactly one event"),
        (edited(&|save| save["deferred"] = json!(vec![&save["deferred"][0]; 6])), "more than the 5 deferred events"),
        (edited(&|save| _ = save.as_object_mut().unwrap().remove("deferred")), "missing field `deferred`"),
        (edited(&|save| save["format"] = json!(1)), "unknown field `deferred`"),
    ] {
        assert!(message.contains(expected), "{message}");
    }
    let bytes = postcard::to_stdvec(&link()).unwrap();
    assert!((0..bytes.len()).all(|length| postcard::from_bytes::<Link<String>>(&bytes[..length]).is_err()));
}

#[test]
fn an_overdue_timer_asks_for_a_tick_after_a_save_and_after_the_stack() {
    fsm! {
        #[fsm(serde, status)]
        #[derive(Debug)]
        machine(may_expire: bool);
        states Unpaid, Held, final Expired;
        Unpaid + after(1s) if may_expire => Expired;
        Unpaid + Hold => push Held;
        Held + Release => pop;
    }
    let mut order = Machine::from_status(Status::Unpaid, ms(1500)).unwrap();
    order.handle(Event::Hold, false);
    assert_eq!(json!(order), include_str!("golden/format-2-overdue.json").parse::<Value>().unwrap());
    assert_eq!(postcard::to_stdvec(&order).unwrap(), include_bytes!("golden/format-2-overdue.postcard"));
    assert_eq!(postcard::from_bytes(include_bytes!("golden/format-2-overdue.postcard")).as_ref(), Ok(&order));

    let mut loaded: Machine = serde_json::from_str(include_str!("golden/format-2-overdue.json")).unwrap();
    loaded.tick(ms(5), false);
    assert_eq!(loaded.time_to_next_timer(), None);
    loaded.handle(Event::Release, false);
    assert_eq!(loaded.time_to_next_timer(), Some(ms(0)));
    loaded.tick(ms(0), false);
    assert_eq!((loaded.time_to_next_timer(), &json!(loaded)["format"]), (None, &json!(1)));
}
