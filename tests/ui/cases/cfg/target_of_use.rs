fsm_core::fsm! {
    states Idle, Run;
    #[cfg(any())]
    use Console;
    Idle + Go => Run;
    Run + Go => Idle;
    Idle + Inspect => Typing;
}

fn main() {}
