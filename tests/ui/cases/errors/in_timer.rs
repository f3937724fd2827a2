fsm_core::fsm! {
    error std::num::ParseIntError;
    states Idle, final Run;
    Idle + after("1".parse()? ticks) => Run;
}

fn main() {}
