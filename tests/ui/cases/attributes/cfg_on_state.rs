fsm_core::fsm! {
    states Idle, #[cfg(test)] final Gone;
    Idle + Go => Gone;
}

fn main() {}
