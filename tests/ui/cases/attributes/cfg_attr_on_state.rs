fsm_core::fsm! {
    states #[cfg_attr(test, fsm(allow(dead_end)))] final Idle;
}

fn main() {}
