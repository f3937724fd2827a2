use fsm_core::fsm;

struct World {
    hp: u32,
}

fsm! {
    part Hurtable(hp: &mut u32);
    states Stunned, final Dead;
    events Hit(u32);
    * + Hit(damage) if damage >= *hp => Dead;
    * + Hit(damage) => push Stunned do *hp -= damage;
    Stunned + after(300ms) => pop;
}

fsm! {
    machine Knight(world: &mut World);
    states Idle, Run;
    use Hurtable(&mut world.health);
    Idle + Go => Run;
    Run + Go => Idle;
}

fn main() {}
