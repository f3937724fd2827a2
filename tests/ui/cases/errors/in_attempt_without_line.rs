fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go try "1".parse::<bool>()? => Run;
}

fn main() {}
