fsm_core::fsm! {
    states Idle, Run;
    Idle + Go => Run;
    Idle + Stop => defer for 3 + 4;
    Run + Stop => Idle;
}

fn main() {}
