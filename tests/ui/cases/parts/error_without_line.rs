use fsm_core::fsm;

fsm! {
    part Parsing;
    error std::num::ParseIntError;
    * + Try try "1".parse::<u8>()? > 0;
}

fsm! {
    machine Knight(hp: &mut u32, name: &mut String);
    states Idle, Run;
    Idle + Go => Run;
    Run + Go => Idle;
    use Parsing;
}

fn main() {}
