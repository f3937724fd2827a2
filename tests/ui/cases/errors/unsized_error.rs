fsm_core::fsm! {
    error dyn std::error::Error;
    states Idle, final Run;
    Idle + Go => Run;
}

fn main() {}
