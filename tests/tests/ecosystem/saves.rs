//! The files in `golden` were written by format 1. Every later release must load them, so they never change.

use std::time::Duration;

use fsm_core::{History, Inbox, Keep, Timers, fsm};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::ms;

fsm! {
    #[fsm(serde, history = 3, stack = 2)]
    #[derive(Clone, Debug, PartialEq)]
    pub machine Quest(hooks: &mut u32, pace: Duration);
    #[derive(Clone, Debug, PartialEq)]
    events Start, Next, Talk(String), Close, Warp { x: i32, y: i32 }, Trade(u8, u8), Quit;
    states {
        Title,
        parallel World(gold: u32 = 10) {
            Hero { Walk, Dialog(line: String), Shop },
            Sky { Day, Night },
        },
        Book { Cover, Index },
    }
    Title + Start => World;
    Title + Next => history Book;
    Cover + Next => Index;
    World | Book + Quit => Title;
    Walk | Dialog + Talk(text) => push Dialog(text);
    Dialog + Close => pop;
    Walk + Warp => Shop;
    Shop + Trade(give, _) => Walk do *gold += u32::from(give);
    Walk + after(2s) do *gold += 1;
    Walk + after(1s) do *gold += 2;
    Walk + after(500ms) if *gold > 99 => Shop;
    Day + every(pace) do *gold += 1;
    Day + every(3 ticks) do *gold += 1;
    Day + after(50 ticks) => Night;
    Night + after(pace) => Day;
    * + enter | exit | suspend | resume do *hooks += 1;
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Everything {
    quest: Quest,
    state: QuestState,
    group: QuestGroup,
    inbox: Inbox<QuestEvent, 4>,
    timers: Timers<QuestEvent, 2>,
    history: History<u8, 2>,
}

const PACE: Duration = ms(400);

/// It has two saved states, a timer of each kind, and both kinds of history.
pub fn quest() -> Quest {
    use QuestEvent::{Next, Quit, Start, Talk};

    let mut quest = Quest::new(&mut 0, PACE);
    assert!([Next, Next, Quit, Start].into_iter().all(|event| quest.handle(event, &mut 0, PACE)));
    quest.tick(ms(1500), &mut 0, PACE);
    assert!(["hello", "\"世界\""].into_iter().all(|line| quest.handle(Talk(line.into()), &mut 0, PACE)));
    quest
}

pub fn everything() -> Everything {
    let (mut inbox, mut timers, mut history) = (Inbox::new(), Timers::new(), History::new());
    inbox.post(QuestEvent::Close, Keep::Once).unwrap();
    inbox.post(QuestEvent::Talk("later".into()), Keep::For(ms(5))).unwrap();
    inbox.post(QuestEvent::Warp { x: 1, y: -2 }, Keep::Ticks(3)).unwrap();
    inbox.post(QuestEvent::Trade(4, 5), Keep::Forever).unwrap();
    timers.after(ms(1), QuestEvent::Quit).unwrap();
    timers.every(ms(7), QuestEvent::Next).unwrap();
    let _ = timers.advance(ms(3));
    (1..=3).for_each(|page| _ = history.record(page));
    Everything { quest: quest(), state: QuestState::Night, group: QuestGroup::Sky, inbox, timers, history }
}

#[test]
fn the_golden_saves_load() {
    assert_eq!(serde_json::from_str::<Everything>(include_str!("golden/format-1.json")).unwrap(), everything());
    assert_eq!(ron::from_str::<Everything>(include_str!("golden/format-1.ron")).unwrap(), everything());
    assert_eq!(postcard::from_bytes::<Everything>(include_bytes!("golden/format-1.postcard")).unwrap(), everything());
}

#[test]
fn what_is_written_is_still_format_1() {
    assert_eq!(postcard::to_stdvec(&everything()).unwrap(), include_bytes!("golden/format-1.postcard"));
    assert_eq!(json!(everything()), include_str!("golden/format-1.json").parse::<Value>().unwrap());
}

#[test]
fn a_loaded_timer_goes_on_where_it_was_and_no_hook_runs() {
    let (mut quest, hooks): (Quest, _) = (serde_json::from_value(json!(quest())).unwrap(), &mut 0);
    quest.handle(QuestEvent::Close, hooks, PACE);
    quest.handle(QuestEvent::Close, hooks, PACE);
    assert_eq!(*hooks, 4);
    let gold = |quest: &Quest| *quest.state_data().gold.unwrap();
    quest.tick(ms(499), hooks, ms(1));
    let before = gold(&quest);
    quest.tick(ms(1), hooks, ms(1));
    // One for `after(2s)`, one for the beat at 2 s, and one for the third tick.
    assert_eq!(gold(&quest), before + 3);
}

pub fn refusal<T: DeserializeOwned + std::fmt::Debug>(save: Value) -> String {
    serde_json::from_value::<T>(save).unwrap_err().to_string()
}

#[test]
fn a_save_that_does_not_fit_names_the_cause() {
    let edited = |edit: &dyn Fn(&mut Vec<Value>)| {
        let mut save = json!(quest());
        edit(save["states"].as_array_mut().unwrap());
        refusal::<Quest>(save)
    };
    let plain = |name: &str, saved: bool| json!({ name: { "saved": saved, "clock": null, "timers": {}, "data": {} } });
    for (message, expected) in [
        (edited(&|states| states.push(plain("Swim", false))), "the table has no state `Swim`"),
        (edited(&|states| states.push(plain("Night", false))), "both `Day` and `Night` active"),
        (edited(&|states| states.push(plain("Day", false))), "`Day` active twice"),
        (edited(&|states| states.insert(3, states[3].clone())), "no room for `Dialog`"),
        (edited(&|states| states[2] = plain("Shop", true)), "`Shop` on the stack beneath `Dialog`"),
        (edited(&|states| _ = states.drain(2..4)), "only `push` leads to `Dialog`"),
        (edited(&|states| _ = states.remove(4)), "`Dialog` on a stack, with no active state above it"),
        (edited(&|states| states[6] = plain("Day", true)), "`Day` on a stack, and no `push` saves it"),
        (edited(&|states| states[4] = plain("Dialog", false)), "no `line` for `Dialog`"),
        (
            edited(&|states| states[6]["Day"]["timers"]["every(pace)"] = json!("spent")),
            "`Day + every(pace)` does not fit",
        ),
        (edited(&|states| states[0] = json!({})), "exactly one state"),
        (edited(&Vec::clear), "no active state"),
        (
            refusal::<Quest>(json!({ "format": 3, "novel": [] })),
            "format 3, and this version of fsm-core reads formats 1 to 2",
        ),
        (refusal::<Quest>(json!({ "format": 1 })), "missing field `states`"),
        (refusal::<QuestEvent>(json!("Fly")), "unknown variant `Fly`"),
        (refusal::<History<u8, 1>>(json!([1, 2])), "more than the 1 items that fit"),
    ] {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn every_cut_off_file_is_an_error() {
    let (json, bytes) = (serde_json::to_vec(&quest()).unwrap(), postcard::to_stdvec(&quest()).unwrap());
    assert!((0..json.len()).all(|length| serde_json::from_slice::<Quest>(&json[..length]).is_err()));
    assert!((0..bytes.len()).all(|length| postcard::from_bytes::<Quest>(&bytes[..length]).is_err()));
}

fn mutate(value: &mut Value, rng: &mut fastrand::Rng) {
    let names = Vec::from_iter(Quest::TABLE.states().map(|state| state.name()));
    let name = names[rng.usize(..names.len())];
    match value {
        Value::Array(items) if !items.is_empty() => {
            match (rng.u8(..6), rng.usize(..items.len()), rng.usize(..items.len())) {
                (0, a, b) => items.swap(a, b),
                (1, a, b) => items.insert(a, items[b].clone()),
                (2, a, _) => _ = items.remove(a),
                (_, a, _) => mutate(&mut items[a], rng),
            }
        }
        Value::Object(fields) if !fields.is_empty() => {
            let key = fields.keys().nth(rng.usize(..fields.len())).unwrap().clone();
            if names.contains(&key.as_str()) && rng.u8(..3) == 0 {
                let contents = fields.remove(&key).unwrap();
                fields.insert(name.into(), contents);
            } else {
                mutate(&mut fields[&key], rng);
            }
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(_) => *value = json!([0, 1, 1_000_000, u64::MAX][rng.usize(..4)]),
        _ => *value = json!(rng.choice([name, "waiting", "spent", "unstarted"])),
    }
}

/// Typed calls panic if the machine is where its table cannot be.
fn exercise(mut quest: Quest) {
    assert_eq!(serde_json::from_value::<Quest>(json!(quest)).unwrap(), quest);
    for event in [QuestEvent::Talk("x".into()), QuestEvent::Warp { x: 0, y: 0 }, QuestEvent::Quit, QuestEvent::Next] {
        while let Ok(dialog) = quest::Dialog::try_from(&mut quest) {
            assert!(dialog.close(&mut 0, PACE).is_ok());
        }
        quest.tick(ms(700), &mut 0, PACE);
        quest.handle(event, &mut 0, PACE);
    }
    while quest.back(&mut 0, PACE) {}
}

#[test]
fn a_mutated_save_is_an_error_or_a_machine_that_works() {
    let (rng, save, bytes) = (&mut fastrand::Rng::with_seed(1), json!(quest()), postcard::to_stdvec(&quest()).unwrap());
    let mut loaded = 0;
    for _ in 0..3_000 {
        let (mut save, mut bytes) = (save.clone(), bytes.clone());
        for _ in 0..rng.u8(1..4) {
            mutate(&mut save, rng);
            *rng.choice(&mut bytes).unwrap() = rng.u8(..) >> rng.u8(..8);
        }
        let machines = [serde_json::from_value(save).ok(), postcard::from_bytes(&bytes).ok()];
        loaded += machines.into_iter().flatten().map(exercise).count();
    }
    assert!((300..5_000).contains(&loaded), "{loaded}");
}
