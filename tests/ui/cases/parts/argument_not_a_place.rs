use fsm_core::fsm;

fsm! {
    part Hurtable(hp: &mut u32);
    states Stunned, final Dead;
    events Hit(u32);
    * + Hit(damage) if damage >= *hp => Dead;
    * + Hit(damage) => push Stunned do *hp -= damage;
    Stunned + after(300ms) => pop;
}

fsm! {
    machine Knight(hp: &mut u32, name: &mut String);
    states Idle, Run;
    use Hurtable(100);
    Idle + Go => Run;
    Run + Go => Idle;
}

fn main() {}
