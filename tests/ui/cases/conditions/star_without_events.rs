fsm_core::fsm! {
    states Idle, final Run;
    Idle + * => Run;
}

fn main() {}
