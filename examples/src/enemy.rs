//! Enemy AI, with a cooldown that outlives its states.

fsm_core::fsm! {
    /// A guard who fights until badly hurt.
    #[cfg_attr(feature = "game", fsm(inspect, serde))]
    pub machine Enemy(senses: &Senses, cooldowns: &mut Timers<Cooldown, 1>);
    states Patrol, Fighting, Flee;

    Fighting + tick if senses.hp < 30 => Flee;
    Flee + tick if senses.distance > SIGHT * 2.0 => Patrol;

    Patrol + tick if senses.distance <= SIGHT => Chase;
    Chase + tick if senses.distance > SIGHT * 1.5 => Patrol;
    use Melee(senses.distance, cooldowns) in Fighting;
}

fsm_core::fsm! {
    /// Closes in and swings. When to fight, and when to stop, is left to its host.
    pub part Melee(distance: f32, cooldowns: &mut Timers<Cooldown, 1>);
    states Chase, Attack;

    Chase + tick if distance <= REACH && !cooldowns.contains(&Cooldown::Swing) => Attack;
    Attack + enter do cooldowns.after(Duration::from_secs(2), Cooldown::Swing).expect("one swing at a time");
    Attack + after(500ms) => Chase;
}

use std::time::Duration;

use fsm_core::Timers;

const SIGHT: f32 = 8.0;
const REACH: f32 = 1.0;

/// What the enemy knows.
pub struct Senses {
    pub distance: f32,
    pub hp: u32,
}

/// What the enemy must wait for.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
pub enum Cooldown {
    Swing,
}
