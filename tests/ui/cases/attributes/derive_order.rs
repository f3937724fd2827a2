fsm_core::fsm! {
    #[derive(PartialOrd)]
    machine;
    states final Idle;
}

fn main() {}
