//! The `hero` example under random play: whole against hand-written code, and in part against statig.

mod by_hand;
mod legs;
mod shipped {
    include!(concat!(env!("OUT_DIR"), "/hero.rs"));
}

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use shipped::{Body, Hero, HeroEvent, HeroState, Input};

use crate::race::{Entry, OURS, Race};

const FRAMES: usize = 1 << 20;
const FRAME: Duration = Duration::from_micros(16_667);

#[derive(Clone, Copy, Default)]
struct Frame {
    press: Option<HeroEvent>,
    x: i8,
    jump: bool,
    on_ground: bool,
    at_wall: bool,
}

/// A press in every fourth frame. What is held, and the terrain, change about twice a second.
fn script() -> Arc<[Frame]> {
    let (mut rng, mut frame) = (Rng::with_seed(1), Frame::default());
    let frames = (0..FRAMES).map(|_| {
        let presses = [
            HeroEvent::Down,
            HeroEvent::Up,
            HeroEvent::Up,
            HeroEvent::Attack,
            HeroEvent::Cast,
            HeroEvent::Fire,
            HeroEvent::Hit(rng.u32(..20)),
        ];
        frame.press = presses.get(rng.usize(..presses.len() * 4)).copied();
        frame.jump = rng.u8(..30) == 0;
        if rng.u8(..30) == 0 {
            (frame.x, frame.on_ground, frame.at_wall) = (rng.i8(-1..=1), rng.u8(..4) > 0, rng.u8(..4) == 0);
        }
        frame
    });
    frames.collect()
}

trait Player: Default + 'static {
    fn press(&mut self, press: HeroEvent, body: &mut Body, input: &Input);
    fn tick(&mut self, dt: Duration, body: &mut Body, input: &Input);
    fn state(&self) -> HeroState;
}

/// A sum over every frame's state and speed, so that any difference shows.
#[inline(never)]
fn play<P: Player>(player: &mut P, script: &[Frame], dt: Duration) -> u64 {
    let (mut body, mut sum) = (Body::default(), 0_u64);
    for frame in script {
        let input = Input { x: frame.x.into(), jump: frame.jump };
        (body.on_ground, body.at_wall, body.vx, body.vy) = (frame.on_ground, frame.at_wall, 0.0, body.vy - 0.5);
        if let Some(press) = frame.press {
            player.press(press, &mut body, &input);
        }
        player.tick(dt, &mut body, &input);
        sum = sum.rotate_left(1).wrapping_add(player.state() as u64 + u64::from((body.vx + body.vy).to_bits()));
        if player.state() == HeroState::Dead {
            *player = P::default();
        }
    }
    sum
}

fn entry<P: Player>(name: &'static str, script: &Arc<[Frame]>) -> Entry {
    let script = Arc::clone(script);
    let run = move |(player, sum): &mut (P, u64)| *sum = play(player, &script, std::hint::black_box(FRAME));
    Entry::new(name, || (P::default(), 0), run, |(_, sum)| sum)
}

impl Player for Hero {
    #[inline]
    fn press(&mut self, press: HeroEvent, body: &mut Body, input: &Input) {
        self.handle(press, body, input);
    }

    #[inline]
    fn tick(&mut self, dt: Duration, body: &mut Body, input: &Input) {
        self.tick(dt, body, input);
    }

    #[inline]
    fn state(&self) -> HeroState {
        self.state()
    }
}

pub fn races() -> [Race; 2] {
    let script = &script();
    let whole = vec![entry::<by_hand::Hero>("match", script), entry::<Hero>(OURS, script)];
    let part = vec![entry::<legs::Legs>(OURS, script), entry::<legs::with_statig::Legs>("statig", script)];
    [
        Race { name: "The hero, a frame", steps: FRAMES, entries: whole },
        Race { name: "The hero without timers, regions and stack", steps: FRAMES, entries: part },
    ]
}
