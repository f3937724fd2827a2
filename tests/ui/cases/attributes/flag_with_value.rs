fsm_core::fsm! {
    #[fsm(force = true)]
    machine;
    states final Idle;
}

fn main() {}
