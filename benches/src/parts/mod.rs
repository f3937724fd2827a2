//! A host of parts under random play, against the same table written out. `cost parts` builds the same files.

mod shared;
mod with_parts;
mod written_out;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use self::shared::World;
use crate::race::{Entry, OURS, Race};

const FRAMES: usize = 1 << 20;
const FRAME: Duration = Duration::from_micros(16_667);
const FULL_HEALTH: u32 = 100;

#[derive(Clone, Copy)]
enum Input {
    Hit(u32),
    Touch,
    Noise(u32),
    Parry,
}

struct Frame {
    input: Option<Input>,
    distance: u32,
}

/// An event in about every fourth frame. Hits and parries are rare, so that most attacks get to strike.
fn script() -> Arc<[Frame]> {
    let mut rng = Rng::with_seed(1);
    let frames = (0..FRAMES).map(|_| {
        let input = match rng.u8(..64) {
            0 => Some(Input::Hit(rng.u32(..20))),
            1 => Some(Input::Parry),
            2..10 => Some(Input::Touch),
            10..16 => Some(Input::Noise(rng.u32(..30))),
            _ => None,
        };
        Frame { input, distance: rng.u32(..30) }
    });
    frames.collect()
}

/// The two machines have the same methods, but no trait in common.
macro_rules! entry {
    ($name:expr, $module:ident, $script:expr) => {{
        use $module::{Enemy, EnemyEvent};

        /// A sum over every frame's state and hitbox, so that any difference shows.
        #[inline(never)]
        fn play(world: &mut World, script: &[Frame], dt: Duration) -> u64 {
            let (mut enemy, mut sum) = (Enemy::new(world), 0_u64);
            for frame in script {
                world.distance = frame.distance;
                if let Some(input) = frame.input {
                    let event = match input {
                        Input::Hit(damage) => EnemyEvent::Hit(damage),
                        Input::Touch => EnemyEvent::Touch,
                        Input::Noise(loudness) => EnemyEvent::Noise(loudness),
                        Input::Parry => EnemyEvent::Parry,
                    };
                    enemy.handle(event, world);
                }
                enemy.tick(dt, world);
                sum = sum.rotate_left(1).wrapping_add(enemy.state() as u64 + u64::from(world.hitbox));
                if enemy.is_finished() {
                    (enemy, world.hp) = (Enemy::new(world), FULL_HEALTH);
                }
            }
            sum
        }

        let script = Arc::clone($script);
        let start = || (World { hp: FULL_HEALTH, ..World::default() }, 0);
        let run = move |(world, sum): &mut (World, u64)| *sum = play(world, &script, black_box(FRAME));
        Entry::new($name, start, run, |outcome| outcome)
    }};
}

pub fn race() -> Race {
    let script = &script();
    let entries = vec![entry!("written out", written_out, script), entry!(OURS, with_parts, script)];
    Race { name: "A host of three parts, a frame", steps: FRAMES, entries }
}
