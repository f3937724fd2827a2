fsm_core::fsm! {
    states Idle(#[cfg(test)] n: u8 = 0), Run;
    Idle + Go => Run;
    Run + Go => Idle;
}

fn main() {}
