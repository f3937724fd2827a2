//! The table of `with_parts.rs`, with each part written in its place.

use super::shared::World;

fsm_core::fsm! {
    pub machine Enemy(world: &mut World);
    states {
        Hunt { HuntWait, HuntChase, final HuntClose },
        Bite { BiteWindup, BiteStrike(bite_hits: u32 = 0), final BiteOver },
        Block,
        Stunned,
        final Dead,
    }
    events Hit(u32), Hurt, Touch, Noise(u32), Parry;

    Block + Hit => stay;

    * + Hit(damage) if damage >= world.hp => Dead;
    * + Hit(damage) => push Stunned do world.hp -= damage raise Hurt;
    Stunned + after(300ms) => pop;

    HuntWait + Noise(loudness) if loudness > world.distance => HuntChase;
    HuntWait + after(500ms) => HuntChase;
    HuntChase + tick if world.distance <= 3 => HuntClose;
    HuntChase + after(2s) => HuntWait;

    BiteWindup + after(200ms) => BiteStrike;
    BiteStrike + enter | resume do world.hitbox = 5;
    BiteStrike + exit | suspend do world.hitbox = 0;
    BiteStrike + Touch if *bite_hits < 2 do {
        *bite_hits += 1;
        world.dealt += 5
    };
    BiteStrike + after(100ms) => BiteOver;

    Hunt + done => Bite;
    Bite + done => Hunt;
    BiteWindup + Parry => Block;
    Block + after(400ms) => Hunt;
    * + Hurt do world.shouts += 1;
}
