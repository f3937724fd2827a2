//! `docs/performance.md` has the commands and the results.

mod countdown;
pub mod dialects;
mod flat;
pub mod graph;
mod hero;
mod packets;
mod parts;
pub mod race;
pub mod shipped;

pub fn races() -> Vec<race::Race> {
    flat::races().into_iter().chain(hero::races()).chain([countdown::race(), packets::race(), parts::race()]).collect()
}

#[test]
fn the_contestants_of_each_race_agree() {
    races().iter().for_each(race::Race::check);
}
