fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run;
    Idle + after(1s) => defer;
}

fn main() {}
