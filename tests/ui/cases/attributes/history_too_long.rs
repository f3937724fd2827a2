fsm_core::fsm! {
    #[fsm(history = 99999)]
    machine;
    states final Idle;
}

fn main() {}
