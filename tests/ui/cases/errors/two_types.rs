fsm_core::fsm! {
    error std::fmt::Error, std::io::Error;
    states Idle, final Run;
    Idle + Go => Run;
}

fn main() {}
