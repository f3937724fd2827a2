fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run;
    Idle + * => Idle;
}

fn main() {}
