fsm_core::fsm! {
    states #[fsm(alias = Old)] final Idle;
}

fn main() {}
