fsm_core::fsm! {
    #[fsm(inspect)]
    #[derive(Clone, Copy)]
    machine;
    states final Idle;
}

fn main() {}
