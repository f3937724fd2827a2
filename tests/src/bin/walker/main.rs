//! Prints random runs of compiled machines as JSON, for `tests/browser/handbook.test.js` to repeat on their pages.

// The hero names a feature of its own package.
#![allow(unexpected_cfgs)]

#[path = "../../../../examples/src/hero.rs"]
mod hero;
mod tables;

use std::cell::RefCell;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::hero::{Body, Hero, HeroEvent, Input};
use crate::tables::{Boss, BossEvent, Dice, Link, LinkEvent};

const RUNS: u64 = 12;
const CALLS: usize = 40;

/// Makes a random call, and gives its button. "timer" stands for the timer or the deadline that is next.
macro_rules! call {
    ($machine:ident, $random:ident, $events:expr, $($argument:expr),*) => {
        match ($random.usize(..6), $machine.time_to_next_timer()) {
            (0, Some(next)) => {
                _ = $machine.tick(next, $($argument),*);
                "timer"
            }
            // Short ticks keep two timers from coming due together.
            (1, next) if next.is_none_or(|next| next > Duration::from_micros(1)) => {
                _ = $machine.tick(Duration::from_nanos($random.u64(1..1_000)), $($argument),*);
                "tick"
            }
            _ => {
                let event = $random.choice($events).unwrap();
                let name = event.name();
                _ = $machine.handle(event, $($argument),*);
                name
            }
        }
    };
}

macro_rules! leaves {
    ($machine:ident) => {
        Vec::from_iter($machine.active_states().map(|leaf| leaf.name()))
    };
}

macro_rules! run_with_dice {
    ($seed:ident, $new:expr, $events:expr) => {{
        let w = &Dice { random: Rng::with_seed($seed).into(), log: RefCell::default() };
        let (mut machine, mut random) = ($new(w), Rng::with_seed(!$seed));
        let mut calls = vec![json!({ "log": w.log.take(), "leaves": leaves!(machine) })];
        for _ in 0..CALLS {
            let button = call!(machine, random, $events, w);
            calls.push(json!({ "button": button, "log": w.log.take(), "leaves": leaves!(machine) }));
        }
        calls
    }};
}

fn boss(seed: u64) -> Vec<Value> {
    use BossEvent::*;
    run_with_dice!(seed, Boss::new, [See, See, Hit, Pause, Roar, Sleep])
}

fn link(seed: u64) -> Vec<Value> {
    use LinkEvent::*;
    run_with_dice!(seed, |w| Link::new(w).unwrap(), [Dial, Dial, Ack, Send, Send, Ping, Flush, Drop])
}

/// The hero's guards are real ones, so each call comes with the value that each has.
fn hero(seed: u64) -> Vec<Value> {
    use HeroEvent::*;
    let mut random = Rng::with_seed(seed);
    let mut hero = Hero::new(&mut Body::default(), &Input::default());
    let mut calls = vec![json!({ "leaves": leaves!(hero) })];
    while calls.len() < CALLS && !hero.is_finished() {
        let (on_ground, at_wall, vy) = (random.usize(..4) > 0, random.bool(), if random.bool() { 1.0 } else { 0.0 });
        let (mut body, input) = (
            Body { vx: 0.0, vy, on_ground, at_wall },
            Input { x: random.u8(..2).into(), jump: random.usize(..5) == 0 },
        );
        let (data, damage) = (hero.state_data(), 30);
        let guards = json!({
            "damage >= *hp": data.hp.is_some_and(|&hp| damage >= hp),
            "!body.on_ground": !on_ground,
            "input.jump": input.jump,
            "input.x != 0.0": input.x != 0.0,
            "input.x == 0.0": input.x == 0.0,
            "body.on_ground && body.vy <= 0.0": on_ground && vy <= 0.0,
            "body.at_wall && input.x != 0.0": at_wall && input.x != 0.0,
            "!body.at_wall || input.x == 0.0": !at_wall || input.x == 0.0,
            "*charge >= 1.0": data.charge.is_some_and(|&charge| charge >= 1.0),
            "self.ticks() >= 2": hero.ticks() >= 2,
        });
        let button = call!(hero, random, [Down, Up, Attack, Attack, Cast, Fire, Hit(damage)], &mut body, &input);
        calls.push(json!({ "button": button, "guards": guards, "leaves": leaves!(hero) }));
    }
    calls
}

fn main() {
    let runs = |run: fn(u64) -> Vec<Value>| Vec::from_iter((0..RUNS).map(run));
    println!("{}", json!({ "Boss": runs(boss), "Link": runs(link), "Hero": runs(hero) }));
}
