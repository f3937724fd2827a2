fsm_core::fsm! {
    error &str;
    states Idle, final Run;
    Idle + Go => Run;
}

fn main() {}
