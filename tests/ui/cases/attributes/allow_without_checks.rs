fsm_core::fsm! {
    #[fsm(allow)]
    machine;
    states final Idle;
}

fn main() {}
