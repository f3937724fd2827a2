fsm_core::fsm! {
    #[cfg(test)]
    machine;
    states Idle, Run;
    Idle + Go => Run;
    Run + Go => Idle;
}

fn main() {}
