fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run;
    Idle + * raise Log;
}

fn main() {}
