fsm_core::fsm! {
    states A, B;
    * + Go => A;
    B + Go => B;
    A + Next => B;
}

fn main() {}
