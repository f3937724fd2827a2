fsm_core::fsm! {
    error std::num::ParseIntError;
    states Idle, final Run;
    Idle + Go => Run do "1".parse::<u8>()?;
}

compile_error!("the table only warns");

fn main() {}
