fsm_core::fsm! {
    states Idle, Run, #[cfg(any())] Debug;
    Idle + Go => Run;
    Run + Go => Idle;
    Idle + Inspect => Debug;
    Debug + Go => Idle;
}

fn main() {}
