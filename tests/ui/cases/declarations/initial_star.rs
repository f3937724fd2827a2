fsm_core::fsm! {
    states *A, final B;
    A + Go => B;
}

fn main() {}
