fsm_core::fsm! {
    states A, final B;
    A + Next => B;
    A + Next => A;
}

fn main() {}
