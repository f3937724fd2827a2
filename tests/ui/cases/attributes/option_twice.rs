fsm_core::fsm! {
    #[fsm(clock, clock)]
    machine;
    states final Idle;
}

fn main() {}
