//! A platformer hero: parents, regions, a tag, the stack and an `Inbox`. `cargo run --bin hero`
//!
//! The table is in `../hero.rs`, since the platformer uses it too.

use std::time::Duration;

use fsm_core::Inbox;
use fsm_examples::hero::{Body, Hero, HeroEvent, HeroState, Input};

const FRAME: Duration = Duration::from_millis(100);

struct Game {
    hero: Hero,
    body: Body,
    input: Input,
    requests: Inbox<HeroEvent, 4>,
}

impl Game {
    fn new() -> Self {
        let (body, input) = (Body { on_ground: true, ..Body::default() }, Input::default());
        Self { hero: Hero::default(), body, input, requests: Inbox::new() }
    }

    /// Any system may make a request during a frame. The hero changes only here, at its end.
    fn run(&mut self, frames: u32) -> HeroState {
        for _ in 0..frames {
            self.requests.deliver(|event| self.hero.try_handle(event, &mut self.body, &self.input));
            self.hero.tick(FRAME, &mut self.body, &self.input);
        }
        self.hero.state()
    }

    fn ask(&mut self, event: HeroEvent, frames: u32) -> HeroState {
        self.requests.request(event);
        self.run(frames)
    }

    fn show(&self, what: &str) {
        let (states, hp) = (self.hero.active_states().collect::<Vec<_>>(), self.hero.state_data().hp.unwrap_or(&0));
        println!("{what:<26} {states:?}, hp {hp}, vy {:.1}", self.body.vy);
    }
}

fn main() {
    use HeroEvent::{Attack, Cast, Down, Fire, Hit, Up};
    let mut game = Game::new();
    let script = [
        ("attack", Attack, 2),
        ("attack again", Attack, 1),
        ("a hit, while invincible", Hit(30), 4),
        ("cast a spell", Cast, 10),
        ("crouch for a second", Down, 11),
        ("a hit", Hit(30), 1),
        ("shoot while knocked back", Fire, 2),
        ("shoot again, too soon", Fire, 2),
        ("jump with the charge kept", Up, 1),
    ];
    for (what, event, frames) in script {
        game.ask(event, frames);
        game.show(what);
    }
    (game.body.at_wall, game.input.x) = (true, 1.0);
    game.run(2);
    game.show("lean on a wall");
    game.ask(Hit(99), 1);
    game.show("a hard hit");
}

#[cfg(test)]
use fsm_examples::hero::JUMP;

#[test]
fn falling_beats_jumping_which_beats_walking() {
    for (on_ground, jump, state, vy) in
        [(false, true, HeroState::Air, 0.0), (true, true, HeroState::Air, JUMP), (true, false, HeroState::Walk, 0.0)]
    {
        let mut game = Game::new();
        (game.body.on_ground, game.input) = (on_ground, Input { x: 1.0, jump });
        assert_eq!((game.run(1), game.body.vy), (state, vy));
    }
}

#[test]
fn a_knockback_returns_to_the_crouch_with_its_charge() {
    let mut game = Game::new();
    game.ask(HeroEvent::Down, 11);
    assert_eq!(game.ask(HeroEvent::Hit(30), 1), HeroState::Knockback);
    assert_eq!(game.ask(HeroEvent::Hit(30), 4), HeroState::Crouch);
    assert_eq!(game.hero.state_data().hp, Some(&70));
    assert_eq!(game.ask(HeroEvent::Up, 1), HeroState::Air);
    assert!(game.body.vy > JUMP);
}

#[test]
fn requests_wait_for_the_end_of_the_frame_and_the_gun_leaves_the_legs_alone() {
    let mut game = Game::new();
    game.requests.request(HeroEvent::Cast);
    game.requests.request(HeroEvent::Fire);
    assert_eq!(game.hero.state(), HeroState::Stand);
    game.run(1);
    assert!(game.hero.active_states().eq([HeroState::Spell, HeroState::Cooling]));
}

/// Whether three seconds on the ground with no key held end every move and cool the gun.
#[cfg(test)]
fn comes_to_rest(hero: Hero) -> bool {
    let mut game = Game { hero, ..Game::new() };
    for _ in 0..30 {
        game.body.vy = 0.0;
        game.run(1);
    }
    let is_resting =
        matches!(game.hero.state(), HeroState::Stand | HeroState::Crouch) && game.hero.is_in(HeroState::Ready);
    is_resting || game.hero.is_finished()
}

/// A crouch charges without end, so no search could see every situation.
#[test]
fn random_play_uses_every_row_and_never_jams_the_hero() {
    use HeroEvent::{Attack, Cast, Down, Fire, Hit, Up};
    use fsm_core::explore::{Explorer, changes};
    Explorer::new(|| (Game::new().body, Input::default()), |_| Hero::default())
        .events([Down, Up, Attack, Cast, Fire, Hit(25)])
        .ticks([FRAME])
        .changes(changes!(
            |(body, input)| body.on_ground ^= true,
            body.at_wall ^= true,
            input.jump ^= true,
            input.x = 1.0 - input.x
        ))
        .invariant(|hero, _| hero.state_data().hp != Some(&0))
        .invariant(|hero, _| comes_to_rest(hero.clone()))
        .limit(20_000)
        .walk()
        .assert_covered();
}
