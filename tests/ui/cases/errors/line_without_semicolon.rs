fsm_core::fsm! {
    error std::fmt::Error
    states Idle, final Run;
    Idle + Go => Run;
}

fn main() {}
