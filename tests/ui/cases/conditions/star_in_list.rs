fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go | * => Run;
}

fn main() {}
