//! Six enemies that share two parts, and fight from one list. `cargo run --bin roster`
//!
//! The parts are in `parts.rs`, and the tables that use them in `enemies.rs`.

mod enemies;
mod parts;
#[cfg(test)]
mod tests;
mod world;

use std::time::Duration;

use fsm_core::drive::Handle;

use crate::enemies::{Archer, Dragon, Knight, Skeleton, Slime, Wolf};
use crate::parts::HurtableEvent;
use crate::world::Weapon::{Fire, Frost, Sword};
use crate::world::{Weapon, World};

type Enemy = Box<dyn for<'a> Handle<HurtableEvent, &'a mut World>>;

const STEP: Duration = Duration::from_millis(250);

/// The step of each of the hero's blows, which hit every enemy.
const BLOWS: [(u32, Weapon); 8] =
    [(4, Sword), (5, Frost), (11, Sword), (12, Fire), (16, Sword), (21, Fire), (22, Fire), (23, Fire)];

fn roster(world: &mut World) -> Vec<Enemy> {
    vec![
        Box::new(Slime::new(world)),
        Box::new(Knight::new(world)),
        Box::new(Wolf::new(world)),
        Box::new(Archer::new(world)),
        Box::new(Skeleton::new(world)),
        Box::new(Dragon::new(world)),
    ]
}

/// Returns a line for each step in which something happens.
fn fight(enemies: &mut Vec<Enemy>, blows: &[(u32, Weapon)], steps: u32, world: &mut World) -> Vec<String> {
    let mut lines = Vec::new();
    for step in 1..=steps {
        for enemy in enemies.iter_mut() {
            enemy.tick(STEP, world);
        }
        for &(_, weapon) in blows.iter().filter(|(at, _)| *at == step) {
            world.tell(&format!("the hero uses {weapon:?}"));
            for enemy in enemies.iter_mut() {
                enemy.handle(HurtableEvent::Hit(weapon), world);
            }
        }
        enemies.retain(|enemy| !enemy.is_finished());
        if !world.news.is_empty() {
            lines.push(format!("{:.2} s: {}", (STEP * step).as_secs_f32(), world.news.join(", ")));
            world.news.clear();
        }
    }
    lines
}

fn main() {
    let mut world = World::new();
    let mut enemies = roster(&mut world);
    for line in fight(&mut enemies, &BLOWS, 24, &mut world) {
        println!("{line}");
    }
    println!("The hero has {} hp, and {} enemies are left.", world.hero_hp, enemies.len());
}
