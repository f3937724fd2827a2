fsm_core::fsm! {
    states { A, B, A + Go => B }
}

fn main() {}
