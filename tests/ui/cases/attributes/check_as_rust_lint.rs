fsm_core::fsm! {
    states #[allow(dead_end)] Idle;
}

fn main() {}
