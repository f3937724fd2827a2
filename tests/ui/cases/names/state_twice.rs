fsm_core::fsm! {
    states Idle, Run, Idle;
}

fn main() {}
