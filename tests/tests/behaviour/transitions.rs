//! The `transition` hook.

use fsm_core::table::StateInfo;
use fsm_core::{Transition, fsm};

use crate::ms;

const FIRST_ROW: u32 = line!() + 6;
fsm! {
    #[fsm(force, history = 4)]
    machine Hero(seen: &mut Vec<Transition<Hero>>);
    states Ground { Stand, Run }, parallel Air { Legs { Rise, Fall }, Gun { Aim, Fire } }, Pause;
    tag Moving = Run | Air;
    Stand + Go => Run raise Wave;
    Run + Jump => Rise;
    Rise + after(1s) => Fall;
    Aim + Go => Fire;
    Fire + Land => Stand;
    * except Pause + Hold => push Pause;
    Pause + Hold => pop;
    Ground + Wave => stay;
    * + transition(t) do seen.push(t);
}

fn names(states: impl Iterator<Item = StateInfo>) -> String {
    Vec::from_iter(states.map(StateInfo::name)).join(" ")
}

fn told(seen: &mut Vec<Transition<Hero>>) -> Vec<String> {
    let text = |t: Transition<Hero>| {
        let (from, trigger) = (t.from().map_or("-", |leaf| leaf.name()), t.trigger().unwrap_or("-"));
        format!("{trigger}: {from} to {} [{}] [{}]", t.to(), names(t.left()), names(t.entered()))
    };
    seen.drain(..).map(text).collect()
}

#[test]
fn it_runs_after_each_row_with_the_states_in_the_order_of_their_hooks() {
    use HeroEvent::*;
    let seen = &mut Vec::new();
    let mut hero = Hero::new(seen);
    [Go, Jump, Go, Jump, Hold, Hold].into_iter().for_each(|event| _ = hero.handle(event, seen));
    hero.tick(ms(1000), seen);
    hero.handle(Land, seen);
    let expected = [
        "-: - to Stand [] [Ground Stand]",
        "Go: Stand to Run [Stand] [Run]",
        "Wave: Run to Run [] []",
        "Jump: Run to Rise [Run Ground] [Air Legs Rise Gun Aim]",
        "Go: Aim to Fire [Aim] [Fire]",
        "Hold: Rise to Pause [Fire Gun Rise Legs Air] [Pause]",
        "Hold: Pause to Rise [Pause] [Air Legs Rise Gun Fire]",
        "after(1s): Rise to Fall [Rise] [Fall]",
        "Land: Fire to Stand [Fire Gun Fall Legs Air] [Ground Stand]",
    ];
    assert_eq!(told(seen), expected);
}

#[test]
fn it_runs_for_moves_without_a_row_but_not_for_stop() {
    let seen = &mut Vec::new();
    let mut hero = Hero::new_in(HeroState::Fall, seen).unwrap();
    hero.force(HeroState::Fire, seen).unwrap();
    hero.restart(seen);
    hero.force(HeroState::Run, seen).unwrap();
    hero.back(seen);
    hero.stop(seen);
    assert!(seen.iter().all(|t| t.row().is_none()));
    let expected = [
        "-: - to Fall [] [Air Legs Fall Gun Aim]",
        "-: Aim to Fire [Aim] [Fire]",
        "-: Fall to Stand [Fire Gun Fall Legs Air] [Ground Stand]",
        "-: Stand to Run [Stand] [Run]",
        "-: Run to Stand [Run] [Stand]",
    ];
    assert_eq!(told(seen), expected);
}

#[test]
fn a_transition_answers_for_leaves_parents_and_tags_and_knows_its_row() {
    fn can_be_kept<T: Copy + Send + Sync + 'static>(value: T) -> T {
        value
    }
    let seen = &mut Vec::new();
    let mut hero = Hero::new(seen);
    hero.handle(HeroEvent::Go, seen);
    hero.handle(HeroEvent::Jump, seen);
    let [_, go, _, jump] = can_be_kept(<[_; 4]>::try_from(&seen[..]).unwrap());
    assert!(go.leaves(HeroState::Stand) && go.enters(HeroGroup::Moving) && !go.enters(HeroState::Stand));
    assert!(!go.leaves(HeroGroup::Ground) && !go.leaves(HeroGroup::Moving));
    assert!(jump.leaves(HeroGroup::Ground) && jump.leaves(HeroGroup::Moving) && jump.enters(HeroGroup::Gun));
    let row = jump.row().unwrap();
    assert_eq!((row.index(), row.file(), row.line()), (1, file!(), FIRST_ROW + 1));
}
