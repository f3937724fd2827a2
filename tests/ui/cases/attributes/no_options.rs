fsm_core::fsm! {
    #[fsm]
    machine;
    states final Idle;
}

fn main() {}
