//! Saves, traces and exports see a host and its parts as one table, and nothing of what `cfg` has switched off.

use std::time::Duration;

use fsm_core::fsm;
use fsm_examples::enemy::{Cooldown, Melee};
use serde_json::{Value, json};

use crate::ms;

fn reloaded<T: serde::de::DeserializeOwned>(machine: &impl serde::Serialize) -> Result<T, String> {
    serde_json::from_str(&serde_json::to_string(machine).unwrap()).map_err(|error| error.to_string())
}

fn timers_of(machine: &impl serde::Serialize, index: usize, state: &str) -> Value {
    serde_json::to_value(machine).unwrap()["states"][index][state]["timers"].take()
}

fsm! {
    #[fsm(serde)]
    machine Whole;
    states Idle, Bite { BiteWindup, BiteStrike(bite_hits: u32 = 0), final BiteOver }, Stunned;

    * + Hit => push Stunned;
    Stunned + after(300ms) => pop;
    BiteWindup + after(200ms) => BiteStrike;
    BiteStrike + Touch do *bite_hits += 1;
    BiteStrike + after(100ms) => BiteOver;
    Idle + See => Bite;
    Bite + done => Idle;
}

fsm! {
    part Attack(windup: Duration);
    states Windup, Strike(hits: u32 = 0, reach: u32 = 1 + 2), final Over;

    Windup + after(windup) => Strike;
    Strike + Touch do *hits += 1;
    Strike + after(100ms) => Over;
}

fsm! {
    part Stunnable;
    states Stunned;

    * + Hit => push Stunned;
    Stunned + after(300ms) => pop;
}

fsm! {
    #[fsm(serde)]
    machine Cut;
    states Idle, Bite;

    use Stunnable;
    use Attack(200ms) as Bite;
    Idle + See => Bite;
    Bite + done => Idle;
}

#[test]
fn a_save_loads_after_states_have_moved_into_parts_and_back() {
    let mut whole = Whole::new();
    whole.handle(WholeEvent::See);
    whole.tick(ms(240));
    whole.handle(WholeEvent::Touch);
    whole.handle(WholeEvent::Hit);
    whole.tick(ms(100));

    let mut cut: Cut = reloaded(&whole).unwrap();
    assert_eq!((cut.state(), cut.time_to_next_timer()), (CutState::Stunned, Some(ms(200))));
    cut.tick(ms(200));
    let data = cut.state_data();
    assert_eq!((data.bite_hits, data.bite_reach, cut.time_to_next_timer()), (Some(&1), Some(&3), Some(ms(60))));

    let back: Whole = reloaded(&cut).unwrap();
    assert_eq!((back.state_data().bite_hits, back.time_to_next_timer()), (Some(&1), Some(ms(60))));
}

fsm! {
    part Fuse(time: Duration, bangs: &mut Vec<Duration>);
    * + after(time) do bangs.push(time);
}

fsm! {
    #[fsm(serde, allow(dead_end))]
    machine Three(time: Duration, bangs: &mut Vec<Duration>);
    states Lit;

    Lit + after(time) do bangs.push(time);
    use Fuse(2s, bangs);
    use Fuse(3s, bangs);
}

#[test]
fn each_use_saves_its_timers_under_a_name_of_its_own() {
    let bangs = &mut Vec::new();
    let three = Three::new(ms(1000), bangs);
    let left = |secs| json!({ "time": { "left": { "secs": secs, "nanos": 0 } } });
    let expected = json!({ "after(time)": left(1), "Fuse::after(time)": left(2), "Fuse#2::after(time)": left(3) });
    assert_eq!(timers_of(&three, 0, "Lit"), expected);

    reloaded::<Three>(&three).unwrap().tick(ms(3000), ms(1000), bangs);
    assert_eq!(*bangs, [ms(1000), ms(2000), ms(3000)]);
}

#[test]
fn the_timer_of_a_removed_use_does_not_replace_another() {
    fsm! {
        #[fsm(serde, allow(dead_end))]
        machine One(time: Duration);
        states Lit;
        Lit + after(time) => Lit;
    }
    let three = Three::new(ms(1000), &mut Vec::new());
    // A `Value` has its keys in another order.
    for save in [serde_json::to_string(&three).unwrap(), serde_json::to_value(&three).unwrap().to_string()] {
        assert_eq!(serde_json::from_str::<One>(&save).unwrap().time_to_next_timer(), Some(ms(1000)));
    }
}

macro_rules! game {
    ($name:ident, $is_debug:meta) => {
        fsm! {
            #[fsm(serde, history = 2)]
            machine $name;
            states Play { Walk(steps: u32 = 0), #[cfg($is_debug)] Fly }, Menu;

            Walk + Step do *steps += 1;
            #[cfg($is_debug)]
            Walk + Cheat => Fly;
            Fly + Cheat => Walk;
            Play + Escape => Menu;
            Menu + Escape => history Play;
            use Stunnable;
        }
    };
}
game!(Debug, test);
game!(Release, not(test));

#[test]
fn a_save_loads_without_a_debug_state_unless_that_is_active_or_saved() {
    let after = |events: &[DebugEvent]| {
        let mut game = Debug::new();
        events.iter().for_each(|&event| assert!(game.handle(event)));
        reloaded::<Release>(&game)
    };
    use DebugEvent::{Cheat, Escape, Hit, Step};
    assert_eq!(after(&[Cheat, Cheat, Step]).unwrap().state_data().steps, Some(&1));

    let mut remembering = after(&[Cheat, Escape]).unwrap();
    remembering.handle(ReleaseEvent::Escape);
    assert_eq!(remembering.state(), ReleaseState::Walk);

    for events in [&[Cheat][..], &[Cheat, Hit]] {
        let error = after(events).err().unwrap();
        assert!(error.starts_with("the table has no state `Fly`"), "{error}");
    }
}

fsm! {
    /// Its part is in another crate.
    #[fsm(trace, serde)]
    machine Brawler(distance: f32, cooldowns: &mut fsm_core::Timers<Cooldown, 1>);
    states Asleep, Brawl;

    Asleep + Wake => Brawl;
    use Melee(distance / 2.0, cooldowns) as Brawl;
}

#[test]
fn a_row_from_another_crate_runs_and_is_traced_with_its_own_file_and_line() {
    let (mut brawler, cooldowns) = (Brawler::default(), &mut fsm_core::Timers::new());
    brawler.handle(BrawlerEvent::Wake, 0.0, cooldowns);
    let log = crate::tracing::traced(|| _ = brawler.tick(ms(1), 1.0, cooldowns));
    assert!(brawler.state() == BrawlerState::BrawlAttack && cooldowns.contains(&Cooldown::Swing));

    let row = Brawler::TABLE.rows().nth(1).unwrap();
    let source = std::fs::read_to_string(fsm_tests::repository().join(row.file())).unwrap();
    assert!(source.lines().nth(row.line() as usize - 1).unwrap().contains("Chase + tick if distance <= REACH"));
    let place = format!("file={:?} line={}", row.file(), row.line());
    assert!(log.trim_end().ends_with(&format!(r#"from=BrawlChase to=BrawlAttack trigger="tick" {place}"#)), "{log}");
}

#[test]
fn the_exports_are_those_of_the_table_written_out() {
    fsm! {
        part Hinged;
        states Shut, Open, final Broken;
        Shut + Push => Open;
        Open + after(1s) => Shut;
        * + Kick => Broken;
    }
    let with_part = {
        fsm! {
            states Door, final Gone;
            use Hinged as Door;
            Door + done => Gone;
        }
        Machine::TABLE
    };
    fsm! {
        states Door { DoorShut, DoorOpen, final DoorBroken }, final Gone;
        DoorShut + Push => DoorOpen;
        DoorOpen + after(1s) => DoorShut;
        Door + Kick => DoorBroken;
        Door + done => Gone;
    }
    let exports = |table: &'static fsm_core::Table| format!("{}{}{}", table.markdown(), table.mermaid(), table.dot());
    assert_eq!(exports(with_part), exports(Machine::TABLE));
}
