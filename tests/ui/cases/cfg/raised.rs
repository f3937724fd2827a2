fsm_core::fsm! {
    states Idle, Run;
    events Go, #[cfg(any())] Trace;
    Idle + Go => Run raise Trace;
    Run + Go => Idle;
}

fn main() {}
