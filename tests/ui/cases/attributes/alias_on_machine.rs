fsm_core::fsm! {
    #[fsm(alias = "Old")]
    machine;
    states final Idle;
}

fn main() {}
