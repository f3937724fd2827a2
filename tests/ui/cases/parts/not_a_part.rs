use fsm_core::fsm;

struct Hurtable;

fsm! {
    machine Knight(hp: &mut u32, name: &mut String);
    states Idle, Run;
    use Hurtable;
    Idle + Go => Run;
    Run + Go => Idle;
}

fn main() {}
