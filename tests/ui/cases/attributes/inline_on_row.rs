fsm_core::fsm! {
    states Idle, final Gone;
    #[inline] Idle + Go => Gone;
}

fn main() {}
