//! How fast the explorer visits situations of the hero, beside the same steps with no search around them.

use std::hint::black_box;
use std::time::{Duration, Instant};

use fsm_core::explore::{Explorer, Extent, changes};
use fsm_examples::hero::HeroEvent::{Attack, Cast, Down, Fire, Hit, Up};
use fsm_examples::hero::{Body, Hero, Input};

const SITUATIONS: usize = 1_000_000;
const TURNS: usize = 5;

fn main() {
    let steps = std::cell::Cell::new(0);
    let explorer = || {
        Explorer::new(|| (Body { on_ground: true, ..Body::default() }, Input::default()), |_| Hero::default())
            .events([Down, Up, Attack, Cast, Fire, Hit(7), Hit(30)])
            .ticks([Duration::from_millis(50), Duration::from_millis(300)])
            .changes(changes!(
                |(body, input)| body.on_ground ^= true,
                body.at_wall ^= true,
                input.jump ^= true,
                input.x = 1.0 - input.x
            ))
            .invariant(|hero, _| {
                steps.set(steps.get() + 1);
                hero.state_data().hp != Some(&0)
            })
    };
    let turns = (0..TURNS).map(|_| {
        let (start, _) = (Instant::now(), steps.take());
        let report = explorer().limit(SITUATIONS).search_by(|(body, input)| {
            (body.vy.to_bits(), body.on_ground, body.at_wall, input.x.to_bits(), input.jump)
        });
        assert_eq!((report.assert_covered().extent(), report.visited()), (Extent::Limit, SITUATIONS));
        let (searching, taken, start) = (start.elapsed(), steps.get(), Instant::now());
        black_box(explorer().limit(taken).walk()).assert_no_failure();
        (searching, start.elapsed(), taken)
    });
    let mut turns = Vec::from_iter(turns);
    turns.sort();
    let (searching, walking, taken) = turns[TURNS / 2];
    println!(
        "| Situations | Steps | Search | As many steps of random walks | Ratio |\n| --- | --- | --- | --- | --- |"
    );
    let ratio = searching.as_secs_f64() / walking.as_secs_f64();
    println!("| {SITUATIONS} | {taken} | {searching:.2?} | {walking:.2?} | {ratio:.1}× |");
}
