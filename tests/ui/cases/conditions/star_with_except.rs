fsm_core::fsm! {
    states Idle, final Run;
    Idle + * except Go => Run;
}

fn main() {}
