fsm_core::fsm! {
    #[fsm(stack = 0)]
    machine;
    states final Idle;
}

fn main() {}
