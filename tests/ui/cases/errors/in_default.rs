fsm_core::fsm! {
    error std::num::ParseIntError;
    states Idle, final Run(id: u8 = "1".parse()?);
    Idle + Go => Run;
}

fn main() {}
