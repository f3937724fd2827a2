fsm_core::fsm! {
    #[fsm(defer = 0)]
    machine;
    states Idle, Run;
    Idle + Go => Run;
    Idle + Stop => defer;
    Run + Stop => Idle;
}

fn main() {}
