fsm_core::fsm! {
    #[fsm(dead_end)]
    machine;
    states final Idle;
}

fn main() {}
