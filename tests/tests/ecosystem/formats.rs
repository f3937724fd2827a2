//! Everything that can be saved, through each format that `docs/saves.md` lists, with what it says the format needs.

use std::fmt::Debug;

use fsm_core::saves::{AsBytes, AsEnums, AsMap, explain};
use fsm_core::{History, Inbox, Inner, Keep, Timers, fsm};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::ms;
use crate::saves::{Quest, everything, quest};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Aim(Option<u8>);

fsm! {
    #[fsm(serde)]
    #[derive(Clone, Debug, PartialEq)]
    machine Guard;
    #[derive(Clone, Debug, PartialEq)]
    events Rest, Null, 看见, See(u8), Lose(Option<u8>), Step(i8, i8), Call { who: Option<String>, 音量: u8 };
    states Watch(target: Option<u8> = Some(1), aim: Aim = Aim(Some(2))) { #[fsm(alias = "Stand")] Still, 走 };
    Watch + Lose(left) do (*target, *aim) = (left, Aim(left));
    Still + Rest | Null | 看见 | See | Step | Call => 走;
    走 + Rest => Still;
}

fn events() -> Vec<GuardEvent> {
    use GuardEvent::*;
    let calls = [None, Some("\"you\"".into())].map(|who| Call { who, 音量: 3 });
    [Rest, Null, 看见, See(1), Lose(None), Lose(Some(2)), Step(-1, 1)].into_iter().chain(calls).collect()
}

trait Value: Serialize + DeserializeOwned + Debug + PartialEq {}
impl<T: Serialize + DeserializeOwned + Debug + PartialEq> Value for T {}

/// TOML needs a table at the top.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct File<T> {
    saved: T,
    /// Shows that `saved` was read to its end and no further.
    end: u8,
}

fn cbor(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap();
    bytes
}

/// A format's name, and a save followed by a load.
type Format<T> = (&'static str, fn(&T) -> Result<T, Box<dyn std::error::Error>>);

/// Those in which `#[serde(tag)]` and `#[serde(flatten)]` work.
fn self_describing<T: Value>() -> Vec<Format<T>> {
    vec![
        ("JSON", |value| Ok(serde_json::from_str(&serde_json::to_string(value)?)?)),
        ("TOML", |value| Ok(toml::from_str(&toml::to_string(value)?)?)),
        ("toml::Table", |value| Ok(toml::Table::try_from(value)?.try_into()?)),
        ("CBOR", |value| Ok(ciborium::from_reader(&cbor(value)[..])?)),
        ("MessagePack with names", |value| Ok(rmp_serde::from_slice(&rmp_serde::to_vec_named(value)?)?)),
    ]
}

fn all_formats<T: Value>() -> Vec<Format<T>> {
    let others: [Format<T>; _] = [
        ("RON", |value| Ok(ron::from_str(&ron::to_string(value)?)?)),
        ("YAML", |value| Ok(serde_yaml_ng::from_str(&serde_yaml_ng::to_string(value)?)?)),
        ("MessagePack", |value| Ok(rmp_serde::from_slice(&rmp_serde::to_vec(value)?)?)),
        ("postcard", |value| Ok(postcard::from_bytes(&postcard::to_stdvec(value)?)?)),
        ("postcard, explained", |value| {
            Ok(explain(&mut postcard::Deserializer::from_bytes(&postcard::to_stdvec(value)?))?)
        }),
        ("bincode", |value| {
            let config = bincode::config::standard();
            Ok(bincode::serde::decode_from_slice(&bincode::serde::encode_to_vec(value, config)?, config)?.0)
        }),
        ("bitcode", |value| Ok(bitcode::deserialize::<AsBytes<T>>(&bitcode::serialize(&AsBytes(value))?)?.0)),
        ("serde-json-core", |value| {
            let mut text = [0; 4096];
            let length = serde_json_core::to_slice(value, &mut text)?;
            Ok(serde_json_core::from_slice_escaped::<AsEnums<T>>(&text[..length], &mut [0; 64])?.0.0)
        }),
    ];
    self_describing().into_iter().chain(others).collect()
}

fn check<T: Value>(saved: T, formats: fn() -> Vec<Format<File<T>>>) {
    let file = File { saved, end: 7 };
    for (name, round_trip) in formats() {
        assert_eq!(round_trip(&file).unwrap_or_else(|error| panic!("{name}: {error}, for {file:?}")), file, "{name}");
    }
}

#[test]
fn every_saved_type_round_trips_in_every_format() {
    let (mut inbox, mut timers, mut history) = (Inbox::<_, 9>::new(), Timers::<_, 9>::new(), History::<_, 2>::new());
    let keeps = [Keep::Once, Keep::For(ms(5)), Keep::Ticks(3), Keep::Forever].into_iter().cycle();
    for (event, keep) in events().into_iter().zip(keeps) {
        inbox.post(event.clone(), keep).unwrap();
        if keep == Keep::Once { timers.every(ms(7), event) } else { timers.after(ms(1), event) }.unwrap();
    }
    let _ = timers.advance(ms(3));
    GuardState::ALL.into_iter().for_each(|state| _ = history.record(state));
    let mut lost = Guard::new();
    lost.handle(GuardEvent::Lose(None));

    check(everything(), all_formats);
    check(crate::kept_saves::link(), all_formats);
    check(vec![Inner::new(Guard::new()), Inner::new(lost)], all_formats);
    check((GuardState::ALL, GuardGroup::Watch, events()), all_formats);
    check((inbox, timers, history), all_formats);
}

#[test]
fn states_and_events_round_trip_under_a_tag_and_flattened() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Message {
        Input(#[serde(with = "AsMap")] GuardEvent),
        Moved(AsMap<GuardState>),
        Snapshot(Guard),
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Record {
        frame: u32,
        #[serde(flatten, with = "AsMap")]
        event: GuardEvent,
        #[serde(flatten)]
        state: AsMap<GuardState>,
        #[serde(flatten)]
        machine: Quest,
    }

    let mut messages = Vec::from_iter(events().into_iter().map(Message::Input));
    messages.extend([Message::Moved(AsMap(GuardState::走)), Message::Snapshot(Guard::new())]);
    assert_eq!(json!(messages[..1]), json!([{ "type": "Input", "Rest": {} }]));
    check(messages, self_describing);
    let record = |event| Record { frame: 1, event, state: AsMap(GuardState::Still), machine: quest() };
    check(Vec::from_iter(events().into_iter().map(record)), self_describing);
    check(Vec::from_iter(events().into_iter().map(AsMap)), all_formats);

    assert_eq!(serde_json::from_value::<AsMap<GuardState>>(json!({ "Stand": {} })).unwrap().0, GuardState::Still);
    for (save, cause) in
        [(json!({ "Fly": {} }), "unknown variant `Fly`"), (json!({ "Rest": {}, "See": 1 }), "one entry")]
    {
        assert!(crate::saves::refusal::<AsMap<GuardEvent>>(save).contains(cause));
    }
}

#[test]
fn cbor_with_indefinite_lengths_is_read_to_its_end() {
    let events = b"\x9f\xbf\x63See\x01\xff\xbf\x64Step\x9f\x01\x02\xff\xff\xbf\x64Rest\xf6\xff\xff";
    let events: Vec<GuardEvent> = ciborium::from_reader(&events[..]).unwrap();
    assert_eq!(events, [GuardEvent::See(1), GuardEvent::Step(1, 2), GuardEvent::Rest]);

    let inbox = b"\x9f\x9f\xbf\x63See\x01\xff\x67forever\xff\x9f\xa1\x63See\x02\x67forever\xff\xff";
    assert_eq!(ciborium::from_reader::<Inbox<GuardEvent, 4>, _>(&inbox[..]).unwrap().len(), 2);

    let two_in_one = b"\x82\xa2\x63See\x01\x63See\x02\xa1\x63See\x03";
    assert!(ciborium::from_reader::<Vec<GuardEvent>, _>(&two_in_one[..]).is_err());
}

#[test]
fn formats_that_drop_the_message_can_be_made_to_tell_it() {
    let (bytes, expected) = (postcard::to_stdvec(&(1_u8, quest())).unwrap(), "the table has no state `World`; if it");
    let load = |bytes| explain::<(u8, Guard), _>(&mut postcard::Deserializer::from_bytes(bytes)).unwrap_err();
    assert!(load(&bytes).to_string().starts_with(expected));
    assert_eq!(load(&bytes).format_error(), None);
    assert_eq!(load(&bytes[..3]).format_error(), Some(&postcard::Error::DeserializeUnexpectedEnd));

    let text = serde_json::to_vec(&quest()).unwrap();
    assert!(serde_json_core::from_slice::<Guard>(&text).unwrap_err().to_string().starts_with(expected));
    let error = explain::<Guard, _>(&mut serde_json_core::de::Deserializer::new(&text, None)).unwrap_err();
    assert!(error.to_string().ends_with("on the new one"));

    let long = explain::<GuardState, _>(json!("名".repeat(200))).unwrap_err().to_string();
    assert!(long.ends_with("名…") && long.len() < 256, "{long}");
}
