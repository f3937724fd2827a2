fsm_core::fsm! {
    #[fsm(trace)]
    machine;
    states final Idle;
}

fn main() {}
