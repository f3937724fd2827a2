fsm_core::fsm! {
    #[fsm(drive)]
    machine;
    error std::num::ParseIntError;
    states Idle, final Run;
    Idle + Go => Run;
}

fn main() {}
