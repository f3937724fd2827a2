fsm_core::fsm! {
    states parallel A, final B;
    A + Go => B;
}

fn main() {}
