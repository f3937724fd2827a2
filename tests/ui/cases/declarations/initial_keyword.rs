fsm_core::fsm! {
    states initial A, final B;
    A + Go => B;
}

fn main() {}
