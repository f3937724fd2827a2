fsm_core::fsm! {
    #[fsm(clok)]
    machine;
    states final Idle;
}

fn main() {}
