fsm_core::fsm! {
    stats A, final B;
    A + Go => B;
}

fn main() {}
