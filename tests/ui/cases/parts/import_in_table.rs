use fsm_core::fsm;

fsm! {
    machine Knight(hp: &mut u32, name: &mut String);
    use std::time::{Duration, Instant};
    states Idle, Run;
    Idle + Go => Run;
    Run + Go => Idle;
}

fn main() {}
