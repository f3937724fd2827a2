fsm_core::fsm! {
    #[fsm(allow(dead))]
    machine;
    states final Idle;
}

fn main() {}
