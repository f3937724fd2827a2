fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run;
    Idle + tick => reject;
}

fn main() {}
