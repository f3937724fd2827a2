fsm_core::fsm! {
    error std::num::ParseIntError;
    states Idle, final Run(id: u8);
    Idle + Go => Run("1".parse()?);
}

fn main() {}
