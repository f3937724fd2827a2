fsm_core::fsm! {
    error std::num::ParseIntError;
    states Idle, final Run;
    Idle + Go => Run;
    Idle + Stop => reject("busy");
}

fn main() {}
