fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run;
    Idle + Stop => reject("busy");
}

fn main() {}
