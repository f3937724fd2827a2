fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run;
    Idle + Stop => deffer;
}

fn main() {}
