fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run try start();
}

fn main() {}
