//! Three parts, and what their code acts on.

#[derive(Default, Hash)]
pub struct World {
    pub hp: u32,
    pub distance: u32,
    pub hitbox: u32,
    pub dealt: u32,
    pub shouts: u32,
}

fsm_core::fsm! {
    pub part Hurtable(hp: &mut u32);
    states Stunned, final Dead;
    events Hit(u32), Hurt;

    * + Hit(damage) if damage >= *hp => Dead;
    * + Hit(damage) => push Stunned do *hp -= damage raise Hurt;
    Stunned + after(300ms) => pop;
}

fsm_core::fsm! {
    pub part Attack(world: &mut World, windup: std::time::Duration, damage: u32);
    states Windup, Strike(hits: u32 = 0), final Over;
    events Touch;

    Windup + after(windup) => Strike;
    Strike + enter | resume do world.hitbox = damage;
    Strike + exit | suspend do world.hitbox = 0;
    Strike + Touch if *hits < 2 do {
        *hits += 1;
        world.dealt += damage
    };
    Strike + after(100ms) => Over;
}

fsm_core::fsm! {
    pub part Stalking(distance: u32, reach: u32);
    states Wait, Chase, final Close;
    events Noise(u32);

    Wait + Noise(loudness) if loudness > distance => Chase;
    Wait + after(500ms) => Chase;
    Chase + tick if distance <= reach => Close;
    Chase + after(2s) => Wait;
}
