fsm_core::fsm! {
    error std::num::ParseIntError;
    states Idle, final Run;
    Idle + Go try "1".parse::<bool>()? => Run;
}

fn main() {}
