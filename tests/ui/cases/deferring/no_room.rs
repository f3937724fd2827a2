fsm_core::fsm! {
    #[fsm(defer = 0)]
    machine;
    states Idle, final Run;
    Idle + Go => Run;
    Idle + Stop => defer;
}

fn main() {}
