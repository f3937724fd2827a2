fsm_core::fsm! {
    error std::num::ParseIntError;
    states Idle, final Run;
    Idle + Go if "1".parse::<u8>()? > 0 => Run;
}

fn main() {}
