fsm_core::fsm! {
    states Idle, Run;
    #[cfg(test, unix)]
    Idle + Go => Run;
    Run + Go => Idle;
}

fn main() {}
