fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run;
    Idle + Stop try true => defer;
}

fn main() {}
