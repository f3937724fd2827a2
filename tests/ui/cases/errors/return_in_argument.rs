fsm_core::fsm! {
    error std::num::ParseIntError;
    states Idle, final Run(id: u8);
    Idle + Go => Run({ let Ok(id) = "1".parse() else { return Ok(()) }; id });
}

fn main() {}
