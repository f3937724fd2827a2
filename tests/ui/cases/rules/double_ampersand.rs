fsm_core::fsm! {
    states A, B;
    never A && B;
    A + Go => B;
    B + Go => A;
}

fn main() {}
