fsm_core::fsm! {
    error std::num::ParseIntError;
    states Idle, final Run;
    events Go, Say(String);
    Idle + Go raise Say(format!("{}", "1".parse::<u8>()?));
    Idle + Say => Run;
}

fn main() {}
