fsm_core::fsm! {
    #[fsm(module = 3)]
    machine;
    states final Idle;
}

fn main() {}
