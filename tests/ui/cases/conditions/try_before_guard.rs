fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go try start() if ready => Run;
}

fn main() {}
