fsm_core::fsm! {
    #[fsm(clock)]
    states final Idle;
}

fn main() {}
