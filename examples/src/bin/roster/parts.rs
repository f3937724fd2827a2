//! What the enemies have in common.

fsm_core::fsm! {
    /// A hit interrupts whatever its host was doing, which goes on afterwards.
    pub part Hurtable(hp: &mut u32);
    states Stunned, final Beaten;
    #[derive(Clone, Copy)]
    events Hit(Weapon);

    * + Hit(weapon) if weapon.damage() >= *hp => Beaten;
    * + Hit(weapon) => push Stunned do *hp -= weapon.damage();
    Stunned + after(500ms) => pop;
}

fsm_core::fsm! {
    /// One blow, which the hero can see coming. Its host gets `done` when it is over.
    pub part Attack(world: &mut World, name: &'static str, windup: Duration, damage: u32);
    states Windup, Recovery, final Over;

    Windup + after(windup) => Recovery do world.strike_hero(name, damage);
    Recovery + after(500ms) => Over;
}

use std::time::Duration;

use crate::world::{Weapon, World};
