//! A host of three parts.

use super::shared::{Attack, Hurtable, Stalking, World};

fsm_core::fsm! {
    pub machine Enemy(world: &mut World);
    states Hunt, Bite, Block;
    events Hit(u32), Hurt, Touch, Noise(u32), Parry;

    Block + Hit => stay;
    use Hurtable(&mut world.hp);
    use Stalking(world.distance, 3) as Hunt;
    use Attack(world, 200ms, 5) as Bite;

    Hunt + done => Bite;
    Bite + done => Hunt;
    BiteWindup + Parry => Block;
    Block + after(400ms) => Hunt;
    * + Hurt do world.shouts += 1;
}
